// Late in a game the solver knows a leaf's result in about the time that the network would guess
// it.
#pragma once

#include <optional>

#include "engine/graph.hpp"
#include "games/heuristics.hpp"

namespace sparring::engine {

template <StoneGame G>
constexpr int empties(const G& position) {
  return kCells<G> - std::popcount(position.stones(0) | position.stones(1));
}

// About how long it takes to find who wins.
template <HasTimedSolver G>
constexpr double solving_seconds(int empty_cells) {
  double seconds = 0.002;  // at kQuickEmpties
  for (int i = Solver<G>::kQuickEmpties; i < empty_cells; ++i) seconds *= Solver<G>::kGrowth;
  for (int i = empty_cells; i < Solver<G>::kQuickEmpties; ++i) seconds /= Solver<G>::kGrowth;
  return seconds;
}

// One thread's. In a game with no solver it solves nothing.
template <Game G>
struct LeafSolver {
  std::optional<Bounds> operator()(const G&) { return {}; }
};

template <HasTimedSolver G>
class LeafSolver<G> {
 public:
  // Bounds that say who wins, if they are quick to find.
  std::optional<Bounds> operator()(const G& position) {
    if (empties(position) > kEmpties) return {};
    const int bound = solver_.bound(position, 0);
    if (bound > 0) return Bounds{bound, kWidestMargin};
    if (bound < 0) return Bounds{-kWidestMargin, bound};
    const int second = solver_.bound(position, -1);
    return second < 0 ? Bounds{-kWidestMargin, second} : Bounds{0, 0};
  }

 private:
  static constexpr double kSeconds = 4e-5;
  static constexpr int kEmpties = [] {
    int most = 0;
    while (solving_seconds<G>(most + 1) < kSeconds) ++most;
    return most;
  }();

  Solver<G> solver_;
};

}  // namespace sparring::engine
