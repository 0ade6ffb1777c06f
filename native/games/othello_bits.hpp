// Othello's bitboard arithmetic. Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "games/game.hpp"

namespace sparring::othello {

// One lane for each axis: along a row, along a column and the two diagonals. The compiler turns
// these into AVX2, SSE2 or NEON, whichever the build allows.
using Axes = uint64_t __attribute__((vector_size(32)));

inline constexpr Axes kStep = {1, 8, 7, 9};
// A run of flipped discs never includes files a or h unless it is vertical. Masking them out
// also stops a shift from wrapping round to the next row.
inline constexpr Cells kInnerFiles = 0x7E7E7E7E7E7E7E7E;
inline constexpr Axes kFlippable = {kInnerFiles, ~Cells{0}, kInnerFiles, kInnerFiles};

inline Cells merged(const Axes& lanes) { return lanes[0] | lanes[1] | lanes[2] | lanes[3]; }

// The unbroken runs of `discs` that start next to `origin`, towards higher and lower bits.
struct Runs {
  Axes up, down;

  Runs(Cells origin, Cells discs) {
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
inline Cells moves(Cells own, Cells other) {
  const Runs runs(own, other);
  return merged((runs.up << kStep) | (runs.down >> kStep)) & ~(own | other);
}

// A run from the new disc flips if an own disc closes it. A true lane compares as all ones.
inline Cells flips(Cells own, Cells other, Cells placed) {
  const Runs runs(placed, other);
  const auto closed_up = reinterpret_cast<Axes>(((runs.up << kStep) & own) != 0);
  const auto closed_down = reinterpret_cast<Axes>(((runs.down >> kStep) & own) != 0);
  return merged((runs.up & closed_up) | (runs.down & closed_down));
}

// The cells that share a row, column or diagonal with each cell.
inline constexpr auto kInLine = [] {
  std::array<Cells, 64> lines{};
  for (int a = 0; a < 64; ++a) {
    for (int b = 0; b < 64; ++b) {
      const int rows = a / 8 - b / 8, files = a % 8 - b % 8;
      if (rows == 0 || files == 0 || rows == files || rows == -files) lines[a] |= Cells{1} << b;
    }
  }
  return lines;
}();

// Own's lead in a finished game, with the empty squares going to the winner.
inline int final_margin(Cells own, Cells other) {
  const int lead = std::popcount(own) - std::popcount(other);
  const int empties = std::popcount(~(own | other));
  return lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0;
}

// Exchanges each bit of `mask` with the one `distance` above it.
constexpr Cells swap_bits(Cells board, Cells mask, int distance) {
  const Cells differing = (board ^ (board >> distance)) & mask;
  return board ^ differing ^ (differing << distance);
}

// Symmetry bits, applied in this order: 1 mirrors the files, 2 the ranks, 4 transposes.
constexpr Cells transform(Cells board, int symmetry) {
  if (symmetry & 1) {  // neighbours, then pairs, then nibbles change places
    board = swap_bits(board, 0x5555555555555555, 1);
    board = swap_bits(board, 0x3333333333333333, 2);
    board = swap_bits(board, 0x0F0F0F0F0F0F0F0F, 4);
  }
  if (symmetry & 2) board = __builtin_bswap64(board);  // a rank is a byte
  if (symmetry & 4) {  // the off-diagonal quarters of 2x2, 4x4 and 8x8 blocks change places
    board = swap_bits(board, 0x00AA00AA00AA00AA, 7);
    board = swap_bits(board, 0x0000CCCC0000CCCC, 14);
    board = swap_bits(board, 0x00000000F0F0F0F0, 28);
  }
  return board;
}

// A cell and its images under all eight symmetries.
constexpr Cells orbit(int cell) {
  Cells cells = 0;
  for (int symmetry = 0; symmetry < 8; ++symmetry) cells |= transform(Cells{1} << cell, symmetry);
  return cells;
}

}  // namespace sparring::othello
