// How well each quiet move has done in a search so far: by itself (Schaeffer's history heuristic),
// as an answer to the last move, and as a sequel to the one before that.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "games/game.hpp"

namespace sparring::pvs {

template <Game G>
class History {
 public:
  using Before = std::array<int, 2>;  // the kinds of the last two moves

  // Moves of one kind, such as a knight's to f5 from anywhere, share their sequels.
  static int kind(const G& position, int action) {
    if constexpr (requires { G::kMoveKinds; }) return position.move_kind(action);
    return action;
  }

  int rank(const G& position, Before before, int action) const {
    int sum = 0;
    for (const size_t place : places(position, before, action)) sum += scores_[place];
    return sum;
  }

  // A score moves less the nearer it is to its limit, so old results fade.
  void add(const G& position, Before before, int action, int bonus) {
    for (const size_t place : places(position, before, action))
      scores_[place] += bonus - scores_[place] * std::abs(bonus) / kMost;
  }

 private:
  static constexpr int kMost = 1 << 14;
  static constexpr size_t kKinds = [] {
    if constexpr (requires { G::kMoveKinds; }) return G::kMoveKinds;
    return G::kActions;
  }();
  static constexpr size_t kForASide = G::kActions + 2 * kKinds * kKinds;

  static std::array<size_t, 3> places(const G& position, Before before, int action) {
    const size_t first = position.mover() * kForASide;
    const size_t sequel = first + G::kActions + kind(position, action);
    return {first + action, sequel + before[0] * kKinds, sequel + (kKinds + before[1]) * kKinds};
  }

  std::vector<int16_t> scores_ = std::vector<int16_t>(2 * kForASide);
};

}  // namespace sparring::pvs
