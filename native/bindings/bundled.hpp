// A bundled game as a plugin, and what it can do beyond one. _core.pyi describes the methods.
#pragma once

#include "bindings/bots.hpp"
#include "bindings/handles.hpp"
#include "bots/turn_bots.hpp"
#include "games/replayed.hpp"
#include "plugin/header.hpp"

namespace sparring::bindings {

// In the form of a user's header.
template <BundledGame G>
struct AsHeader : G {
  AsHeader(const G& position = {}) : G(position) {}

  double heuristic() const { return Heuristics<G>::evaluation(*this); }

  auto chances() const
    requires HasChance<G>
  {
    std::vector<std::pair<int, float>> all;
    for (const float chance : G::chances()) all.emplace_back(all.size(), chance);
    return all;
  }
};

// Looks behind the handles of the plugin that it was made from.
template <BundledGame G>
struct Bundled {
  static const G& behind(plugin::State state) { return *static_cast<const AsHeader<G>*>(state); }
  static const G& behind(const Position& handle) { return behind(handle.state()); }

  // The keys of the positions that could still be repeated, oldest first.
  static std::vector<uint64_t> earlier(const Position& handle) {
    std::vector<uint64_t> keys;
    if constexpr (requires { G::kRepetitions; }) {
      const size_t count = behind(handle).reversible_plies();
      handle.each_earlier([&](plugin::State state) {
        if (keys.size() < count) keys.insert(keys.begin(), behind(state).key());
        return keys.size() < count;
      });
    }
    return keys;
  }

  const G& start() const { return behind(plugin.start); }
  G only(const py::array& state) const { return behind(plugin.unpack(state).at(0)); }

  // An array [N] of bot(position, random), where a player is to move in each.
  template <class Bot>
  Array<int64_t> moves(const py::array& states, uint64_t seed, Bot bot) const {
    return bot_moves(plugin.unpack(states), seed, [&](const Position& handle, Random& random) {
      if (is_chance(handle)) throw std::invalid_argument("the dice are to be rolled");
      return bot(handle, random);
    });
  }

  template <class Prior>
  Array<int64_t> rave_moves(const py::array& states, uint64_t seed, int simulations,
                            Prior prior) const {
    Rave<G, Prior> bot(simulations, poll_signals, prior);
    return moves(states, seed,
                 [&](const Position& at, Random& random) { return bot.move(behind(at), random); });
  }

