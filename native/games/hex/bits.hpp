// Hex's bitboard arithmetic. The eighth column stays empty, so that no step wraps round.
#pragma once

#include <array>
#include <bit>

#include "games/grid.hpp"

namespace sparring::hex {

using Board = Grid<7, 7>;
inline constexpr Bits kAll = Board::all();

inline Bits neighbours(Bits cells) {
  return kAll & (cells << 1 | cells >> 1 | cells << 7 | cells >> 7 | cells << 8 | cells >> 8);
}

// Calls visit(a, b) with each two neighbouring directions, as rotations of the bits.
template <class Visit>
Bits around(Visit visit) {
  return kAll &
         (visit(1, 8) | visit(8, 7) | visit(7, -1) | visit(-1, -8) | visit(-8, -7) | visit(-7, 1));
}

// The cells that touch two of these, which are side by side.
inline Bits above_pairs(Bits cells) {
  return around([&](int a, int b) { return std::rotl(cells, a) & std::rotl(cells, b); });
}

// The far ends of the bridges from `cells` over two of `spare`.
inline Bits across(Bits cells, Bits spare) {
  return around([&](int a, int b) {
    return std::rotl(cells, a + b) & (std::rotl(spare, a) & std::rotl(spare, b));
  });
}

// The cells where a stone holds on to this edge: those on it, those a bridge away, and in the third
// row the tops of the ziggurats, whose rows of two, three and four cells have no enemy stone.
inline Bits holding(Bits edge, Bits own, Bits empty) {
  const Bits open = own | empty, second = above_pairs(edge & open) & open & ~edge;
  const Bits third = above_pairs(second) & open & ~neighbours(edge);
  return edge | above_pairs(edge & empty) | (third & neighbours(third));
}

// How far one side has come from an edge. It trusts every bridge, even where two share a cell.
class Advance {
 public:
  // `from` is where it starts, and `spare` the empty cells that bridges may cross.
  Advance(Bits from, Bits own, Bits empty, Bits spare)
      : from_(from), own_(own), empty_(empty), spare_(spare) {}

  // The cells that it reaches with no new stone, at the next call with one, and so on.
  Bits next() {
    reached_ |= beside_ & empty_;
    for (;;) {
      beside_ = from_ | neighbours(reached_) | (spare_ ? across(reached_, spare_) : 0);
      if (!(beside_ & own_ & ~reached_)) return reached_;
      reached_ |= beside_ & own_;
    }
  }

 private:
  Bits from_, own_, empty_, spare_;
  Bits reached_ = 0, beside_ = 0;
};

// One side's ways across the board, by bridges and ziggurats.
struct Ways {
  static constexpr int kMostStones = 2;

  Ways(const Bits (&edges)[2], Bits own, Bits empty) {
    Bits reached[2][kMostStones + 2];  // from each edge, with so many new stones
    for (int end = 0; end < 2; ++end) {
      Advance advance(holding(edges[end], own, empty), own, empty, empty);
      for (Bits& each : reached[end]) each = advance.next();
      held |= reached[end][0] | (reached[end][1] & empty);
    }
    const auto meeting = [&](int stones) {
      Bits cells = 0;
      for (int i = 0; i <= stones; ++i) cells |= reached[0][i] & reached[1][stones - i];
      return cells;
    };
    // An empty cell's stone is counted from both ends.
    for (int n = 0; n <= kMostStones; ++n)
      within[n] = (meeting(n) & own) | (meeting(n + 1) & empty);
  }

  std::array<Bits, kMostStones + 1> within;  // the cells of the ways that need so many new stones
  Bits held = 0;  // stones that hold on to an edge, and the empty cells where a new one would
};

}  // namespace sparring::hex
