#include "bindings/classic.hpp"
#include "bindings/plugin.hpp"
#include "bindings/records.hpp"
#include "bindings/tabular.hpp"
#include "games/encoder.hpp"

namespace sparring::bindings {
namespace {

// Everything that CMakeLists.txt turns on for the AVX2 build.
bool cpu_has_avx2() {
#if defined(__x86_64__)
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#else
  return false;
#endif
}

// Classes are module-local because both builds of the module load into one process.
void bind(py::module_& module) {
  module.def("cpu_has_avx2", &cpu_has_avx2);
  module.attr("MAX_PATTERN_CELLS") = kMaxPatternCells;
  py::list instructions, names;
  for (const auto& each : instruction_sets()) instructions.append(each.name);
  for (const auto& each : any::built_in_games()) names.append(each.first);
  module.attr("INSTRUCTION_SETS") = py::tuple(instructions);
  module.attr("BUILT_IN") = py::tuple(names);

  py::class_<Game> game(module, "Game", py::module_local());
  game.def(py::init([](const std::string& name, const std::vector<int>& start) {
    return any::built_in_games().at(name)(start);
  }));
  bind_rules(game);
  bind_notation(game);
  bind_bots(game);
  bind_searches(module, game);
  bind_evaluators(module, game);
  bind_tables(module, game);
  bind_lookahead(module, game);
  bind_classic(module, game);
  bind_plugin(game);
  bind_records(module);
  bind_tabular(module);
}

}  // namespace

// This file is compiled once, and linked with each build of the games.
PYBIND11_MODULE(_core, module) { bind(module); }
PYBIND11_MODULE(_core_avx2, module) { bind(module); }

}  // namespace sparring::bindings
