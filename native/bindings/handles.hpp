// A plugin's row is one Python object: a capsule that holds its position.
#pragma once

#include <Python.h>

#include "games/positions.hpp"
#include "interface/game.hpp"
#include "plugin/position.hpp"

namespace sparring {

template <>
struct Packing<plugin::Position> {
  using Position = plugin::Position;
  static constexpr size_t kStored = 1;
  static_assert(sizeof(PyObject*) == sizeof(uint64_t));

  static size_t words(const Position&) { return kStored; }

  static void pack(const Position& position, std::span<uint64_t> row) {
    PyObject* capsule = PyCapsule_New(new Position(position), nullptr, drop);
    release(row);
    row[0] = reinterpret_cast<uint64_t>(capsule);
  }

  static void release(std::span<const uint64_t> row) {
    Py_XDECREF(reinterpret_cast<PyObject*>(row[0]));
  }

  static const Position& unpack(const Position& start, std::span<const uint64_t> row) {
    const auto capsule = reinterpret_cast<PyObject*>(row[0]);
    if (!capsule || !PyCapsule_CheckExact(capsule) || PyCapsule_GetDestructor(capsule) != drop)
      throw std::invalid_argument("these are no states of this game");
    const Position& position = *held(capsule);
    if (&position.game() != &start.game())
      throw std::invalid_argument("these are states of another game");
    return position;
  }

 private:
  // A capsule is known by this function, since comparing a name would take longer.
  static void drop(PyObject* capsule) { delete held(capsule); }

  static Position* held(PyObject* capsule) {
    return static_cast<Position*>(PyCapsule_GetPointer(capsule, nullptr));
  }
};

// All plugins share the one copy of the searches that plugin_game.cpp compiles.
std::unique_ptr<any::Game> plugin_game(plugin::Position start);
const plugin::Position& start_of(const any::Game& plugin);

}  // namespace sparring
