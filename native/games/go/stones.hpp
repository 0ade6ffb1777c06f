// A Go position apart from its history.
#pragma once

#include "games/go/board.hpp"
#include "games/go/sides.hpp"

namespace sparring::go {

struct Stones {
  // The stored form. Black's stones, White's and the forbidden cells take kCellWords each. The last
  // word has, from its lowest bit: twice the komi in 16 bits of two's complement, the plies in 16,
  // one more than the last action in 12, the same for the one before, the passes in 4, the mover.
  static constexpr int kWords = 3 * kCellWords + 1;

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
    const Cells black = breathing(kBlack);
    (black | breathing(kWhite)).each([&](int cell) {
      board.place(board.point_of(cell), black[cell] ? kBlack : kWhite);
    });
    return board;
  }

  void pack(uint64_t* row) const {
    for (const Cells* set : {&held[kBlack], &held[kWhite], &forbidden})
      row = std::ranges::copy(set->words, row).out;
    *row = static_cast<uint16_t>(half_komi) | uint64_t{plies} << 16 | uint64_t(last[0] + 1) << 32 |
           uint64_t(last[1] + 1) << 44 | uint64_t{passes} << 56 | uint64_t{turn} << 60;
  }

  // Any words make a position on the board.
  static Stones unpack(const uint64_t* row, uint8_t size) {
    Stones made{.size = size};
    Cells free = kGrids<Cells, kLargest>[size].all;
    for (Cells* set : {&made.held[kBlack], &made.held[kWhite], &made.forbidden})
      free -= * set = free & Cells::of_words([&](int) { return *row++; });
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

 private:
  Cells breathing(Colour colour) const {
    return with_grid(size, [&]<class Set>(const Grid<Set>& grid) -> Cells {
      return grid.flood(grid.beside(grid.all - held[kBlack] - held[kWhite]), held[colour]);
    });
  }
};

}  // namespace sparring::go
