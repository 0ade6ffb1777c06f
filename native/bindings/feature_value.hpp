// A bundled game's classic evaluator: its weights, its play and its learning.
#pragma once

#include "bindings/bundled.hpp"
#include "bindings/linear.hpp"
#include "models/linear/value_search.hpp"

namespace sparring::bindings {

template <BundledGame G>
struct BoundValue {
  Bundled<G> game;
  FeatureValue<G> model;
};

// A position that points to its history has a Plain form too, which is only bytes.
template <BundledGame G>
struct PlainForm : std::type_identity<G> {};
template <BundledGame G>
  requires requires { typename G::Plain; }
struct PlainForm<G> : std::type_identity<typename G::Plain> {};

// One of a game's decisions, or its end, as the learner's window holds it.
template <BundledGame G>
struct WindowRow {
  WindowRow(bool is_last = false, bool is_judged = false, const G& at = {})
      : is_last(is_last), is_judged(is_judged), position(at) {}

  bool is_last, is_judged;
  PlainForm<G>::type position;  // with dice, from before they were rolled
};

// [rows, bytes] for a GameBatch's games. One whose moves were not kept has nothing to be judged.
template <BundledGame G>
Array<uint8_t> window_rows(const Bundled<G>& of, const Array<int16_t>& moves,
                           const Array<int32_t>& move_counts, const Array<int32_t>& lengths) {
  std::vector<WindowRow<G>> rows, own;
  std::span<const int16_t> rest(moves.data(), moves.size());
  for (py::ssize_t game = 0; game < lengths.size(); ++game) {
    const size_t count = std::min<size_t>(move_counts.at(game), rest.size());
    G position = of.start(), before = position;
    own.clear();
    for (const int action : rest.first(count)) {
      if (!std::ranges::count(position.legal(), action))
        throw std::invalid_argument("illegal line");
      if (!is_chance(position))
        own.push_back({false, !position.mid_turn(), HasChance<G> ? before : position});
      before = std::exchange(position, position.after(action));
    }
    rest = rest.subspan(count);
    const int length = lengths.at(game), opening = static_cast<int>(own.size()) - length;
    for (int i = 0; i < length; ++i)
      rows.push_back(opening < 0 ? WindowRow<G>{} : own[opening + i]);
    rows.push_back({true, true, position});
  }
  const Shape shape = {static_cast<py::ssize_t>(rows.size()), sizeof(WindowRow<G>)};
  return Array<uint8_t>(shape, reinterpret_cast<const uint8_t*>(rows.data()));
}

// Returns the mean squared error of the targets.
template <BundledGame G>
double learn_from_rows(BoundValue<G>& self, const Array<uint8_t>& rows, const std::string& rule,
                       int depth, float lambda, float rate) {
  require_shape(rows, {rows.shape(0), sizeof(WindowRow<G>)}, "rows");
  Teacher<G, FeatureValue<G>> teacher(self.model, rule_named(rule), depth, lambda);
  py::gil_scoped_release released;
  double squares = 0.0, count = 0.0;
  std::vector<G> met;
  for (const auto& row :
       std::span(reinterpret_cast<const WindowRow<G>*>(rows.data()), rows.shape(0))) {
    if (row.is_judged) met.push_back(row.position);
    if (!row.is_last) continue;
    // Only a repetition ends a game in a position that could go on.
    const auto drawn = is_over(met.back()) ? std::nullopt : std::optional(0.0f);
    for (const Target<G>& target : teacher.targets(met, drawn)) {
      if (self.model.exact(target.position)) continue;
      const float error = self.model.correct(target.position, target.low, target.high, rate);
      squares += error * error;
      count += 1;
    }
    met.clear();
  }
  return squares / std::max(1.0, count);
}

// A share `epsilon` of the turns begin with a random action.
template <BundledGame G>
py::dict classic_games(const BoundValue<G>& self, size_t count, int depth, double epsilon,
                       Starts<Position>& starts, int32_t version, uint64_t seed) {
  std::vector<Trajectory<Position>> games;
  ValueSearch<G> search(self.model, depth);
  for (Random random(seed); games.size() < count;) {
    auto& game = games.emplace_back(starts.next(random));
    for (; !game.over(); game.roll_dice(random)) {
      search.remember(self.game.earlier(game.last));
      const bool strays = !game.last.mid_turn() && random.uniform() < epsilon;
      for (const int action : search.choose(self.game.behind(game.last), 0, random)) {
        Decision<Position>& decision = game.decisions.emplace_back(game.last);
        decision.choice(action).probability = 1;
        decision.value = search.value();
        game.play(decision.action =
                      strays ? any_of(candidates(self.game.behind(game.last)), random) : action);
        if (strays) break;
      }
    }
    game.versions.assign(game.decisions.size(), version);
  }
  return game_columns(games);
}

template <BundledGame G>
void bind_feature_value(py::class_<Bundled<G>>& game) {
  using Self = const BoundValue<G>&;
  using States = const py::array&;
  game.attr("feature_count") = int{Features<G>::kCount};
  game.def("window_rows", &window_rows<G>);
  game.attr("deepest") = ValueSearch<G>::kDeepest;
  py::class_<BoundValue<G>> value(game, "Value", py::module_local());
  value.def(py::init([](const Bundled<G>& of, int stages, int hidden) {
    return BoundValue<G>{of, FeatureValue<G>(stages, hidden)};
  }));
  value.def_property_readonly("weights", [](const py::object& self) {
    const auto weights = self.cast<BoundValue<G>&>().model.weights();
    return py::array_t<float>(weights.size(), weights.data(), self);
  });
  if constexpr (HasTables<G>) {
    value.def(
        "use", [](BoundValue<G>& self, const Tables<G>& tables) { self.model.use(&tables); },
        py::keep_alive<1, 2>());
  }
  value.def("features", [](Self self, States states) {
    const auto handles = self.game.plugin.unpack(states);
    const int size = self.model.inputs();
    return tabulate<G, float>(handles.size(), {size}, [&](size_t i, float* out) {
      std::fill_n(out, size, 0.0f);
      self.model.write_inputs(self.game.behind(handles[i]), out);
    });
  });
  value.def("searched", [](Self self, States states, int depth) {
    const auto handles = self.game.plugin.unpack(states);
    ValueSearch<G> search(self.model, depth, poll_signals);
    return column<G, float>(handles.size(), [&](size_t i) {
      if (handles[i].legal().empty()) return handles[i].result();
      search.remember(self.game.earlier(handles[i]));
      return search.value(self.game.behind(handles[i]));
    });
  });
  value.def("answers", [](Self self, States states) {
    const auto handles = self.game.plugin.unpack(states);
    std::vector<float> values;
    const auto logits = tabulate<G, float>(
        handles.size(), {action_count(self.game.start())}, [&](size_t i, float* out) {
          values.push_back(answer_as_network(self.model, self.game.behind(handles[i]), out));
        });
    return py::make_tuple(logits, to_array(values));
  });
  value.def(
      "moves",
      [](Self self, States states, uint64_t seed, int depth, double seconds,
         const py::object& told) {
        const SearchListener listener = [&](const SearchInfo& so_far) {
          const float score = so_far.score / LinearScore<G, FeatureValue<G>>::kUnit;
          return py::cast<bool>(
              told(so_far.depth, score, so_far.plies_left, so_far.nodes, so_far.line));
        };
        ValueSearch<G> search(self.model, std::max(1, depth), poll_signals);
        return self.game.moves(states, seed, [&](const Position& at, Random& random) {
          search.remember(self.game.earlier(at));
          return search.choose(self.game.behind(at), seconds, random,
                               told.is_none() ? nullptr : listener)[0];
        });
      },
      py::arg("states"), py::arg("seed"), py::arg("depth"), py::arg("seconds") = 0.0,
      py::arg("listener") = py::none());
  if constexpr (HasPlayouts<G>) {
    value.def("rave_moves", [](Self self, States states, uint64_t seed, int simulations) {
      return self.game.rave_moves(states, seed, simulations, LearntPrior<G>{&self.model});
    });
  }
  value.def("self_play", &classic_games<G>);
  value.def("learn", &learn_from_rows<G>);
}

}  // namespace sparring::bindings
