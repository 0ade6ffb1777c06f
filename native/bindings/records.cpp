// How people write each game, and the session behind a served page. _core.pyi describes them.
#include "bindings/records.hpp"

#include "bindings/session.hpp"
#include "formats.hpp"  // which CMakeLists.txt writes
#include "records/ggf.hpp"

namespace sparring::bindings {
namespace {

using records::Format, records::Layout, records::Record, records::Text, records::Words;

constexpr size_t kMostGames = 1'000'000;

// An empty one is None.
py::object as_text(Text text) {
  if (text.empty()) return py::none();
  return py::reinterpret_steal<py::object>(
      PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
}

session::State as_state(const Game& game, Given state) {
  const States given(game, state);
  const Row row = given.first();
  if (game.has_handles) Py_INCREF(reinterpret_cast<PyObject*>(row[0]));
  return {game, [&](any::NewRow out) { std::ranges::copy(row, out.begin()); }};
}

py::object as_start(const Format& format, const Layout& layout) {
  return layout.empty() ? py::object(py::none()) : to_state(format.game, format.start(layout));
}

// The games of a text, which become Python's objects one at a time.
struct Games {
  const Format& format;
  std::vector<Record> records;
};

py::tuple as_tuple(const Format& format, const Record& record) {
  py::tuple moves(record.moves.size());
  for (size_t i = 0; i < record.moves.size(); ++i)
    moves[i] = record.moves[i].empty() ? py::str() : as_text(record.moves[i]);
  py::tuple others(record.others.size());
  for (size_t i = 0; i < record.others.size(); ++i) others[i] = as_text(record.others[i]);
  const bool is_sound = record.problem.empty();
  return py::make_tuple(moves, as_start(format, is_sound ? record.start : Layout()),
                        py::make_tuple(as_text(record.names[0]), as_text(record.names[1])),
                        record.margin, as_text(record.problem), as_text(record.ending),
                        is_sound ? opening_plies(format, record) : 0,
                        py::tuple(py::cast(record.implied)), others);
}

void bind_moves(py::class_<Format>& format) {
  format.def("split", [](const Format& self, Text text) { return self.split(text); })
      .def("action_named", [](const Format& self, Text name) { return self.action_named(name); })
      .def("turns",
           [](const Format& self, Given state, const std::optional<std::string>& text) {
             py::list all;
             for (const auto& [name, actions] : self.turns(as_state(self.game, state), text))
               all.append(py::make_tuple(name, py::tuple(py::cast(actions))));
             return all;
           })
      .def("why_not",
           [](const Format& self, Given state, const Words& meanings) {
             return why_not(self, as_state(self.game, state), meanings);
           })
      .def(
          "follow", [](const Format& self, const Words& names, Given start, bool by_peoples_rules) {
            const records::Line line =
                records::Follower(self, as_state(self.game, start), by_peoples_rules).follow(names);
            return py::make_tuple(py::tuple(py::cast(line.moves)),
                                  to_states(self.game, line.states), as_text(line.problem));
          });
}

void bind_positions(py::class_<Format>& format) {
  format
      .def("position",
           [](const Format& self, Text text, bool must_be_one) {
             const auto* board = must_be_one ? dynamic_cast<const records::Board*>(&self) : nullptr;
             const records::Position found =
                 board ? board->diagram(text) : self.position(text).value_or(records::Position());
             return py::make_tuple(as_start(self, found.problem.empty() ? found.layout : Layout()),
                                   as_text(found.problem));
           })
      .def("notation",
           [](const Format& self, const Layout& layout) { return self.notation(layout); })
      .def("resumed", [](const Format& self, Given state) {
        return to_state(self.game, self.resumed(as_state(self.game, state)));
      });
}

void bind_files(py::module_& module, py::class_<Format>& format) {
  py::class_<Games>(module, "Games", py::module_local())
      .def("__len__", [](const Games& self) { return self.records.size(); })
      .def("__getitem__",
           [](const Games& self, size_t i) { return as_tuple(self.format, self.records.at(i)); });
  module.attr("MOST_GAMES") = kMostGames;
  module.def("ggf_properties", [](Text text) {
    records::ggf::Properties found;
    records::ggf::take_properties(text, found);
    return found;
  });
  format.def_property_readonly("suffix", &Format::suffix)
      .def_property_readonly("match_header", &Format::match_header)
      .def("claim", [](const Format& self, Text suffix,
                       Text text) { return int(self.claim(suffix, records::cleaned(text))); })
      .def(
          "read",
          [](const Format& self, Text text) {
            Games games{self, {}};
            self.read(records::cleaned(text), [&](Record record) {
              if (PyErr_CheckSignals()) throw py::error_already_set();
              games.records.push_back(std::move(record));
              return games.records.size() <= kMostGames;
            });
            return games;
          },
          py::keep_alive<0, 1>())
      .def("write", [](const Format& self, const py::dict& given) {
        records::Played played;
        const auto fill = [&]<class T>(T& field, const char* name) {
          field = given[name].cast<T>();
        };
        fill(played.moves, "moves"), fill(played.start, "start"), fill(played.names, "names"),
            fill(played.margin, "margin");
        fill(played.ending, "ending"), fill(played.opening, "opening"),
            fill(played.seconds, "seconds"), fill(played.clock, "clock");
        fill(played.number, "number"), fill(played.points, "points"),
            fill(played.is_swapped, "is_swapped");
        if (std::ssize(played.names) < std::min(2, self.game.players))
          throw std::invalid_argument("a record needs its players' names");
        return self.write(played);
      });
}

}  // namespace

void bind_records(py::module_& module) {
  py::class_<Format> format(module, "Format", py::module_local());
  format.def(py::init([](Self game, const std::string& name, const py::object& names) {
               auto own = names.is_none() ? built_in_format(game, name) : nullptr;
               return own ? std::move(own)
                          : std::make_unique<Format>(game, name, of_rows<Words>(game, names));
             }),
             py::keep_alive<1, 2>());
  bind_moves(format);
  bind_positions(format);
  bind_files(module, format);
  bind_session(module);
}

}  // namespace sparring::bindings
