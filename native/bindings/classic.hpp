// The models that play by their value, and the endgame tables. _core.pyi describes them.
#pragma once

#include "bindings/search.hpp"

namespace sparring::bindings {

inline void bind_tables(py::module_& module, py::class_<Game>& game) {
  using any::Tables;
  using Bytes = py::array_t<uint8_t, py::array::c_style>;
  py::class_<Tables>(module, "Tables", py::module_local())
      .def("size", &Tables::size)
      .def(
          "add",
          [](Tables& self, const Tables::Slice& slice, const Bytes& bytes) {
            self.add(slice, {bytes.data(), size_t(bytes.size())});
          },
          py::arg("counts"), py::arg("entries").noconvert(), py::keep_alive<1, 3>())
      .def(
          "fill",
          [](const Tables& self, const Tables::Slice& slice, Bytes own, Bytes turned, int threads) {
            const auto writable = [](Bytes& bytes) {
              return std::span(bytes.mutable_data(), bytes.size());
            };
            const Unlocked unlocked(self.game);
            self.fill(slice, writable(own), writable(turned), threads, poll_signals);
          })
      .def("probe", [](const Tables& self, Given given) {
        const States states(self.game, given);
        return tabulate<int32_t>(self.game, states.count, {3}, [&](size_t i, int32_t* out) {
          std::ranges::copy(self.probe(states[i]), out);
        });
      });
  game.def("new_tables", &Game::tables, py::keep_alive<0, 1>());
}

inline SearchListener as_listener(const py::object& told) {
  if (told.is_none()) return {};
  return [&told](const SearchInfo& so_far) {
    const py::gil_scoped_acquire held;
    return told(so_far.depth, so_far.nodes, as_tuples(so_far.variations)).cast<bool>();
  };
}

inline void bind_lookahead(py::module_& module, py::class_<Game>& game) {
  using any::Lookahead, any::Thinker;
  py::class_<Thinker>(module, "Thinker", py::module_local())
      .def("moves", [](Thinker& self, Given states, uint64_t seed, double usual, double most,
                       int depth, const py::object& asked, const py::object& told) {
        const Deepening limits{usual, most, depth, as_analysis(asked)};
        const SearchListener listener = as_listener(told);
        return bot_moves(self.game, states, seed, [&](any::Row row, Random& random) {
          return self.think(row, limits, listener, random);
        });
      });
  py::class_<Lookahead>(module, "Lookahead", py::module_local())
      .def("use", &Lookahead::use, py::keep_alive<1, 2>())
      .def("evaluator", &Lookahead::evaluator, py::keep_alive<0, 1>())
      .def("searched",
           [](const Lookahead& self, Given states, int depth) {
             return column<float>(self.game, states, self.judge(depth, poll_signals));
           })
      .def("moves",
           [](const Lookahead& self, Given states, uint64_t seed, int depth) {
             return bot_moves(self.game, states, seed, self.player(depth, poll_signals));
           })
      .def(
          "thinker",
          [](const Lookahead& self, int threads, size_t bytes) {
            return self.thinker(threads, bytes, poll_signals);
          },
          py::keep_alive<0, 1>());
  game.def(
      "sparse", [](Self self, std::string_view packed) { return self.sparse(packed); },
      py::keep_alive<0, 1>());
}

inline void bind_classic(py::module_& module, py::class_<Game>& game) {
  using any::Classic;
  py::class_<Classic, any::Lookahead>(module, "Classic", py::module_local())
      .def_property_readonly("weights",
                             [](const py::object& self) {
                               const auto weights = self.cast<Classic&>().weights();
                               return py::array_t<float>(weights.size(), weights.data(), self);
                             })
      .def("features", [](const Classic& self,
                          Given state) { return self.features(States(self.game, state).first()); })
      .def("rave_moves",
           [](const Classic& self, Given states, uint64_t seed, int simulations) {
             return bot_moves(self.game, states, seed, self.rave(simulations, poll_signals));
           })
      .def("self_play",
           [](const Classic& self, size_t games, int depth, double epsilon, any::Starts& starts,
              int32_t version, uint64_t seed) {
             const auto play = [&] {
               const Unlocked unlocked(self.game);
               return self.self_play(games, depth, epsilon, starts, version, seed);
             };
             return columns(self.game, play());
           })
      .def("learn", [](Classic& self, Given given, const std::string& rule, int depth, float lambda,
                       float rate) {
        if (depth < 1) throw std::invalid_argument("the depth must be positive");
        const States states(self.game, given);
        const Unlocked unlocked(self.game);
        return self.learn(states, {rule, depth, lambda, rate});
      });
  game.def(
      "classic",
      [](Self self, int stages, int hidden, const std::vector<std::vector<int>>& groups,
         const std::vector<int32_t>& offsets,
         int table_size) { return self.classic({groups, offsets, table_size}, stages, hidden); },
      py::keep_alive<0, 1>());
}

}  // namespace sparring::bindings
