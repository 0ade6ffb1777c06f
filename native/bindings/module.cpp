#include "bindings/registry.hpp"
#include "games/encoder.hpp"
#include "models/pattern/instructions.hpp"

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

}  // namespace

PYBIND11_MODULE(SPARRING_MODULE, module) {
  module.def("cpu_has_avx2", &cpu_has_avx2);
  module.attr("MAX_PATTERN_CELLS") = kMaxPatternCells;
  pybind11::list names;
  for (const auto& each : pattern::instruction_sets()) names.append(each.first);
  module.attr("INSTRUCTION_SETS") = pybind11::tuple(names);
  module.attr("GAMES") = pybind11::dict();
  module.attr("BUNDLED") = pybind11::dict();
  for (const auto add_game : game_binders()) add_game(module);
}

}  // namespace sparring::bindings
