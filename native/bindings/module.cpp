#include "bindings/bots.hpp"
#include "bindings/rules.hpp"
#include "bindings/search.hpp"
#include "games/all.hpp"

namespace sparring::bindings {
namespace {

// Classes are module-local because both builds of this file load into one process.
template <Game G>
void add_game(py::module_& module) {
  const std::string name(G::kName);
  py::class_<Rules<G>> game(module, name.c_str(), py::module_local());
  bind_shapes(game);
  bind_rules(game);
  bind_encoder(game);
  bind_bots(game);
  bind_solver(game);
  bind_search(game);
  module.attr("GAMES")[name.c_str()] = Rules<G>{};
}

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
  module.attr("GAMES") = py::dict();
  std::apply([&](auto... game) { (add_game<decltype(game)>(module), ...); }, Games{});
}

}  // namespace sparring::bindings
