// Puts a Python game behind the table of plugin/rules.hpp. A state is an owned reference.
#pragma once

#include <pthread.h>
#include <pybind11/stl.h>

#include <atomic>
#include <cstring>
#include <limits>

#include "bindings/arrays.hpp"
#include "plugin/position.hpp"

namespace sparring::bindings {

class PythonRules final : public plugin::Rules {
  using State = plugin::State;

 public:
  static inline std::atomic<pthread_t> caller;  // of a game's method just now, if any thread is

  // `about` is its Description.
  PythonRules(const py::object& game, const py::object& about)
      : game_(game),
        mover_(game.attr("mover")),
        legal_(game.attr("legal")),
        after_(game.attr("after")),
        observe_(game.attr("observe")),
        shape_(about.attr("own_shape").cast<Shape>()),
        players_(about.attr("players").cast<int>()),
        legal_ends_rolls_(about.attr("legal_ends_rolls").cast<bool>()),
        observes_any_(about.attr("by_player").contains("observe")) {}

  State start() override { return game_.attr("start")().release().ptr(); }
  void release(State state) override { at(state).dec_ref(); }

  State after(State state, int action) override {
    return made(call(after_, at(state), py::int_(action)));
  }

  // One generator serves all calls, since making one takes longer than most games' resample().
  State resample(State state, int player, uint64_t seed) override {
    if (!random_) random_ = py::module_::import("random").attr("Random")();
    random_.attr("seed")(seed);
    return made(call(game_.attr("resample"), at(state), py::int_(player), random_));
  }

  int expand(State state, plugin::Actions& actions) override {
    const py::object mover = call(mover_, at(state));
    if (mover.is_none()) return plugin::kOver;
    if (py::isinstance<py::str>(mover) && mover.cast<std::string>() == "chance") {
      return expand_roll(state, actions);
    }
    bool any = false;
    for (const py::handle action : call(legal_, at(state))) {
      actions.add(whole(action), std::numeric_limits<double>::quiet_NaN());
      any = true;
    }
    if (!any) return plugin::kOver;
    for (int player = 0; player < players_; ++player) {
      if (mover.equal(py::int_(player))) return player;
    }
    plugin::refuse(
        "mover() gave ", shown(mover), "; it must be ", plugin::seats(players_), " or \"chance\"",
        PyLong_Check(mover.ptr()) && mover > py::int_(1) ? ". With more players, set `players`"
                                                         : "");
  }

  void observe(State state, int player, float* zeros) override {
    const py::object given =
        observes_any_ ? call(observe_, at(state), py::int_(player)) : call(observe_, at(state));
    const py::array seen =
        py::isinstance<py::array>(given) ? py::array(given) : py::array(numbers(given));
    if (!std::equal(shape_.begin(), shape_.end(), seen.shape(), seen.shape() + seen.ndim())) {
      plugin::refuse("gave the shape ", shown(seen.attr("shape")), " here and ",
                     shown(py::tuple(py::cast(shape_))), " elsewhere; the shape must never change");
    }
    if (!convert<uint8_t, int8_t, bool, int64_t, double>(seen, zeros)) {
      std::memcpy(zeros, numbers(seen).data(), seen.size() * sizeof(float));
    }
  }

  double ask(State state, plugin::Query query) override {
    const py::object answer = answer_to(state, query);
    if (query == plugin::Query::kMidTurn) return py::bool_(answer);
    return query == plugin::Query::kWinningMove && answer.is_none() ? -1 : number(answer);
  }

  int scores(State state, plugin::Query query, double* out) override {
    return listed(answer_to(state, query), out);
  }

  void ownership(State state, float* zeros) override {
    const auto owners = numbers(call(game_.attr("ownership"), at(state)));
    const py::ssize_t cells = shape_.back() * (shape_.size() > 1 ? shape_.end()[-2] : 1);
    if (owners.size() != cells)
      plugin::refuse("gave ", owners.size(), " numbers for ", cells, " cells");
    std::memcpy(zeros, owners.data(), owners.nbytes());
  }

  uint64_t hash(State state) override { return py::hash(key(state)); }
  bool same(State first, State second) override { return key(first).equal(key(second)); }
  void play_out(State state, uint32_t seed, bool goes_on, double* scores) override {
    listed(game_.attr("play_out")(at(state), seed, goes_on), scores);
  }

