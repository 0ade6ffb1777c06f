// A game's rules, notation and bots, over whole arrays of positions. _core.pyi describes them.
#pragma once

#include "bindings/arrays.hpp"

namespace sparring::bindings {

using Self = const Game&;
using Given = const py::array&;
using Fact = Game::Fact;

template <class T>
void def_fact(py::class_<Game>& game, const char* name, Fact fact) {
  game.def(name, [=](Self self, Given states) {
    return column<T>(self, states, [&](Row row) { return self.ask(row, fact); });
  });
}

inline Array<int64_t> bot_moves(Self self, Given states, uint64_t seed, const any::Bot& bot,
                                bool rolls = false) {
  constexpr size_t kPollRows = 8;
  Random random(seed);
  size_t done = 0;
  return column<int64_t>(self, states, [&](Row row) {
    if (!rolls && ++done % kPollRows == 0) poll_signals();
    if (self.ask(row, Fact::kOver)) throw std::invalid_argument("the game is over");
    if (!rolls && self.ask(row, Fact::kMover) == kChance)
      throw std::invalid_argument("the dice are to be rolled");
    return bot(row, random);
  });
}

inline void bind_rules(py::class_<Game>& game) {
  game.def("description", &Game::description);
  game.def_readonly("players", &Game::players);
  game.def_readonly("values", &Game::values);
  game.def_readonly("hides", &Game::hides);
  game.def_readonly("is_opposed", &Game::is_opposed);
  game.def_readonly("actions", &Game::actions);
  game.def_readonly("words", &Game::words);
  game.def_readonly("stored_words", &Game::stored_words);
  game.def_readonly("most_threads", &Game::most_threads);
  game.def_readonly("has_bit_planes", &Game::has_bit_planes);
  def_fact<int8_t>(game, "mover", Fact::kMover);
  def_fact<bool>(game, "over", Fact::kOver);
  def_fact<bool>(game, "mid_turn", Fact::kMidTurn);
  def_fact<bool>(game, "is_forcing", Fact::kForcing);
  def_fact<bool>(game, "wins_by_force", Fact::kWinsByForce);
  def_fact<bool>(game, "capped", Fact::kCapped);
  def_fact<int16_t>(game, "margin", Fact::kMargin);
  def_fact<float>(game, "result", Fact::kResult);
  game.def("start", [](Self self, size_t count) {
    return each_new_state(self, count, [&](size_t, any::NewRow out) { self.start(out); });
  });
  game.def("key", [](Self self, Given states) {
    return column<uint64_t>(self, states, [&](Row row) { return self.key(row); });
  });
  game.def("returns", [](Self self, Given given) {
    const States states(self, given);
    return tabulate<double>(self, states.count, {self.players},
                            [&](size_t i, double* out) { self.returns(states[i], out); });
  });
  game.def("legal", [](Self self, Given given) {
    const States states(self, given);
    std::vector<int> actions;
    return tabulate<bool>(self, states.count, {self.actions}, [&](size_t i, bool* legal) {
      actions.clear();
      if (self.ask(states[i], Fact::kMover) != kChance) self.legal(states[i], actions);
      for (const int action : actions) legal[action] = true;
    });
  });
  game.def("options", [](Self self, Given given) {
    const States states(self, given);
    std::vector<int64_t> rows;
    std::vector<int> actions;
    for (size_t i = 0; i < states.count; ++i) {
      self.legal(states[i], actions);
      rows.resize(actions.size(), i);
    }
    return py::make_tuple(to_array(rows), to_array<int64_t>({actions.begin(), actions.end()}));
  });
  game.def("chances", [](Self self, Given given) {
    const States states(self, given);
    std::vector<float> all;
    for (size_t i = 0; i < states.count; ++i)
      std::ranges::copy(self.chances(states[i]), std::back_inserter(all));
    return to_array(all);
  });
  game.def("play", [](Self self, Given given, const Array<int64_t>& actions) {
    const States states(self, given);
    require_shape(actions, {states.size}, "actions");
    return each_new_state(self, states.count, [&, action = actions.data()](size_t i, auto out) {
      self.play(states[i], action[i], out);
    });
  });
  game.def("turned", [](Self self, Given given, const Array<int>& symmetries) {
    const States states(self, given);
    require_shape(symmetries, {states.size}, "symmetries");
    return new_states(self, states.count, self.stored_words,
                      [&, width = self.stored_words](uint64_t* out) {
                        for (size_t i = 0; i < states.count; ++i)
                          self.transform(states[i], symmetries.data()[i], {out + i * width, width});
                      });
  });
  game.def(
      "observe",
      [](Self self, Given given, std::optional<int> player) -> py::array {
        if (player && (*player < 0 || *player >= self.players))
          throw std::invalid_argument("no such player");
        const States states(self, given);
        const Shape shape(self.grid.begin(), self.grid.end());
        const auto fill = [&](size_t i, void* zeros) {
          self.observe(states[i], player.value_or(-1), zeros);
        };
        if (self.has_bit_planes) return tabulate<uint8_t>(self, states.count, shape, fill);
        return tabulate<float>(self, states.count, shape, fill);
      },
      py::arg("states"), py::arg("player") = py::none());
  game.def("owners", [](Self self, Given given) {
    const States states(self, given);
    return tabulate<float>(self, states.count, {self.grid[1] * self.grid[2]},
                           [&](size_t i, float* zeros) { self.ownership(states[i], zeros); });
  });
  game.def(
      "count_lines",
      [](Self self, Given states, int depth, bool with_ended) {
        return column<uint64_t>(self, states, [&](Row row) {
          return self.perft(row, depth, with_ended, poll_signals);
        });
      },
      py::arg("states"), py::arg("turns"), py::arg("with_ended") = false);
}

inline void bind_notation(py::class_<Game>& game) {
  game.def("layout",
           [](Self self, Given state) { return self.layout(States(self, state).first()); });
  game.def(
      "arranged",
      [](Self self, const std::vector<int>& layout, const std::optional<py::array>& instead_of) {
        const auto other = instead_of ? std::optional(States(self, *instead_of)) : std::nullopt;
        return each_new_state(self, 1, [&](size_t, any::NewRow out) {
          self.arrange(layout, other ? other->first() : Row{}, out);
        });
      },
      py::arg("layout"), py::arg("instead_of") = py::none());
  game.def("own_text", [](Self self, Given state, int player) {
    return self.text(States(self, state).first(), player);
  });
  game.def("action_name", [](Self self, Given state, int action) {
    return self.action_name(States(self, state).first(), action);
  });
  game.def("turn_name", [](Self self, Given state, const std::vector<int>& actions) {
    return self.turn_name(States(self, state).first(), actions);
  });
}

inline void bind_bots(py::class_<Game>& game) {
  game.def("random_moves", [](Self self, Given states, uint64_t seed) {
    return bot_moves(self, states, seed, self.bot({"random"}, nullptr), true);
  });
  game.def("roll", [](Self self, Given states, const Array<uint64_t>& seeds) {
    require_shape(seeds, {States(self, states).size}, "seeds");
    const auto each_by_its_seed = [any = self.bot({"random"}, nullptr), seed = seeds.data()](
                                      Row row, Random&) mutable {
      Random own(*seed++);
      return any(row, own);
    };
    return bot_moves(self, states, 0, each_by_its_seed, true);
  });
  game.def(
      "bot_moves",
      [](Self self, Given states, uint64_t seed, const std::string& name, int effort,
         const std::string& style, int width, double blunders) {
        return bot_moves(self, states, seed,
                         self.bot({name, effort, style, width, blunders}, poll_signals));
      },
      py::arg("states"), py::arg("seed"), py::arg("name"), py::arg("effort") = 0,
      py::arg("style") = "", py::arg("width") = 0, py::arg("blunders") = 0.0);
  game.def("heuristics", [](Self self, Given given) {
    const States states(self, given);
    return tabulate<float>(self, states.count, {self.styles - 1},
                           [&](size_t i, float* out) { self.heuristics(states[i], out); });
  });
  game.def("mix_moves", [](Self self, Given states, uint64_t seed, const Array<float>& weights,
                           const Array<int>& depths) {
    const py::ssize_t rows = States(self, states).size,
                      width = weights.ndim() == 2 ? weights.shape(1) : 0;
    require_shape(weights, {rows, width}, "weights");
    require_shape(depths, {rows}, "depths");
    return bot_moves(self, states, seed, [&, i = -1](Row row, Random& random) mutable {
      ++i;
      return self.mix_move(row, {weights.data() + i * width, size_t(width)}, depths.data()[i],
                           random);
    });
  });
  game.def("solve", [](Self self, Given given) {
    const States states(self, given);
    return tabulate<int64_t>(self, states.count, {2},
                             [&, solve = self.solver(poll_signals)](size_t i, int64_t* out) {
                               const Solution solution = solve(states[i]);
                               out[0] = solution.action, out[1] = solution.margin;
                             });
  });
  game.def("count", [](Self self, Given state) {
    const Count found = self.count(States(self, state).first());
    return py::make_tuple(found.dead, to_array(found.owners), to_array(found.expected),
                          found.is_settled, found.accepts_pass);
  });
  game.def("territory", [](Self self, Given state, int playouts) {
    return to_array(self.territory(States(self, state).first(), playouts));
  });
}

}  // namespace sparring::bindings