  Rules<Position> plugin;
};

template <int kCapacity>
py::tuple to_tuple(const ActionList<kCapacity>& actions) {
  return py::cast(std::vector<int>(actions.begin(), actions.end()));
}

template <BundledGame G>
void bind_plugin(py::class_<Bundled<G>>& game) {
  using Self = const Bundled<G>&;
  using Table = plugin::Header<AsHeader<G>>;
  game.def(py::init<Rules<Position>>());
  game.def_static("description", &Table::describe);
  game.def_static("address", [](const std::optional<std::vector<int>>& start) {
    plugin::Rules* table = new Table(start ? G::arranged(*start) : G{});  // kept for good
    return reinterpret_cast<uintptr_t>(table);
  });
  game.def("layout", [](Self self, const py::array& state) { return self.only(state).layout(); });
  game.def("is_forcing",
           [](Self self, const py::array& state) { return is_forcing(self.only(state)); });
  game.def("arranged", [](Self self, const std::vector<int>& layout, uint64_t key,
                          const std::optional<py::array>& instead_of) {
    if (layout.size() != self.start().layout().size())
      throw std::invalid_argument("no such layout");
    G made = G::arranged(layout);
    if constexpr (requires { made.take_history(made); }) {
      if (instead_of) made.take_history(self.only(*instead_of));
    }
    return self.plugin.pack(1, [&](size_t) {
      return Position(self.plugin.start.game(), key, "position",
                      [&] { return new AsHeader<G>(made); });
    });
  });
  game.def("described", [](Self self, const py::array& start, const std::vector<int>& moves,
                           const std::string& written) {
    Replayed<G> line(self.only(start));
    for (const int action : moves) {
      if (!line.play(action)) throw std::invalid_argument("illegal line");
    }
    return line.describe(written);
  });
}

template <BundledGame G>
void bind_turns(py::class_<Bundled<G>>& game) {
  using Self = const Bundled<G>&;
  const auto named = [](Self self, const py::array& state, auto find) {
    py::list all;
    const Position handle = self.plugin.unpack(state).at(0);
    if (handle.legal().empty()) return all;
    for (const Turn<G>& turn : find(self.behind(handle))) {
      all.append(py::make_tuple(turn_name(self.behind(handle), turn), to_tuple(turn.actions)));
    }
    return all;
  };
  game.def("turns", [=](Self self, const py::array& state) {
    return named(self, state, [](const G& position) {
      std::vector<Turn<G>> turns;
      list_turns(position, turns);
      return turns;
    });
  });
  game.def("turns_named", [=](Self self, const py::array& state, const std::string& text) {
    return named(self, state, [&](const G& position) { return turns_named(position, text); });
  });
  game.def("write", [](Self self, const py::array& state, const std::vector<int>& moves) {
    std::vector<std::string> names;
    G before = self.only(state);
    Turn<G> turn{before};
    for (const int action : moves) {
      if (!std::ranges::count(turn.after.legal(), action))
        throw std::invalid_argument("illegal line");
      turn.after = turn.after.after(action);
      turn.actions.push_back(action);
      if (turn.after.mid_turn()) continue;
      names.push_back(turn_name(before, turn));
      turn = {before = turn.after};
    }
    if (!turn.actions.empty()) names.push_back(turn_name(before, turn));
    return names;
  });
  game.def("count_lines", [](Self self, const py::array& state, int depth) {
    return count_turns(self.only(state), depth, poll_signals);
  });
}

template <BundledGame G>
void bind_turn_bots(py::class_<Bundled<G>>& game) {
  using Self = const Bundled<G>&;
  using States = const py::array&;
  constexpr int kStyles = Heuristics<G>::kStyles.size();
  py::list styles;
  styles.append("random");
  for (const Style<G>& style : Heuristics<G>::kStyles) styles.append(style.name);
  game.attr("styles") = py::tuple(styles);

  game.def("style_moves", [](Self self, States states, uint64_t seed, const std::string& name) {
    return self.moves(states, seed, [&, style = find_style<G>(name)](auto& at, Random& random) {
      return style ? style_move(self.behind(at), *style, random)
                   : any_of(candidates(self.behind(at)), random);
    });
  });
  game.def("minimax_moves", [](Self self, States states, uint64_t seed, int depth) {
    return self.moves(states, seed, [&](const Position& at, Random& random) {
      return searched_move(self.behind(at), std::max(1, depth), random, poll_signals);
    });
  });
  if constexpr (HasPlayouts<G>) {
    game.def("rave_moves", [](Self self, States states, uint64_t seed, int simulations) {
      return self.rave_moves(states, seed, simulations, NoPrior<G>{});
    });
    game.def("territory", [](Self self, States state, int playouts) {
      return to_array(Playouts<G>::territory(self.only(state), playouts));
    });
  }
  game.def("heuristics", [](Self self, States states) {
    const auto handles = self.plugin.unpack(states);
    return tabulate<G, float>(handles.size(), {kStyles}, [&](size_t i, float* out) {
      for (const Style<G>& style : Heuristics<G>::kStyles)
        *out++ = style.score(self.behind(handles[i]));
    });
  });
  game.def("mix_moves", [](Self self, States states, uint64_t seed, const Array<float>& weights,
                           const Array<int>& depths) {
    require_shape(weights, {states.shape(0), kStyles + action_count(self.start())}, "weights");
    require_shape(depths, {states.shape(0)}, "depths");
    py::ssize_t row = -1;
    return self.moves(states, seed, [&](const Position& at, Random& random) {
      ++row;
      return mix_move(self.behind(at), weights.data(row), depths.data()[row], random);
    });
  });
}

}  // namespace sparring::bindings
