// Parts of an Othello board that matter to bots and to the solver.
#pragma once

#include <bit>

#include "games/othello/bits.hpp"

namespace sparring::othello {

inline constexpr Bits kFileA = 0x0101010101010101;
inline constexpr Bits kFileH = kFileA << 7;

// The cells that touch any of these, and the cells themselves: spread sideways, then up and down.
inline Bits neighbours(Bits cells) {
  const Bits wide = cells | (cells & ~kFileH) << 1 | (cells & ~kFileA) >> 1;
  return wide | wide << 8 | wide >> 8;
}

// The quadrants that hold an odd number of these cells.
inline Bits odd_quadrants(Bits cells) {
  Bits odd = 0;
  for (const int shift : {0, 4, 32, 36}) {
    const Bits quadrant = Bits{0x0F0F0F0F} << shift;
    odd |= std::popcount(cells & quadrant) & 1 ? quadrant : 0;
  }
  return odd;
}

template <int kSize>
struct Regions : Board<kSize> {
  using B = Board<kSize>;
  static constexpr Bits kOuterFiles = B::column(0) | B::column(kSize - 1);
  static constexpr Bits kOuterRanks = B::row(0) | B::row(kSize - 1);
  static constexpr Bits kEdges = kOuterFiles | kOuterRanks;
  static constexpr Bits kCorners = kOuterFiles & kOuterRanks;

  // A cell and its images under all eight symmetries.
  static constexpr Bits orbit(int row, int column) {
    Bits cells = 0;
    for (int s = 0; s < 8; ++s) cells |= transform(B::at(row * kSize + column), s);
    return cells;
  }

  // A quick part of the stable discs: own corners, and the two edge discs that run on from each.
  static Bits anchored(Bits own) {
    Bits held = own & kCorners;
    for (int i = 0; i < 2; ++i) held |= own & kEdges & neighbours(held) & ~kCorners;
    return held;
  }

  // Own discs that can never flip (some, not all). On each axis such a disc lies in a full line, on
  // the rim, or next to another of them.
  static Bits stable(Bits own, Bits other) {
    // The cells that have a next one up, and a next one down, along each axis.
    constexpr Axes kHasUp = {~kFileH, ~Bits{0}, ~kFileA, ~kFileH};
    constexpr Axes kHasDown = {~kFileA, ~Bits{0}, ~kFileH, ~kFileA};
    constexpr Axes kRim = {kOuterFiles, kOuterRanks, kEdges, kEdges};
    // Emptiness spreads along its lines; what it does not reach is full.
    Axes open = Axes{} | B::empty(own, other);
    for (int i = 0; i < 7; ++i) open |= (open & kHasUp) << kStep | (open & kHasDown) >> kStep;
    const Axes safe = kRim | ~open;
    for (Bits found = 0;;) {
      const Axes beside = Axes{} | found;
      // A shift that wraps round lands on the rim, which is safe anyway.
      const Axes held = safe | beside << kStep | beside >> kStep;
      const Bits next = own & held[0] & held[1] & held[2] & held[3];
      if (next == found) return found;
      found = next;
    }
  }
};

}  // namespace sparring::othello
