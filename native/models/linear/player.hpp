// Plays by a linear value under alpha-beta. At depth 1 that is greedy over afterstates.
#pragma once

#include <algorithm>

#include "bots/alpha_beta.hpp"
#include "models/linear/evaluator.hpp"
#include "search/trajectory.hpp"

namespace sparring {

// The score in whole numbers, short of any finished game's.
template <Game G, class Value = Linear<G>>
struct LinearScore {
  static constexpr float kUnit = 1 << 13;
  const Value* linear;

  int operator()(const G& position) const {
    constexpr float kMost = kWinScore / 2;
    return static_cast<int>(std::min(kMost, std::max(-kMost, kUnit * linear->score(position))));
  }
};

template <StoneGame G>
using LinearPlayer = AlphaBeta<G, LinearScore<G>>;

// A share `epsilon` of its moves are random.
template <StoneGame G>
Trajectory<G> play_itself(LinearPlayer<G>& player, Starts<G>& starts, double epsilon,
                          Random& random) {
  Trajectory<G> game = starts.next(random);
  while (!game.over()) {
    Decision<G>& decision = game.decisions.emplace_back(game.last);
    const int best = player.move(game.last, random);
    decision.choice(best).probability = 1;
    decision.value = squash(player.score() / LinearScore<G>::kUnit);
    decision.action = random.uniform() < epsilon ? any_of(game.last.legal(), random) : best;
    game.play(decision.action);
  }
  return game;
}

}  // namespace sparring
