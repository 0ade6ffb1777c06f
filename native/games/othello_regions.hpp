// Parts of an Othello board that matter to bots and to the solver.
#pragma once

#include <bit>

#include "games/othello_bits.hpp"

namespace sparring::othello {

inline constexpr Cells kCorners = orbit(0);
inline constexpr Cells kOuterFiles = ~kInnerFiles;
inline constexpr Cells kOuterRanks = 0xFF000000000000FF;
inline constexpr Cells kEdges = kOuterFiles | kOuterRanks;
inline constexpr Cells kFileA = 0x0101010101010101;
inline constexpr Cells kFileH = kFileA << 7;

// The cells that touch any of these, and the cells themselves: spread sideways, then up and down.
inline Cells neighbours(Cells cells) {
  const Cells wide = cells | (cells & ~kFileH) << 1 | (cells & ~kFileA) >> 1;
  return wide | wide << 8 | wide >> 8;
}

// The quadrants that hold an odd number of these cells.
inline Cells odd_quadrants(Cells cells) {
  Cells odd = 0;
  for (const int shift : {0, 4, 32, 36}) {
    const Cells quadrant = Cells{0x0F0F0F0F} << shift;
    odd |= std::popcount(cells & quadrant) & 1 ? quadrant : 0;
  }
  return odd;
}

// A quick part of the stable discs: own corners, and the two edge discs that run on from each.
inline Cells anchored(Cells own) {
  Cells held = own & kCorners;
  for (int i = 0; i < 2; ++i) held |= own & kEdges & neighbours(held) & ~kCorners;
  return held;
}

// Own discs that can never flip (some, not all). On each axis such a disc lies in a full line, on
// the rim, or next to another of them.
inline Cells stable(Cells own, Cells other) {
  // The cells that have a next one up, and a next one down, along each axis.
  constexpr Axes kHasUp = {~kFileH, ~Cells{0}, ~kFileA, ~kFileH};
  constexpr Axes kHasDown = {~kFileA, ~Cells{0}, ~kFileH, ~kFileA};
  constexpr Axes kRim = {kOuterFiles, kOuterRanks, kEdges, kEdges};
  // Emptiness spreads along its lines; what it does not reach is full.
  Axes open = Axes{} | ~(own | other);
  for (int i = 0; i < 7; ++i) open |= (open & kHasUp) << kStep | (open & kHasDown) >> kStep;
  const Axes safe = kRim | ~open;
  for (Cells found = 0;;) {
    const Axes beside = Axes{} | found;
    // A shift that wraps round lands on the rim, which is safe anyway.
    const Axes held = safe | beside << kStep | beside >> kStep;
    const Cells next = own & held[0] & held[1] & held[2] & held[3];
    if (next == found) return found;
    found = next;
  }
}

}  // namespace sparring::othello
