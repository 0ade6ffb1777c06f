// A built-in game's bindings. CMakeLists.txt writes a source file for each game that uses this.
#pragma once

#include "bindings/bots.hpp"
#include "bindings/bundled.hpp"
#include "bindings/engine.hpp"
#include "bindings/feature_value.hpp"
#include "bindings/linear.hpp"
#include "bindings/pattern.hpp"
#include "bindings/registry.hpp"
#include "bindings/rules.hpp"
#include "bindings/search.hpp"
#include "bindings/stones.hpp"
#include "bindings/tables.hpp"

namespace sparring::bindings {

// Classes are module-local because both builds of the module load into one process.
template <StoneGame G>
void add_game(py::module_& module) {
  const std::string name(G::kName);
  py::class_<Rules<G>> game(module, name.c_str(), py::module_local());
  bind_shapes(game);
  bind_rules(game);
  bind_boards(game);
  bind_encoder(game);
  bind_bots(game);
  bind_solver(game);
  bind_search(game);
  bind_engine(game);
  bind_linear(game);
  bind_kernel(game);
  module.attr("GAMES")[name.c_str()] = Rules<G>{};
}

template <BundledGame G>
void add_game(py::module_& module) {
  py::class_<Bundled<G>> game(module, G::kName, py::module_local());
  bind_plugin(game);
  bind_turns(game);
  bind_turn_bots(game);
  if constexpr (HasTables<G>) bind_tables(game);
  bind_feature_value(game);
  module.attr("BUNDLED")[G::kName] = game;
}

}  // namespace sparring::bindings
