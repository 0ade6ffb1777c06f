// Makes a plugin game, and what only a plugin has. _core.pyi describes the methods.
#pragma once

#include "bindings/lost_calls.hpp"
#include "bindings/rules.hpp"

namespace sparring::bindings {

using plugin::Position;

// `rules` is a Python game, or the address of a header's table.
inline std::unique_ptr<Game> define(const py::object& rules, const py::object& about,
                                    const py::object& blame) {
  const auto has = [&](const char* method) { return about.attr("methods").contains(method); };
  const auto [planes, rows, columns] = about.attr("grid").cast<std::tuple<int, int, int>>();
  const auto* game = new plugin::Definition{
      .rules = py::isinstance<py::int_>(rules)
                   ? reinterpret_cast<plugin::Rules*>(rules.cast<uintptr_t>())
                   : new PythonRules(rules, about),
      .actions = about.attr("actions").cast<int>(),
      .max_length = about.attr("cap").cast<int>(),
      .repetitions = about.attr("repetitions").cast<std::optional<int>>().value_or(0),
      .max_return = about.attr("max_return").cast<double>(),
      .planes = planes,
      .rows = rows,
      .columns = columns,
      .returns_at_cap = has("returns_at_cap"),
      .heuristic = has("heuristic"),
      .mid_turn = has("mid_turn"),
      .winning_move = has("winning_move"),
      .play_out = has("play_out"),
      .is_python = !py::isinstance<py::int_>(rules),
      .players = about.attr("players").cast<int>(),
      .lists_scores = !about.attr("is_opposed").cast<bool>(),
      .hides = about.attr("hidden").cast<std::optional<bool>>().value_or(false),
      .resample = has("resample"),
      .observes_any = about.attr("by_player").contains("observe"),
      .seat_numbers = about.attr("seat_numbers").cast<int>(),
      .blame = [blame](const char* method, const std::vector<int>& moves,
                       std::exception_ptr cause) {
        const py::gil_scoped_acquire held;
        try {
          std::rethrow_exception(cause);
        } catch (py::error_already_set& raised) {
          if (!raised.matches(PyExc_Exception) && !raised.matches(PyExc_SystemExit)) return;
          if (raised.trace()) PyException_SetTraceback(raised.value().ptr(), raised.trace().ptr());
          blame(method, moves, raised.value());
        } catch (const plugin::Refusal& refusal) {
          blame(method, moves, refusal.what());
        } catch (const std::exception& thrown) {
          blame(method, moves, py::bytes(thrown.what()));
        } catch (...) {
          blame(method, moves, py::bytes("an exception"));
        }
      }};
  return plugin_game(Position(*game, 0, "start", [&] { return game->rules->start(); }));
}

inline const Position& position_in(Self self, Row row) {
  return Packing<Position>::unpack(start_of(self), row);
}
inline Position position_in(Self self, Given state) {
  return position_in(self, States(self, state).first());
}

inline void bind_plugin(py::class_<Game>& game) {
  game.def(py::init(&define));
  game.def("winning_moves", [](Self self, Given states) {
    return column<int64_t>(self, states,
                           [&](Row row) { return position_in(self, row).winning_move(); });
  });
  game.def("history", [](Self self, Given state) { return position_in(self, state).moves(); });
  game.def("show", [](Self self, Given state, int action, int player) {
    return py::bytes(position_in(self, state).show(action, player));
  });
  // The rest are for Python games alone.
  game.def("unwrap", [](Self self, Given state) {
    return py::reinterpret_borrow<py::object>(
        static_cast<PyObject*>(position_in(self, state).state()));
  });
  game.def("wrap", [](Self self, const py::object& state, uint64_t key) {
    const Position made(start_of(self).game(), key, "position",
                        [&] { return state.inc_ref().ptr(); });
    return each_new_state(self, 1,
                          [&](size_t, any::NewRow out) { Packing<Position>::pack(made, out); });
  });
  game.def_static("report_lost_calls", &LostCalls::report_to);
  game.def_static("expect_watchdog", &LostCalls::expect_watchdog);
  game.def("moves_in_call", [](Self self) -> std::optional<std::vector<int>> {
    const Position* at = Position::in_call;
    if (!at || &at->game() != &start_of(self).game()) return std::nullopt;
    return at->moves();
  });
}

}  // namespace sparring::bindings
