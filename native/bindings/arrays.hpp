// Moves positions and tables between NumPy and C++.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "games/game.hpp"

namespace sparring::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Shape = std::vector<py::ssize_t>;

inline void require_shape(const py::array& array, const Shape& shape, const std::string& name) {
  if (!std::equal(shape.begin(), shape.end(), array.shape(), array.shape() + array.ndim())) {
    std::string wanted;
    for (const py::ssize_t size : shape)
      wanted += (wanted.empty() ? "" : ", ") + std::to_string(size);
    throw std::invalid_argument(name + " must have the shape [" + wanted + "]");
  }
}

template <Game G>
std::vector<G> unpack_all(const Array<uint64_t>& states) {
  require_shape(states, {states.ndim() ? states.shape(0) : 0, kWords}, "states");
  std::vector<G> positions(states.shape(0));
  for (size_t i = 0; i < positions.size(); ++i) {
    positions[i] = unpack<G>(states.data() + i * kWords);
  }
  return positions;
}

// An array [rows, row_shape...] whose rows fill(i, row) writes, without the GIL.
template <class T, class Fill>
Array<T> tabulate(size_t rows, Shape row_shape, Fill fill) {
  size_t width = 1;
  for (const py::ssize_t size : row_shape) width *= size;
  row_shape.insert(row_shape.begin(), rows);
  Array<T> array(row_shape);
  T* data = array.mutable_data();
  {
    py::gil_scoped_release released;
    for (size_t i = 0; i < rows; ++i) fill(i, data + i * width);
  }
  return array;
}

// An array [rows] of value(i).
template <class T, class Value>
Array<T> column(size_t rows, Value value) {
  return tabulate<T>(rows, {}, [&](size_t i, T* out) { *out = static_cast<T>(value(i)); });
}

// The states [rows, kWords] of position(i).
template <Game G, class Position>
Array<uint64_t> pack_all(size_t rows, Position position) {
  return tabulate<uint64_t>(
      rows, {kWords}, [&](size_t i, uint64_t* out) { std::ranges::copy(pack(position(i)), out); });
}

}  // namespace sparring::bindings
