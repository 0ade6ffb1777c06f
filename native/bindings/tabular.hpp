// The methods of sparring/equilibrium. _core.pyi describes them.
#pragma once

#include "bindings/arrays.hpp"
#include "tabular/listed.hpp"

namespace sparring::bindings {

inline void bind_tabular(py::module_& module) {
  using namespace tabular;
  using Ints = std::vector<int>;
  using Reals = std::vector<double>;
  using Cells = py::array_t<float, py::array::c_style>;
  const auto episode = [](const ListedTree& tree, Cells& cells) {
    return ListedEpisode(tree, reinterpret_cast<Cell*>(cells.mutable_data()));
  };
  py::class_<ListedTree>(module, "ListedTree", py::module_local())
      .def(py::init<int, float, Ints, Ints, Ints, Ints, Reals, Reals>())
      .def("monte_carlo_cfr",
           [=](const ListedTree& tree, Cells cells, int64_t done, int64_t stop, uint64_t seed) {
             const ListedEpisode game = episode(tree, cells);
             for (Random random(seed); done < stop; ++done) MonteCarloCfr(game, done, random).run();
           })
      .def("smooth_uct", [=](const ListedTree& tree, Cells cells, int64_t games, uint64_t seed,
                             float exploration, float least, float decay) {
        Random random(seed);
        SmoothUct<ListedEpisode> method({exploration, least, decay}, random);
        for (const ListedEpisode game = episode(tree, cells); games > 0; --games) method.run(game);
      });
  py::class_<ListedCfr>(module, "ListedCfr", py::module_local())
      .def(py::init([](const ListedTree& tree, const Array<int>& sets, size_t slots) {
             const auto* first = reinterpret_cast<const ListedCfr::Set*>(sets.data());
             return ListedCfr(tree, {first, first + sets.size() / 4}, slots);
           }),
           py::keep_alive<1, 2>())
      .def("iterate", [](ListedCfr& cfr, double alpha, double beta,
                         double gamma) { cfr.iterate({alpha, beta, gamma}); })
      .def("average", [](const ListedCfr& cfr) { return to_array(cfr.average); });
}

}  // namespace sparring::bindings
