// A game's shapes, rules and network inputs, over whole arrays of positions.
#pragma once

#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "games/encoder.hpp"

namespace sparring::bindings {

// Stands for the game itself in Python. The methods are described in _core.pyi.
template <Game G>
struct Rules {};

template <Game G>
void bind_shapes(py::class_<Rules<G>>& game) {
  const auto names = [](int count, auto name) {
    py::tuple all(count);
    for (int i = 0; i < count; ++i) all[i] = name(i);
    return all;
  };
  const auto images = [](int count, auto map) {
    return tabulate<int64_t>(G::kSymmetries, {count}, [&](size_t symmetry, int64_t* out) {
      for (int i = 0; i < count; ++i) out[i] = map(static_cast<int>(symmetry), i);
    });
  };
  game.attr("name") = G::kName;
  game.attr("sides") = py::make_tuple(G::kSides[0], G::kSides[1]);
  game.attr("counted") = G::kCounted;
  game.attr("rows") = G::kRows;
  game.attr("columns") = G::kColumns;
  game.attr("cells") = kCells<G>;
  game.attr("actions") = G::kActions;
  game.attr("pass_action") = G::kPass;
  game.attr("planes") = G::kPlanes;
  game.attr("words") = kWords;
  game.attr("symmetries") = G::kSymmetries;
  game.attr("patterns") = py::tuple(py::cast(G::patterns()));
  game.attr("cell_names") = names(kCells<G>, G::cell_name);
  game.attr("action_names") = names(G::kActions, G::action_name);
  game.attr("cell_actions") = names(kCells<G>, G::action_at);
  game.attr("cell_images") = images(kCells<G>, G::map_cell);
  game.attr("action_images") = images(G::kActions, G::map_action);
}

template <Game G>
void bind_rules(py::class_<Rules<G>>& game) {
  using Self = const Rules<G>&;
  using States = const Array<uint64_t>&;
  game.def("start", [](Self, size_t n) { return pack_all<G>(n, [](size_t) { return G{}; }); });
  game.def("mover", [](Self, States states) {
    const auto positions = unpack_all<G>(states);
    return column<int8_t>(positions.size(), [&](size_t i) { return positions[i].mover(); });
  });
  game.def("margin", [](Self, States states) {
    const auto positions = unpack_all<G>(states);
    return column<int16_t>(positions.size(), [&](size_t i) { return positions[i].margin(); });
  });
  game.def("legal", [](Self, States states) {
    const auto positions = unpack_all<G>(states);
    return tabulate<bool>(positions.size(), {G::kActions}, [&](size_t i, bool* legal) {
      std::fill_n(legal, G::kActions, false);
      for (const int action : positions[i].legal()) legal[action] = true;
    });
  });
  game.def("board", [](Self, States states) {
    const auto positions = unpack_all<G>(states);
    return tabulate<int8_t>(positions.size(), {kCells<G>}, [&](size_t i, int8_t* board) {
      const Cells first = positions[i].stones(0), second = positions[i].stones(1);
      for (int cell = 0; cell < kCells<G>; ++cell) {
        board[cell] = static_cast<int8_t>((first >> cell & 1) - (second >> cell & 1));
      }
    });
  });
  game.def("from_board", [](Self, const Array<int8_t>& boards, const Array<bool>& movers) {
    require_shape(boards, {movers.size(), kCells<G>}, "boards");
    return pack_all<G>(movers.size(), [board = boards.data(), mover = movers.data()](size_t i) {
      Cells stones[2] = {};
      for (int cell = 0; cell < kCells<G>; ++cell) {
        if (const int stone = board[i * kCells<G> + cell]) stones[stone < 0] |= Cells{1} << cell;
      }
      return G::arranged(stones[0], stones[1], mover[i]);
    });
  });
  game.def("play", [](Self, States states, const Array<int64_t>& actions) {
    const auto positions = unpack_all<G>(states);
    require_shape(actions, {states.shape(0)}, "actions");
    return pack_all<G>(positions.size(), [&, action = actions.data()](size_t i) {
      if (std::ranges::count(positions[i].legal(), action[i]) == 0) {
        throw std::invalid_argument("illegal action " + std::to_string(action[i]));
      }
      return positions[i].after(static_cast<int>(action[i]));
    });
  });
  game.def("transform", [](Self, States states, const Array<int64_t>& symmetries) {
    const auto positions = unpack_all<G>(states);
    require_shape(symmetries, {states.shape(0)}, "symmetries");
    return pack_all<G>(positions.size(), [&, symmetry = symmetries.data()](size_t i) {
      if (symmetry[i] < 0 || symmetry[i] >= G::kSymmetries) {
        throw std::invalid_argument("no such symmetry");
      }
      return positions[i].transformed(static_cast<int>(symmetry[i]));
    });
  });
  game.def(
      "perft", [](Self, int depth) { return perft(G{}, depth); },
      py::call_guard<py::gil_scoped_release>());
}

template <Game G>
void bind_encoder(py::class_<Rules<G>>& game) {
  py::class_<Encoder<G>>(game, "Encoder", py::module_local())
      .def(py::init<const std::vector<std::vector<int>>&, std::vector<int32_t>>())
      .def("encode", [](const Encoder<G>& encoder, const Array<uint64_t>& states) {
        const auto positions = unpack_all<G>(states);
        Array<int32_t> patterns(Shape{states.shape(0), encoder.groups()});
        int32_t* indices = patterns.mutable_data();
        auto planes = tabulate<uint8_t>(
            positions.size(), {G::kPlanes, G::kRows, G::kColumns}, [&](size_t i, uint8_t* out) {
              encoder.encode(positions[i], out, indices + i * encoder.groups());
            });
        return py::make_tuple(planes, patterns);
      });
}

}  // namespace sparring::bindings
