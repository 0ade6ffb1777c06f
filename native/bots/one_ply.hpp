// Bots that look no further than their own move. Each needs a position that is not over.
#pragma once

#include <bit>
#include <limits>

#include "games/game.hpp"
#include "numeric/random.hpp"

namespace sparring {

// The move whose resulting position scores highest for the mover, with ties drawn evenly.
// score(position) is from player 0's side.
template <Game G, class Score>
int best_move(const G& position, Random& random, Score score) {
  int best = 0, highest = std::numeric_limits<int>::min(), ties = 0;
  for (const int action : position.legal()) {
    const int value = seen_by(position.mover(), score(position.after(action)));
    if (value > highest) {
      highest = value;
      ties = 0;
    }
    if (value == highest && random.below(++ties) == 0) best = action;
  }
  return best;
}

template <Game G>
int random_move(const G& position, Random& random) {
  const auto actions = position.legal();
  return actions[random.below(actions.size())];
}

template <Game G>
int greedy_move(const G& position, Random& random) {
  return best_move(position, random, [](const G& next) {
    return std::popcount(next.stones(0)) - std::popcount(next.stones(1));
  });
}

template <Game G>
int positional_move(const G& position, Random& random) {
  return best_move(position, random, [](const G& next) { return next.placement(); });
}

}  // namespace sparring
