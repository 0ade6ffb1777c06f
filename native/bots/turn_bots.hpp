// Bots that judge whole turns. Each returns the first action of its choice.
#pragma once

#include "bots/alpha_beta.hpp"
#include "bots/expectimax.hpp"
#include "games/built_in.hpp"

namespace sparring {

// For player 0.
template <Game G, class Score>
float judged(const G& position, Score score) {
  return !is_chance(position) && is_over(position) ? kWinScore * result(position) : score(position);
}

// `score(turn)` is for player 0. Ties are drawn at random.
template <Game G, class Score>
int best_turn_move(const G& position, Random& random, Score score) {
  std::vector<Turn<G>> turns;
  list_turns(position, turns);
  if constexpr (requires { position.candidates(); }) {
    std::erase_if(turns, [kept = position.candidates()](const Turn<G>& turn) {
      return !std::ranges::count(kept, turn.actions[0]);
    });
  }
  float highest = -std::numeric_limits<float>::infinity();
  int best = turns[0].actions[0], ties = 0;
  for (const Turn<G>& turn : turns) {
    const float value = seen_by(position.mover(), score(turn));
    if (value > highest) ties = 0;
    if (value >= highest && random.below(++ties) == 0) best = turn.actions[0];
    highest = std::max(highest, value);
  }
  return best;
}

template <Game G>
int style_move(const G& position, const Style<G>& style, Random& random) {
  return best_turn_move(position, random,
                        [&](const Turn<G>& turn) { return judged(turn.after, style.score); });
}

// By the game's evaluation.
template <Game G>
int searched_move(const G& position, int depth, Random& random, void (*poll)()) {
  if constexpr (HasChance<G>) {
    const auto value = [](const G& at) { return judged(at, Heuristics<G>::evaluation); };
    return Expectimax<G, decltype(value)>(depth, value).turn(position, random)[0];
  } else {
    return AlphaBeta<G>(depth, 0, poll).move(position, random);
  }
}

// A generated style. weights: for each of the game's styles, and then a liking for each action. It
// does not look beyond a roll of the dice.
template <Game G>
  requires(!StoneGame<G>)
int mix_move(const G& position, const float* weights, int depth, Random& random) {
  constexpr float kUnit = 256, kMost = kWinScore / 2;  // scores are whole numbers
  const auto mixed = [&](const G& at) {
    float sum = 0;
    const float* weight = weights;
    for (const Style<G>& style : Heuristics<G>::kStyles) sum += *weight++ * style.score(at);
    return static_cast<int>(std::min(kMost, std::max(-kMost, kUnit * sum)));
  };
  return best_turn_move(position, random, [&](const Turn<G>& turn) {
    float liking = 0;
    for (const int action : turn.actions) liking += weights[Heuristics<G>::kStyles.size() + action];
    liking = seen_by(position.mover(), kUnit * liking);
    if constexpr (!HasChance<G>) {
      if (depth > 1)
        return liking +
               AlphaBeta<G, decltype(mixed)>(depth - 1, 0, nullptr, mixed).score(turn.after);
    }
    return liking + judged(turn.after, mixed);
  });
}

}  // namespace sparring
