// The session behind a served page. _core.pyi describes it.
#pragma once

#include "bindings/rules.hpp"
#include "session/session.hpp"

namespace sparring::bindings {

inline py::array to_state(const Game& game, Row row) {
  if (game.has_handles) Py_INCREF(reinterpret_cast<PyObject*>(row[0]));
  return new_states(game, 1, game.words, [&](uint64_t* out) {
    game.release({out, game.words});
    std::ranges::copy(row, out);
  });
}

// A Python function of a state, or None, as one of a row.
template <class Answer>
std::function<Answer(Row)> of_rows(const Game& game, const py::object& function) {
  if (function.is_none()) return nullptr;
  return [&game, function](Row row) { return py::cast<Answer>(function(to_state(game, row))); };
}

inline void bind_session(py::module_& module) {
  using session::Session;
  py::class_<Session>(module, "Session", py::module_local())
      .def(py::init([](Self game, const py::object& names, const py::object& drawing,
                       const py::object& territory) {
             return Session(game, {of_rows<std::vector<std::string>>(game, names),
                                   of_rows<std::string>(game, drawing),
                                   of_rows<std::vector<float>>(game, territory)});
           }),
           py::keep_alive<1, 2>())
      .def("replay", [](Session& self, const std::vector<int>& start,
                        const std::vector<int>& moves) { return self.replay(start, moves); })
      .def("position", [](const Session& self) { return to_state(self.game(), self.position()); })
      .def("line", &Session::line)
      .def("following", &Session::following)
      .def("follow", &Session::follow);
}

}  // namespace sparring::bindings
