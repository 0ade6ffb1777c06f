// Fixed-depth alpha-beta over the game's hand-written evaluation.
#pragma once

#include <algorithm>

#include "bots/one_ply.hpp"
#include "games/game.hpp"

namespace sparring {

inline constexpr int kWinScore = 1 << 20;  // beyond any evaluation
inline constexpr int kInfiniteScore = 2 * kWinScore;

// The minimax value for player 0, who maximises.
template <Game G>
int alpha_beta(const G& position, int depth, int alpha, int beta) {
  const auto actions = position.legal();
  if (actions.empty()) return outcome(position) * kWinScore + position.margin();
  if (depth <= 0) return position.evaluation();
  const bool maximising = position.mover() == 0;
  for (const int action : actions) {
    const int value = alpha_beta(position.after(action), depth - 1, alpha, beta);
    if (maximising) {
      alpha = std::max(alpha, value);
    } else {
      beta = std::min(beta, value);
    }
    if (alpha >= beta) break;
  }
  return maximising ? alpha : beta;
}

template <Game G>
int alpha_beta_move(const G& position, int depth, Random& random) {
  // The window opens one point short of the best move so far, so that ties keep exact values.
  int alpha = -kInfiniteScore, beta = kInfiniteScore;
  return best_move(position, random, [&](const G& next) {
    const int value = alpha_beta(next, depth - 1, alpha, beta);
    if (position.mover() == 0) {
      alpha = std::max(alpha, value - 1);
    } else {
      beta = std::min(beta, value + 1);
    }
    return value;
  });
}

}  // namespace sparring
