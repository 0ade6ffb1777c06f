// How a bot turns scores into a move. Every bot needs a position that is not over.
#pragma once

#include <limits>

#include "games/heuristics.hpp"
#include "games/stones.hpp"
#include "numeric/random.hpp"

namespace sparring {

inline constexpr int kWinScore = 1 << 20;  // beyond any evaluation
inline constexpr int kInfiniteScore = 2 * kWinScore;

// A finished game, for player 0: any win beats any evaluation, and a bigger win a smaller.
template <Game G>
int final_score(const G& position) {
  return outcome(position) * kWinScore + position.margin();
}

// The moves that tie for the mover's highest score(position after it), a score for player 0.
template <StoneGame G, class Score>
ActionList<G::kActions> best_moves(const G& position, Score score) {
  ActionList<G::kActions> best;
  double highest = -std::numeric_limits<double>::infinity();
  for (const int action : position.legal()) {
    const double value = seen_by(position.mover(), score(position.after(action)));
    if (value > highest) {
      highest = value;
      best = {};
    }
    if (value == highest) best.push_back(action);
  }
  return best;
}

template <int kCapacity>
int any_of(const ActionList<kCapacity>& actions, Random& random) {
  return actions[random.below(actions.size())];
}

// The moves among which a style draws. With no style, that is every move.
template <StoneGame G>
ActionList<G::kActions> liked_moves(const G& position, const Style<G>* style) {
  return style ? best_moves(position, style->score) : position.legal();
}

}  // namespace sparring
