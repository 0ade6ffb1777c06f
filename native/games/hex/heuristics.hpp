// How people play Hex: by counting the stones that each side still needs.
#pragma once

#include <array>
#include <bit>
#include <utility>

#include "games/heuristics.hpp"
#include "games/hex/rules.hpp"

namespace sparring {

template <>
struct Heuristics<Hex> {
  // Races across, one stone next to the last, and never blocks.
  static int greedy(const Hex& position) {
    const int moved = 1 - position.mover();
    return -seen_by(moved, needs(position, moved, false));
  }

  // Gets in the way, and builds nothing.
  static int blocker(const Hex& position) {
    return seen_by(1 - position.mover(), needs(position, position.mover(), false));
  }

  // Takes the middle first, and only then looks at the race.
  static int centre(const Hex& position) { return 4 * middle(position) + lead(position, false); }

  // Trusts every bridge, even where two of them share a cell.
  static int bridges(const Hex& position) {
    return 8 * lead(position, true) + lead(position, false);
  }

  static int club(const Hex& position) { return 4 * lead(position, false) + middle(position); }

  static int evaluation(const Hex& position) {
    return 8 * lead(position, true) + 4 * lead(position, false) + middle(position);
  }

  static constexpr std::array<Style<Hex>, 4> kStyles = {
      {{"greedy", greedy}, {"blocker", blocker}, {"centre", centre}, {"bridges", bridges}}};

 private:
  static constexpr int kCutOff = 20;

  static int lead(const Hex& position, bool bridging) {
    return needs(position, 1, bridging) - needs(position, 0, bridging);
  }

  // The fewest stones that would join this player's edges. With `bridging`, two empty cells side
  // by side count as a link, since the opponent can take only one of them.
  static int needs(const Hex& position, int player, bool bridging) {
    const Bits own = position.discs(player), empty = position.empty();
    const Bits spare = bridging ? empty : 0;
    const auto [from, to] = Hex::kEdges[player];
    hex::Advance advance(from | hex::above_pairs(from & spare), own, empty, spare);
    const Bits goal = to | hex::above_pairs(to & spare);
    Bits before = ~Bits{0};
    for (int stones = 0; stones < kCutOff; ++stones) {
      const Bits reached = advance.next();
      if (reached & goal) return stones;
      if (std::exchange(before, reached) == reached) break;
    }
    return kCutOff;
  }

  // A stone counts once for each ring round the middle cell that it is on or inside.
  static int middle(const Hex& position) {
    int score = 0;
    Bits within = Hex::Board::at(Hex::kActions / 2);
    for (int ring = 0; ring < Hex::kRows / 2; ++ring, within |= hex::neighbours(within)) {
      score +=
          std::popcount(position.discs(0) & within) - std::popcount(position.discs(1) & within);
    }
    return score;
  }
};

}  // namespace sparring
