// Whole turns, in a game where one may take several actions.
#pragma once

#include <algorithm>
#include <vector>

#include "games/game.hpp"

namespace sparring {

inline constexpr int kLongestTurn = 12;  // actions

template <Game G>
struct Turn {
  G after;
  ActionList<kLongestTurn> actions = {};
};

// Where the order of a turn's actions does not matter, the game says which one is usual.
template <class G>
concept HasFreeOrder = requires(int action) { G::comes_before(action, action); };

// Visits every way to go on with this turn, whether or not it finishes it.
template <Game G, class Visit>
void each_continuation(const Turn<G>& begun, Visit visit) {
  for (const int action : begun.after.legal()) {
    if constexpr (HasFreeOrder<G>) {
      const int count = begun.actions.size();
      if (count && G::comes_before(action, begun.actions[count - 1])) continue;
    }
    Turn<G> next{begun.after.after(action), begun.actions};
    next.actions.push_back(action);
    visit(next);
    if (is_mid_turn(next.after)) each_continuation(next, visit);
  }
}

// Where the order is free, turns that lead to one position are one turn.
template <Game G>
void list_turns(const G& position, std::vector<Turn<G>>& turns) {
  turns.clear();
  if (is_chance(position)) {
    for (const int roll : position.legal())
      turns.emplace_back(position.after(roll)).actions.push_back(roll);
    return;
  }
  each_continuation(Turn<G>{position}, [&](const Turn<G>& turn) {
    if (is_mid_turn(turn.after)) return;
    if (HasFreeOrder<G> && std::ranges::count(turns, turn.after, &Turn<G>::after)) return;
    turns.push_back(turn);
  });
}

// As perft(), over those turns.
template <Game G>
uint64_t count_turns(const G& position, int depth, void (*poll)()) {
  constexpr int kPollDepth = 4;
  if (depth <= 0) return 1;
  if (depth == kPollDepth) poll();
  std::vector<Turn<G>> turns;
  list_turns(position, turns);
  uint64_t lines = 0;
  for (const Turn<G>& turn : turns) lines += count_turns(turn.after, depth - 1, poll);
  return lines;
}

}  // namespace sparring
