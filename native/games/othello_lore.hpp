// How people play Othello. Each style has a blind spot that a sound player exploits.
#pragma once

#include <array>
#include <bit>
#include <utility>

#include "games/lore.hpp"
#include "games/othello.hpp"
#include "games/othello_regions.hpp"

namespace sparring {

template <>
struct Lore<Othello> {
  // Black's discs less White's, among `cells`.
  static int lead(const Othello& position, Cells cells) {
    return std::popcount(position.stones(0) & cells) - std::popcount(position.stones(1) & cells);
  }

  // Takes all it can, and runs out of moves.
  static int discs(const Othello& position) { return lead(position, ~Cells{0}); }

  // Grabs corners and shuns their neighbours while they are empty; otherwise greedy.
  static int corners(const Othello& position) {
    return 10 * corner_sense(position) + discs(position);
  }

  // Runs to the edges, sound or not.
  static int edges(const Othello& position) {
    return 10 * lead(position, othello::kEdges) + discs(position);
  }

  // Square weights, which do not change when a corner has been taken.
  static int squares(const Othello& position) {
    using othello::orbit;
    static constexpr std::pair<Cells, int> kWeights[] = {{orbit(0), 40},   // a1
                                                         {orbit(1), -8},   // b1
                                                         {orbit(2), 5},    // c1
                                                         {orbit(3), 3},    // d1
                                                         {orbit(9), -16},  // b2
                                                         {orbit(10) | orbit(11), -1},
                                                         {orbit(18) | orbit(19) | orbit(27), 1}};
    int score = 0;
    for (const auto& [cells, weight] : kWeights) score += weight * lead(position, cells);
    return score;
  }

  // Keeps its moves and stays off the frontier, and does not know what a corner is.
  static int mobility(const Othello& position) {
    const Cells black = position.stones(0), white = position.stones(1);
    const int moves =
        std::popcount(othello::moves(black, white)) - std::popcount(othello::moves(white, black));
    return 2 * moves - lead(position, othello::neighbours(~(black | white)));
  }

  static int club(const Othello& position) {
    return squares(position) + mobility(position) + 2 * lead(position, othello::kEdges) +
           discs(position) / 2;
  }

  static int evaluation(const Othello& position) {
    return 4 * corner_sense(position) + 2 * mobility(position);
  }

  static constexpr std::array<Style<Othello>, 5> kStyles = {{{"greedy", discs},
                                                             {"corners", corners},
                                                             {"edges", edges},
                                                             {"positional", squares},
                                                             {"mobility", mobility}}};

 private:
  static int corner_sense(const Othello& position) {
    const Cells open = othello::kCorners & ~(position.stones(0) | position.stones(1));
    const Cells risky = othello::neighbours(open);
    return 12 * lead(position, othello::kCorners) - 2 * lead(position, risky) -
           3 * lead(position, risky & ~othello::kEdges);
  }
};

}  // namespace sparring