 private:
  // Without the tuple of arguments that pybind11 would build.
  template <class... Arguments>
  static py::object call(const py::object& method, const Arguments&... arguments) {
    PyObject* all[] = {nullptr, arguments.ptr()...};  // Python may put `self` in the first
    caller.store(pthread_self(), std::memory_order_relaxed);
    PyObject* answer = PyObject_Vectorcall(
        method.ptr(), all + 1, sizeof...(arguments) | PY_VECTORCALL_ARGUMENTS_OFFSET, nullptr);
    caller.store({}, std::memory_order_relaxed);
    if (!answer) throw py::error_already_set();
    return py::reinterpret_steal<py::object>(answer);
  }

  py::object answer_to(State state, plugin::Query query) const {
    constexpr const char* kMethods[] = {"returns", "returns_at_cap", "heuristic", "mid_turn",
                                        "winning_move"};
    return call(game_.attr(kMethods[static_cast<int>(query)]), at(state));
  }

  static State made(py::object next) {
    if (next.is_none())
      plugin::refuse(
          "gave None; it must return the next state, and not change the old one in place");
    return next.release().ptr();
  }

  // With two players, a single number is player 0's.
  int listed(const py::object& scores, double* out) const {
    if (py::isinstance<py::dict>(scores) || !py::isinstance<py::iterable>(scores)) {
      out[0] = number(scores);
      if (players_ == 2) out[1] = 0 - out[0];
      return players_ == 2 ? 2 : 1;
    }
    int count = 0;
    for (const py::handle score : scores) {
      out[std::min(count++, plugin::kMostScores - 1)] = number(score);
    }
    return count;
  }

  static py::handle at(State state) { return static_cast<PyObject*>(state); }
  static std::string shown(py::handle value) {
    return py::module_::import("reprlib").attr("repr")(value).cast<std::string>();
  }

  static long long whole(py::handle value) {
    if (PyBool_Check(value.ptr()) || !PyIndex_Check(value.ptr())) {
      plugin::refuse("gave ", shown(value),
                     " as an action; actions and outcomes are whole numbers");
    }
    return PyNumber_AsSsize_t(value.ptr(), nullptr);
  }

  static double number(py::handle value) {
    const double read = PyFloat_AsDouble(value.ptr());
    if (read == -1 && PyErr_Occurred()) {
      PyErr_Clear();
      plugin::refuse("gave ", shown(value), " where one number was expected");
    }
    return read;
  }

  static Array<float> numbers(py::handle value) {
    auto array = Array<float>::ensure(value);
    if (!array) plugin::refuse("gave ", shown(value), ", which is not an array of numbers");
    return array;
  }

  // If it has one of these types. NumPy would take longer to set out than this takes to finish.
  template <class T, class... Others>
  static bool convert(const py::array& array, float* out) {
    static const py::handle type = py::dtype::of<T>().release();
    if (!array.dtype().is(type)) {
      if constexpr (sizeof...(Others) > 0) return convert<Others...>(array, out);
      return false;
    }
    py::ssize_t sizes[3] = {1, 1, 1}, steps[3] = {};
    std::copy_n(array.shape(), array.ndim(), sizes + 3 - array.ndim());
    std::copy_n(array.strides(), array.ndim(), steps + 3 - array.ndim());
    for (py::ssize_t plane = 0; plane < sizes[0]; ++plane) {
      for (py::ssize_t row = 0; row < sizes[1]; ++row) {
        const char* at = static_cast<const char*>(array.data()) + plane * steps[0] + row * steps[1];
        for (py::ssize_t column = 0; column < sizes[2]; ++column, at += steps[2]) {
          T number;
          std::memcpy(&number, at, sizeof number);
          *out++ = static_cast<float>(number);
        }
      }
    }
    return true;
  }

  int expand_roll(State state, plugin::Actions& actions) {
    if (legal_ends_rolls_ && py::list(call(legal_, at(state))).empty()) return plugin::kOver;
    const py::dict chances(call(game_.attr("chances"), at(state)));
    for (const auto& [outcome, given] : chances) {
      const double chance = number(given);
      if (std::isnan(chance)) plugin::refuse("chances() gave a probability of NaN");
      actions.add(whole(outcome), chance);
    }
    return chances.empty() && !legal_ends_rolls_ ? plugin::kOver : kChance;
  }

  py::object key(State state) const {
    return py::hasattr(game_, "key") ? call(game_.attr("key"), at(state))
                                     : py::reinterpret_borrow<py::object>(at(state));
  }

  py::object game_, mover_, legal_, after_, observe_, random_;
  Shape shape_;
  int players_;
  bool
      legal_ends_rolls_;  // legal() is asked at chance states too, where an empty one ends the game
  bool observes_any_;
};

}  // namespace sparring::bindings
