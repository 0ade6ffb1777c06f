// Othello's bitboard arithmetic, on 8x8. A smaller board lies in the middle of that, where the
// same shifts and symmetries work: it only has to keep its moves off the cells around it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "games/grid.hpp"

namespace sparring::othello {

// One lane for each axis: along a row, along a column and the two diagonals. The compiler turns
// these into AVX2, SSE2 or NEON, whichever the build allows.
using Axes = uint64_t __attribute__((vector_size(32)));

inline constexpr Axes kStep = {1, 8, 7, 9};
// A run of flipped discs never includes files a or h unless it is vertical. Masking them out
// also stops a shift from wrapping round to the next row.
inline constexpr Bits kInnerFiles = 0x7E7E7E7E7E7E7E7E;
inline constexpr Axes kFlippable = {kInnerFiles, ~Bits{0}, kInnerFiles, kInnerFiles};

inline Bits merged(const Axes& lanes) { return lanes[0] | lanes[1] | lanes[2] | lanes[3]; }

// The unbroken runs of `discs` that start next to `origin`, towards higher and lower bits.
struct Runs {
  Axes up, down;

  Runs(Bits origin, Bits discs) {
    const Axes from = Axes{} | origin;
    const Axes through = kFlippable & discs;
    up = through & (from << kStep);
    down = through & (from >> kStep);
    up |= through & (up << kStep);
    down |= through & (down >> kStep);
    // Two discs at a time from here on; the longest run is six.
    const Axes pairs_up = through & (through << kStep);
    const Axes pairs_down = pairs_up >> kStep;
    for (int i = 0; i < 2; ++i) {
      up |= pairs_up & (up << (kStep + kStep));
      down |= pairs_down & (down >> (kStep + kStep));
    }
  }
};

// A move is an empty cell just past a run of the opponent's discs that starts at one's own.
inline Bits moves(Bits own, Bits other) {
  const Runs runs(own, other);
  return merged((runs.up << kStep) | (runs.down >> kStep)) & ~(own | other);
}

// A run from the new disc flips if an own disc closes it. A true lane compares as all ones.
inline Bits flips(Bits own, Bits other, Bits placed) {
  const Runs runs(placed, other);
  const auto closed_up = reinterpret_cast<Axes>(((runs.up << kStep) & own) != 0);
  const auto closed_down = reinterpret_cast<Axes>(((runs.down >> kStep) & own) != 0);
  return merged((runs.up & closed_up) | (runs.down & closed_down));
}

// The cells that share a row, column or diagonal with each cell.
inline constexpr auto kInLine = [] {
  std::array<Bits, 64> lines{};
  for (int a = 0; a < 64; ++a) {
    for (int b = 0; b < 64; ++b) {
      const int rows = a / 8 - b / 8, files = a % 8 - b % 8;
      if (rows == 0 || files == 0 || rows == files || rows == -files) lines[a] |= Bits{1} << b;
    }
  }
  return lines;
}();

// Symmetry bits, applied in this order: 1 mirrors the files, 2 the ranks, 4 transposes.
constexpr Bits transform(Bits board, int symmetry) {
  if (symmetry & 1) board = mirror_columns(board);
  if (symmetry & 2) board = mirror_rows(board);
  if (symmetry & 4) board = transpose(board);
  return board;
}

template <int kSize>
struct Board : Grid<kSize, kSize, 9 * (8 - kSize) / 2> {
  static constexpr Bits kAll = Board::all();

  static Bits empty(Bits own, Bits other) { return kAll & ~(own | other); }
  static Bits moves(Bits own, Bits other) { return kAll & othello::moves(own, other); }

  // Own's lead in a finished game, with the empty squares going to the winner.
  static int final_margin(Bits own, Bits other) {
    const int lead = std::popcount(own) - std::popcount(other);
    const int empties = std::popcount(empty(own, other));
    return lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0;
  }
};

}  // namespace sparring::othello
