// Which moves a search tries at a node, and in what order, where a game has captures to resolve.
#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "games/game.hpp"

namespace sparring {

// The mover may capture or not, so a search goes on through captures until it would rather stand
// pat. promise(action) is above 0 for those, and higher the likelier one is to be best.
// gains(action, least) says whether the exchange that it begins wins so much, with 100 for a pawn.
template <class G>
concept HasQuiescence = requires(const G position) {
  position.captures(true);
  position.promise(0);
  position.gains(0, 0);
};

// The moves at a node, best first. Beyond the horizon, at a depth of 0 or less, only those that
// resolve it.
template <Game G>
auto promising(const G& position, int depth) {
  if constexpr (HasQuiescence<G>) {
    constexpr int kLastFreeCapture = -3;  // deeper than this, a capture must take back
    const bool is_full = depth > 0 || is_forcing(position);
    std::array<int, G::kMostLegal> keys;
    int count = 0;
    for (const int action :
         is_full ? position.legal() : position.captures(depth < kLastFreeCapture))
      keys[count++] = position.promise(action) << 16 | action;
    std::sort(keys.begin(), keys.begin() + count, std::greater{});
    decltype(position.legal()) actions;
    for (int i = 0; i < count; ++i) actions.push_back(keys[i] & 0xFFFF);
    return actions;
  } else {
    return depth > 0 || is_forcing(position) ? candidates(position) : decltype(position.legal()){};
  }
}

// How often each quiet move has refuted another (Schaeffer's history heuristic), and the last to do
// so at each ply (the killer).
template <Game G>
class Refutations {
 public:
  static constexpr int kMost = 1 << 20;

  int rank(int mover, int ply, int action) const {
    return action == killers_[ply % kPlies] ? kMost : counts_[mover][action];
  }

  void add(int mover, int ply, int action, int depth) {
    killers_[ply % kPlies] = action;
    counts_[mover][action] = std::min(kMost - 1, counts_[mover][action] + depth * depth);
  }

 private:
  static constexpr int kPlies = 64;
  std::array<int, kPlies> killers_{};
  std::array<std::array<int, G::kActions>, 2> counts_{};
};

}  // namespace sparring
