// A plugin's states in Python, which are arrays [N, 1] of capsules.
#pragma once

#include "bindings/arrays.hpp"
#include "plugin/position.hpp"

namespace sparring::bindings {

using plugin::Position;

template <>
struct Rules<Position> {
  using States = py::array;
  static constexpr const char* kCapsule = "sparring.position";

  std::vector<Position> unpack(const States& states) const {
    if (states.dtype().kind() != 'O')
      throw std::invalid_argument("these are no states of this game");
    require_shape(states, {states.ndim() ? states.shape(0) : 0, 1}, "states");
    std::vector<Position> positions;
    positions.reserve(states.shape(0));
    for (py::ssize_t i = 0; i < states.shape(0); ++i) {
      const auto* position = held(*static_cast<PyObject* const*>(states.data(i, 0)));
      if (!position) throw py::error_already_set();
      if (&position->game() != &start.game())
        throw std::invalid_argument("these are states of another game");
      positions.push_back(*position);
    }
    return positions;
  }

  template <class At>
  static States pack(size_t rows, At position) {
    States states(py::dtype("O"), Shape{static_cast<py::ssize_t>(rows), 1});
    auto** slots = static_cast<PyObject**>(states.mutable_data());
    for (size_t i = 0; i < rows; ++i) {
      Py_XSETREF(slots[i], PyCapsule_New(new Position(position(i)), kCapsule,
                                         [](PyObject* gone) { delete held(gone); }));
    }
    return states;
  }

  static Position* held(PyObject* capsule) {
    return static_cast<Position*>(PyCapsule_GetPointer(capsule, kCapsule));
  }

  Position start;
};

}  // namespace sparring::bindings
