// Batched search and self-play: Python carries one array of leaves to the network and back.
#pragma once

#include "bindings/rules.hpp"
#include "search/batch_search.hpp"
#include "search/self_play.hpp"

namespace sparring::bindings {

inline SearchSettings read_settings(const py::object& config, bool explore) {
  const bool gumbel = config.attr("algorithm").cast<std::string>() == "gumbel";
  return {.algorithm = gumbel ? Algorithm::kGumbel : Algorithm::kPuct,
          .simulations = config.attr("simulations").cast<int>(),
          .explore = explore,
          .root_moves = config.attr("root_moves").cast<int>(),
          .visit_offset = config.attr("visit_offset").cast<double>(),
          .value_scale = config.attr("value_scale").cast<double>(),
          .c_puct = config.attr("c_puct").cast<double>(),
          .fpu_reduction = config.attr("fpu_reduction").cast<double>(),
          .dirichlet_alpha = config.attr("dirichlet_alpha").cast<double>(),
          .dirichlet_fraction = config.attr("dirichlet_fraction").cast<double>(),
          .sampled_moves = config.attr("sampled_moves").cast<int>(),
          .opening_temperature = config.attr("opening_temperature").cast<double>(),
          .opening_value_scale = config.attr("opening_value_scale").cast<double>(),
          .opening_plies = config.attr("opening_plies").cast<int>(),
          .prior_floor = config.attr("prior_floor").cast<double>(),
          .decided_value = config.attr("decided_value").cast<double>()};
}

template <Game G, class Engine>
auto leaves(const Engine& engine) {
  return Rules<G>::pack(engine.waiting(), [&](size_t row) { return engine.leaf(row); });
}

template <Game G, class Engine, class... Extra>
void advance(Engine& engine, const Array<float>& logits, const Array<float>& values,
             Extra... extra) {
  const auto rows = static_cast<py::ssize_t>(engine.waiting());
  if (rows) require_shape(logits, {rows, action_count(engine.leaf(0))}, "logits");
  require_shape(values, {rows}, "values");
  Unlocked<G> unlocked;
  engine.advance(logits.data(), values.data(), extra...);
}

// The columns of a GameBatch that have a row for each decision or for each of its choices.
template <Game G>
py::dict decision_columns(const std::vector<const Decision<G>*>& all) {
  std::vector<Choice> choices;
  for (const auto* each : all)
    choices.insert(choices.end(), each->choices.begin(), each->choices.end());
  const size_t rows = all.size(), n = choices.size();
  py::dict columns;
  columns["state"] = Rules<G>::pack(rows, [&](size_t i) { return all[i]->position; });
  columns["value"] = column<G, float>(rows, [&](size_t i) { return all[i]->value; });
  columns["action"] = column<G, int16_t>(rows, [&](size_t i) { return all[i]->action; });
  columns["legal_count"] =
      column<G, int16_t>(rows, [&](size_t i) { return all[i]->choices.size(); });
  columns["legal"] = column<G, int16_t>(n, [&](size_t i) { return choices[i].action; });
  columns["probability"] = column<G, float>(n, [&](size_t i) { return choices[i].probability; });
  columns["visits"] = column<G, int32_t>(n, [&](size_t i) { return choices[i].visits; });
  return columns;
}

template <Game G>
py::dict game_columns(const std::vector<Trajectory<G>>& games) {
  std::vector<const Decision<G>*> decisions;
  std::vector<int32_t> versions;
  Line moves;
  for (const Trajectory<G>& game : games) {
    for (const Decision<G>& decision : game.decisions) decisions.push_back(&decision);
    versions.insert(versions.end(), game.versions.begin(), game.versions.end());
    moves.insert(moves.end(), game.moves.begin(), game.moves.end());
  }
  py::dict columns = decision_columns(decisions);
  const size_t n = games.size();
  columns["version"] = to_array(versions);
  columns["moves"] = to_array(moves);
  columns["move_count"] = column<G, int32_t>(n, [&](size_t i) { return games[i].moves.size(); });
  columns["length"] = column<G, int32_t>(n, [&](size_t i) { return games[i].decisions.size(); });
  columns["opening_moves"] =
      column<G, int16_t>(n, [&](size_t i) { return games[i].opening_moves; });
  columns["final_state"] = Rules<G>::pack(n, [&](size_t i) { return games[i].last; });
  return columns;
}

template <Game G>
void bind_search(py::class_<Rules<G>>& game) {
  using Self = const Rules<G>&;
  py::class_<BatchSearch<G>>(game, "BatchSearch", py::module_local())
      .def("leaves", &leaves<G, BatchSearch<G>>)
      .def("advance", &advance<G, BatchSearch<G>>)
      .def("hurry", &BatchSearch<G>::hurry)
      .def("decisions", [](BatchSearch<G>& search) {
        const auto decisions = search.decisions();
        std::vector<const Decision<G>*> all;
        for (const Decision<G>& decision : decisions) all.push_back(&decision);
        return decision_columns(all);
      });
  game.def("batch_search",
           [](Self self, const typename Rules<G>::States& states,
              const Array<int64_t>& move_numbers, const py::object& config, bool explore,
              uint64_t seed, int width, const BatchSearch<G>* earlier) {
             const auto positions = self.unpack(states);
             require_shape(move_numbers, {states.shape(0)}, "move_numbers");
             return BatchSearch<G>(positions, move_numbers.data(), read_settings(config, explore),
                                   seed, width, earlier);
           });

  py::class_<Starts<G>>(game, "Starts", py::module_local())
      .def("set_opening_moves", &Starts<G>::set_opening_moves)
      .def("set_share", &Starts<G>::set_share)
      .def("queued", &Starts<G>::queued)
      .def("push", &Starts<G>::push);
  game.def("starts", [](Self self) { return Starts<G>(self.start); });

  py::class_<SelfPlay<G>>(game, "SelfPlay", py::module_local())
      .def_property_readonly("starts", &SelfPlay<G>::starts)
      .def("set_games_in_flight", &SelfPlay<G>::set_games_in_flight)
      .def("set_exploration", &SelfPlay<G>::set_exploration)
      .def("set_simulations", &SelfPlay<G>::set_simulations)
      .def("leaves", &leaves<G, SelfPlay<G>>)
      .def("advance", &advance<G, SelfPlay<G>, int32_t>)
      .def("finished", &SelfPlay<G>::finished)
      .def("searched", &SelfPlay<G>::searched)
      .def("take",
           [](SelfPlay<G>& games, size_t limit) { return game_columns(games.take(limit)); });
  game.def("self_play",
           [](Self self, const py::object& config, int max_opening_moves, uint64_t seed) {
             return SelfPlay<G>(self.start, read_settings(config, true), max_opening_moves, seed);
           });
}

}  // namespace sparring::bindings
