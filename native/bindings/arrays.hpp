// Moves positions and tables between NumPy and C++.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "interface/game.hpp"

namespace sparring::bindings {

namespace py = pybind11;
using any::Game, any::Row;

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

// Releases the GIL, unless the game's rows are Python's objects.
class Unlocked {
 public:
  explicit Unlocked(const Game& game) {
    if (!game.has_handles) released_.emplace();
  }

 private:
  std::optional<py::gil_scoped_release> released_;
};

// An array of positions from Python, as rows.
struct States : any::Rows {
  States(const Game& game, const py::array& given)
      : array(game.has_handles ? py::array::ensure(given, py::array::c_style)
                               : py::array(Array<uint64_t>::ensure(given))) {
    if (!array || game.has_handles != (given.dtype().kind() == 'O')) {
      throw std::invalid_argument("these are no states of this game");
    }
    size = array.ndim() ? array.shape(0) : 0;
    const bool is_stored = array.ndim() == 2 && size_t(array.shape(1)) == game.stored_words;
    width = is_stored ? game.stored_words : game.words;
    require_shape(array, {size, py::ssize_t(width)}, "states");
    words = static_cast<const uint64_t*>(array.data());
    count = size;
  }

  Row first() const {
    if (!count) throw std::invalid_argument("there is no state");
    return (*this)[0];
  }

  py::array array;
  py::ssize_t size;
};

// New positions, whose rows write(words) fills.
template <class Write>
py::array new_states(const Game& game, size_t count, size_t width, Write write) {
  const auto type = game.has_handles ? py::dtype("O") : py::dtype::of<uint64_t>();
  py::array states(type, Shape{py::ssize_t(count), py::ssize_t(width)});
  write(static_cast<uint64_t*>(states.mutable_data()));
  return states;
}

// The same with write(i, row), and with room for their history.
template <class Write>
py::array each_new_state(const Game& game, size_t count, Write write) {
  return new_states(game, count, game.words, [&](uint64_t* words) {
    const Unlocked unlocked(game);
    for (size_t i = 0; i < count; ++i) write(i, any::NewRow(words + i * game.words, game.words));
  });
}

// An array [rows, row_shape...] of zeros, whose rows fill(i, row) then writes.
template <class T, class Fill>
Array<T> tabulate(const Game& game, size_t rows, Shape row_shape, Fill fill) {
  size_t width = 1;
  for (const py::ssize_t size : row_shape) width *= size;
  row_shape.insert(row_shape.begin(), rows);
  Array<T> array(row_shape);
  T* data = array.mutable_data();
  {
    const Unlocked unlocked(game);
    for (size_t i = 0; i < rows; ++i, data += width) fill(i, std::fill_n(data, width, T{}) - width);
  }
  return array;
}

// An array [N] of value(row).
template <class T, class Value>
Array<T> column(const Game& game, const py::array& given, Value value) {
  const States states(game, given);
  return tabulate<T>(game, states.count, {},
                     [&](size_t i, T* out) { *out = static_cast<T>(value(states[i])); });
}

template <class T>
Array<T> to_array(const std::vector<T>& values) {
  return Array<T>(values.size(), values.data());
}

// Lets Ctrl-C end a long search.
inline void poll_signals() {
  py::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace sparring::bindings
