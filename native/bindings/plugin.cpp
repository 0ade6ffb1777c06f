// The bindings that all plugin games share.
#include "bindings/engine.hpp"
#include "bindings/handles.hpp"
#include "bindings/lost_calls.hpp"
#include "bindings/python_rules.hpp"
#include "bindings/registry.hpp"
#include "bindings/search.hpp"
#include "bots/lookahead.hpp"

namespace sparring::bindings {

namespace plugins {

using G = Position;
using Self = const Rules<G>&;
using States = const py::array&;

// `rules` is a Python game, or the address of a header's table.
Rules<G> define(const py::object& rules, const py::object& about, const py::object& blame) {
  const auto has = [&](const char* method) { return about.attr("methods").contains(method); };
  const auto [planes, rows, columns] = about.attr("grid").cast<std::tuple<int, int, int>>();
  const auto* game = new plugin::Definition{
      .rules = py::isinstance<py::int_>(rules)
                   ? reinterpret_cast<plugin::Rules*>(rules.cast<uintptr_t>())
                   : new PythonRules(rules, about.attr("shape").cast<Shape>(),
                                     about.attr("legal_ends_rolls").cast<bool>()),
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
      .counted_lead = has("counted_lead"),
      .blame = [blame](const char* method, const std::vector<int>& moves,
                       std::exception_ptr cause) {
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
  return {Position(*game, 0, "start", [&] { return game->rules->start(); })};
}

// An array [N, shape...] that the game's own method writes. A guard after each row catches a
// header that writes a little too far.
Array<float> written(Self self, States states, Shape shape, const char* name,
                     void (plugin::Rules::*method)(plugin::State, float*)) {
  constexpr size_t kGuard = 16, kSlack = 1 << 14;
  constexpr float kLargest = 60000;  // observations are stored as float16
  const auto positions = self.unpack(states);
  size_t size = 1;
  for (const py::ssize_t length : shape) size *= length;
  const std::unique_ptr<float[]> scratch(new float[2 * size + kSlack]);
  return tabulate<G, float>(positions.size(), shape, [&](size_t i, float* out) {
    positions[i].guarded(name, [&] {
      std::fill_n(scratch.get(), size + kGuard, 0.0f);
      (positions[i].game().rules->*method)(positions[i].state(), scratch.get());
      if (std::any_of(&scratch[size], &scratch[size + kGuard], [](float x) { return x != 0; })) {
        plugin::refuse("wrote more than the ", size, " numbers of its shape");
      }
      int wild = 0;
      for (size_t j = 0; j < size; ++j) wild |= !(std::abs(out[j] = scratch[j]) <= kLargest);
      if (wild) plugin::refuse("gave NaN, or a number beyond ", kLargest, "; scale it down");
    });
  });
}

void bind_positions(py::class_<Rules<G>>& game) {
  def_column<bool>(game, "capped", [](const G& at) { return at.capped(); });
  def_column<uint64_t>(game, "key", [](const G& at) { return at.key(); });
  def_column<double>(game, "returns", [](const G& at) { return at.returns(); });
  def_column<int64_t>(game, "winning_moves", [](const G& at) { return at.winning_move(); });
  game.def("observe", [](Self self, States states) {
    const plugin::Definition& of = self.start.game();
    return written(self, states, {of.planes, of.rows, of.columns}, "observe",
                   &plugin::Rules::observe);
  });
  game.def("owners", [](Self self, States states) {
    const plugin::Definition& of = self.start.game();
    return written(self, states, {of.rows * of.columns}, "ownership", &plugin::Rules::ownership);
  });
  game.def("history", [](Self self, States state) { return self.unpack(state).at(0).moves(); });
  game.def("chances", [](Self self, States states) {
    std::vector<float> all;
    for (const G& at : self.unpack(states))
      all.insert(all.end(), at.chances().begin(), at.chances().end());
    return to_array(all);
  });
  game.def("roll", [](Self self, States states, const Array<uint64_t>& seeds) {
    require_shape(seeds, {states.shape(0)}, "seeds");
    return bot_moves(self.unpack(states), 0, [seed = seeds.data()](const G& at, Random&) mutable {
      Random own(*seed++);
      return random_action(at, at.legal(), own);
    });
  });
  game.def("show", [](Self self, States state, int action) {
    const G at = self.unpack(state).at(0);
    return py::bytes(at.guarded(action < 0 ? "board" : "action_name",
                                [&] { return at.game().rules->show(at.state(), action); }));
  });
  // These two are for Python games alone.
  game.def("unwrap", [](Self self, States state) {
    return py::reinterpret_borrow<py::object>(
        static_cast<PyObject*>(self.unpack(state).at(0).state()));
  });
  game.def("wrap", [](Self self, const py::object& state, uint64_t key) {
    return self.pack(1, [&](size_t) {
      return G(self.start.game(), key, "position", [&] { return state.inc_ref().ptr(); });
    });
  });
}

void bind_bots(py::class_<Rules<G>>& game) {
  def_column<double>(game, "heuristic", [](const G& at) { return at.heuristic(); });
  game.def("minimax_moves", [](Self self, States states, uint64_t seed, int depth) {
    return bot_moves(self.unpack(states), seed, [&](const G& at, Random& random) {
      return lookahead_move(at, depth, 1, nullptr, random);
    });
  });
  game.def("mix_moves", [](Self self, States states, uint64_t seed, const Array<float>& weights,
                           const Array<int>& depths) {
    require_shape(weights, {states.shape(0), 1 + self.start.actions()}, "weights");
    require_shape(depths, {states.shape(0)}, "depths");
    return bot_moves(self.unpack(states), seed, [&, row = 0](const G& at, Random& random) mutable {
      const float* own = weights.data(row);
      return lookahead_move(at, depths.data()[row++], own[0], own + 1, random);
    });
  });
}

void add_plugin(py::module_& module) {
  py::class_<Rules<G>> game(module, "Plugin", py::module_local());
  game.def(py::init(&define));
  bind_rules(game);
  bind_positions(game);
  bind_lost_calls(game);
  bind_bots(game);
  bind_search(game);
  bind_engine(game);
}

const auto registered = game_binders().emplace_back(add_plugin);

}  // namespace plugins
}  // namespace sparring::bindings
