// What every game can do, over whole arrays of positions.
#pragma once

#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bots/uct.hpp"
#include "search/forced_wins.hpp"

namespace sparring::bindings {

template <Game G, class Bot>
Array<int64_t> bot_moves(const std::vector<G>& positions, uint64_t seed, Bot bot) {
  constexpr size_t kPollRows = 8;
  Random random(seed);
  return column<G, int64_t>(positions.size(), [&](size_t i) {
    if (i % kPollRows == kPollRows - 1) poll_signals();
    if (positions[i].legal().empty()) throw std::invalid_argument("the game is over");
    return bot(positions[i], random);
  });
}

// A method that gives an array [N] of value(position).
template <class T, Game G, class Value>
void def_column(py::class_<Rules<G>>& game, const char* name, Value value) {
  game.def(name, [=](const Rules<G>& self, const typename Rules<G>::States& states) {
    const auto positions = self.unpack(states);
    return column<G, T>(positions.size(), [&](size_t i) { return value(positions[i]); });
  });
}

template <Game G>
void bind_rules(py::class_<Rules<G>>& game) {
  using Self = const Rules<G>&;
  using States = const typename Rules<G>::States&;
  game.def("start",
           [](Self self, size_t n) { return self.pack(n, [&](size_t) { return self.start; }); });
  def_column<int8_t>(game, "mover", [](const G& at) { return at.mover(); });
  def_column<bool>(game, "over", [](const G& at) { return at.legal().empty(); });
  def_column<bool>(game, "mid_turn", is_mid_turn<G>);
  def_column<bool>(game, "wins_by_force",
                   [](const G& at) { return !at.legal().empty() && forced_win(at) >= 0; });
  def_column<int16_t>(game, "margin", [](const G& at) { return at.margin(); });
  def_column<float>(game, "result", result<G>);
  game.def("legal", [](Self self, States states) {
    const auto positions = self.unpack(states);
    const int actions = action_count(self.start);
    return tabulate<G, bool>(positions.size(), {actions}, [&](size_t i, bool* legal) {
      std::fill_n(legal, actions, false);
      if (is_chance(positions[i])) return;
      for (const int action : positions[i].legal()) legal[action] = true;
    });
  });
  game.def("options", [](Self self, States states) {
    std::vector<int64_t> rows, actions;
    int64_t row = 0;
    for (const G& position : self.unpack(states)) {
      for (const int action : position.legal()) actions.push_back(action);
      rows.resize(actions.size(), row++);
    }
    return py::make_tuple(to_array(rows), to_array(actions));
  });
  game.def("play", [](Self self, States states, const Array<int64_t>& actions) {
    const auto positions = self.unpack(states);
    require_shape(actions, {states.shape(0)}, "actions");
    return self.pack(positions.size(), [&, action = actions.data()](size_t i) {
      if (std::ranges::count(positions[i].legal(), action[i]) == 0) {
        throw std::invalid_argument("illegal action " + std::to_string(action[i]));
      }
      return positions[i].after(static_cast<int>(action[i]));
    });
  });
  game.def("random_moves", [](Self self, States states, uint64_t seed) {
    return bot_moves(self.unpack(states), seed, [](const G& at, Random& random) {
      return random_action(at, at.legal(), random);
    });
  });
  game.def("uct_moves", [](Self self, States states, uint64_t seed, int simulations) {
    Uct<G> bot(simulations);
    return bot_moves(self.unpack(states), seed,
                     [&](const G& at, Random& random) { return bot.move(at, random); });
  });
  game.def("perft", [](Self self, int depth) {
    Unlocked<G> unlocked;
    return perft(self.start, depth, 1, poll_signals);
  });
  game.def("count_lines", [](Self self, States states, int depth) {
    const auto positions = self.unpack(states);
    return column<G, uint64_t>(
        positions.size(), [&](size_t i) { return perft(positions[i], depth, 0, poll_signals); });
  });
}

}  // namespace sparring::bindings
