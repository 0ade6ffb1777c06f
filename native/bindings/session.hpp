// The session behind a served page. _core.pyi describes it.
#pragma once

#include "bindings/rules.hpp"
#include "session/session.hpp"

namespace sparring::bindings {

template <class Rows>
py::array to_states(const Game& game, const Rows& rows) {
  return new_states(game, rows.size(), game.words, [&](uint64_t* out) {
    for (const Row row : rows) {
      if (game.has_handles) Py_INCREF(reinterpret_cast<PyObject*>(row[0]));
      game.release({out, game.words});
      out = std::ranges::copy(row, out).out;
    }
  });
}

inline py::array to_state(const Game& game, Row row) { return to_states(game, std::array{row}); }

// A Python function of a state, or None, as one of a row.
template <class Answer>
std::function<Answer(Row)> of_rows(const Game& game, const py::object& function) {
  if (function.is_none()) return nullptr;
  return [&game, function](Row row) { return py::cast<Answer>(function(to_state(game, row))); };
}

inline void bind_session(py::module_& module) {
  using session::Session;
  py::class_<Session>(module, "Session", py::module_local())
      .def(py::init([](const records::Format& format, const py::object& drawing,
                       const py::object& territory) {
             return Session(format, {of_rows<std::string>(format.game, drawing),
                                     of_rows<std::vector<float>>(format.game, territory)});
           }),
           py::keep_alive<1, 2>())
      .def("replay", [](Session& self, const std::string& start,
                        const std::vector<int>& moves) { return self.replay(start, moves); })
      .def("position", [](const Session& self) { return to_state(self.game(), self.position()); })
      .def("line", &Session::line)
      .def("following", &Session::following)
      .def("read", &Session::read)
      .def("write", &Session::write);
}

}  // namespace sparring::bindings
