// Whose each point is: as the stones stand, and for certain.
#pragma once

#include "games/go/stones.hpp"

namespace sparring::go {

// Black's and then White's stones, with the empty points that they reach. Those that both reach
// cancel out.
inline std::array<Cells, 2> reached(const Stones& stones) {
  return with_grid(stones.size, [&]<class Set>(const Grid<Set>& grid) {
    const Set black = stones.held[kBlack], white = stones.held[kWhite];
    return std::array<Cells, 2>{grid.flood(black, grid.all - white),
                                grid.flood(white, grid.all - black)};
  });
}

// Black's, komi included.
inline double lead(const Stones& stones) {
  const auto [black, white] = reached(stones);
  return black.count() - white.count() - stones.half_komi / 2.0;
}

// Adds 1 for each cell of Black's area, and -1 for White's.
inline void add_owners(const Stones& stones, float* cells) {
  const auto [black, white] = reached(stones);
  black.each([&](int cell) { cells[cell] += 1; });
  white.each([&](int cell) { cells[cell] -= 1; });
}

// The points that this side keeps even if it always passes (Benson, 1976). A region is vital to a
// chain if all its empty points are that chain's liberties. A chain lives by two such regions, so
// long as every chain around them lives too. `dead` has any stones that are known not to.
template <class Set>
Set pass_alive(const Sides<Set>& sides, const Set& dead) {
  const Grid<Set>& grid = *sides.grid;
  const Set empty = sides.empty(), regions = grid.all - sides.own;
  const auto without = [&](const Set& seeds, const Set& all) {
    return all - grid.flood(seeds, all);
  };
  const auto are_two = [&](const Set& some) { return bool(without(some.first(), some)); };
  Set eyes = without((empty - grid.beside(sides.own)) | grid.beside(dead), regions);
  while (are_two(eyes)) {
    Set alive, needed;
    for (Set left = grid.beside(eyes & empty) & sides.own; left;) {
      const Set chain = grid.flood(left.first(), sides.own);
      const Set vital = without(empty - grid.beside(chain), eyes);
      if (are_two(vital)) alive |= chain, needed |= vital;
      left -= chain;
    }
    const Set sound = without(grid.beside(sides.own - alive), needed);
    if (sound == eyes) return alive | eyes;
    eyes = sound;
  }
  return {};
}

}  // namespace sparring::go
