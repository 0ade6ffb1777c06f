// A Go position apart from its history.
#pragma once

#include <algorithm>

#include "games/go/board.hpp"
#include "games/go/sides.hpp"

namespace sparring::go {

struct Stones {
  // The stored form has six words each for Black's stones, White's and the forbidden cells. In its
  // last word, bits 0-15 are twice the komi (signed), 16-31 the plies, 32-43 the last action plus
  // one, 44-55 the same for the action before, 56-57 the passes, and 60 the mover.
  static constexpr int kWords = 3 * Cells::kWords + 1;

  bool operator==(const Stones&) const = default;

  int cells() const { return size * size; }
  int pass() const { return cells(); }

  template <class Set>
  Sides<Set> sides(const Grid<Set>& grid, Colour colour) const {
    return {&grid, held[colour], held[opponent(colour)]};
  }

  // Leaves out stones with no liberty, which only a damaged stored form can have.
  Board chains() const {
    Board board(size);
    with_grid(size, [&]<class Set>(const Grid<Set>& grid) {
      const auto breathing = grid.beside(sides(grid, kBlack).empty());
      const Set black = grid.flood(breathing, held[kBlack]);
      (black | grid.flood(breathing, held[kWhite])).each([&](int cell) {
        board.place(board.point_of(cell), black[cell] ? kBlack : kWhite);
      });
    });
    return board;
  }

  void pack(uint64_t* row) const {
    for (const Cells* set : {&held[kBlack], &held[kWhite], &forbidden})
      for (int i = 0; i < Cells::kWords; ++i) *row++ = set->word(i);
    *row = static_cast<uint16_t>(half_komi) | uint64_t{plies} << 16 | uint64_t(last[0] + 1) << 32 |
           uint64_t(last[1] + 1) << 44 | uint64_t{passes} << 56 | uint64_t{turn} << 60;
  }

  // Any words make a position on the board.
  static Stones unpack(const uint64_t* row, uint8_t size) {
    Stones made{.size = size};
    Cells free = grid_of<Cells>(size).all;
    for (Cells* set : {&made.held[kBlack], &made.held[kWhite], &made.forbidden}) {
      *set = free & Cells::of_words([&](int) { return *row++; });
      free -= *set;
    }
    made.half_komi = static_cast<int16_t>(*row);
    made.plies = static_cast<uint16_t>(*row >> 16);
    for (const int age : {0, 1})
      made.last[age] = std::min(static_cast<int>(*row >> (32 + 12 * age) & 0xFFF) - 1, made.pass());
    made.passes = *row >> 56 & 3;
    made.turn = *row >> 60 & 1 ? kWhite : kBlack;
    return made;
  }

  std::array<Cells, 2> held{};
  Cells forbidden{};                       // the empty cells that suicide or superko rules out
  std::array<int16_t, 2> last = {-1, -1};  // actions, the latest first
  uint16_t plies = 0;
  int16_t half_komi = 15;  // in half points
  uint8_t size = 9, passes = 0;
  Colour turn = kBlack;
};

}  // namespace sparring::go
