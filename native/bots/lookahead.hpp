// The simple bots of a game that has no styles of its own. They look a few actions ahead for the
// end of the game, and otherwise go by its heuristic, if it has one.
#pragma once

#include <algorithm>
#include <limits>

#include "games/game.hpp"
#include "search/node.hpp"

namespace sparring {

inline constexpr double kWin = 1e9;  // beyond any heuristic

template <Game G>
double heuristic_of(const G& position) {
  if constexpr (requires { position.heuristic(); }) return position.heuristic();
  return 0;
}

// Expectiminimax for player 0, with alpha-beta between the rolls. A roll counts towards the depth.
template <Game G>
double lookahead(const G& position, int depth, double heuristic_weight, double low = -kWin,
                 double high = kWin) {
  const auto actions = position.legal();
  if (actions.empty()) return kWin * result(position);
  if (depth <= 0) return heuristic_weight * heuristic_of(position);
  if constexpr (HasChance<G>) {
    if (is_chance(position)) {
      double expected = 0.0;
      for (int i = 0; i < static_cast<int>(actions.size()); ++i) {
        expected += position.chances()[i] *
                    lookahead(position.after(actions[i]), depth - 1, heuristic_weight);
      }
      return expected;
    }
  }
  for (int i = 0; i < static_cast<int>(actions.size()) && low < high; ++i) {
    const double score =
        lookahead(position.after(actions[i]), depth - 1, heuristic_weight, low, high);
    if (position.mover() == 0) low = std::max(low, score);
    if (position.mover() == 1) high = std::min(high, score);
  }
  return position.mover() == 0 ? low : high;
}

// likings: null, or [actions], what each is worth in itself. Ties are drawn at random.
template <Game G>
int lookahead_move(const G& position, int depth, double heuristic_weight, const float* likings,
                   Random& random) {
  double highest = -std::numeric_limits<double>::infinity();
  int best = position.legal()[0], ties = 0;
  for (const int action : position.legal()) {
    const double ahead = lookahead(position.after(action), depth - 1, heuristic_weight);
    const double score = seen_by(position.mover(), ahead) + (likings ? likings[action] : 0);
    if (score > highest) ties = 0;
    if (score >= highest && random.below(++ties) == 0) best = action;
    highest = std::max(highest, score);
  }
  return best;
}

// For a game that is no duel. It goes by its likings and by what a move wins at once. If that could
// be hidden, it draws a move by its likings alone, so that it does not give itself away.
template <Game G>
int habit_move(const G& position, const float* likings, Random& random) {
  constexpr double kHabit = 4;  // likings are about 0.4, so the likeliest moves have some lead
  const auto actions = position.legal();
  return actions[argmax(static_cast<int>(actions.size()), [&](int i) {
    const double liking = likings ? likings[actions[i]] : 0;
    if (hides(position)) return kHabit * liking + random.gumbel();
    const G next = position.after(actions[i]);
    const double won = is_over(next) ? results_of(next)[position.mover()] : 0;
    return kWin * won + liking + 1e-6 * random.uniform();
  })];
}

}  // namespace sparring
