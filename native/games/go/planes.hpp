// What the network sees of a Go position, after KataGo (Wu 2019, appendix A.1).
#pragma once

#include <cstring>

#include "games/go/area.hpp"
#include "games/go/ladders.hpp"

namespace sparring::go {

// Where there are two of a kind, the mover's comes first.
enum Plane : int {
  kStones = 0,
  kOnBoard = 2,
  kOneLiberty = 3,  // then two, then three
  kIllegal = 9,
  kLastMoves = 10,
  kInLadder = 12,
  kStartsLadder = 13,
  kSelfAtari = 14,
  kPassAlive = 16,
  kKomi = 18,      // in the mover's favour
  kPassEnds = 19,  // 1 if a pass would win the game at once, and -1 if it would lose it
  kPlanes = 20
};

// kFloats[b][i] is bit i of b.
alignas(32) inline constexpr auto kFloats = [] {
  std::array<std::array<float, 8>, 256> floats{};
  for (int i = 0; i < 256 * 8; ++i) floats[i / 8][i % 8] = i / 8 >> i % 8 & 1;
  return floats;
}();

// `ending` is kPassEnds's value.
template <class Set>
void write_planes(const Grid<Set>& grid, const Stones& stones, bool over, int ending, float* out) {
  constexpr float kKomiUnit = 30;  // half points
  const std::array views = {stones.sides(grid, stones.turn),
                            stones.sides(grid, opponent(stones.turn))};
  const Set empty = views[0].empty();
  std::array<Set, kKomi> planes;
  planes[kOnBoard] = grid.all;
  planes[kIllegal] = over ? empty : Set(stones.forbidden);

  struct Weak {
    Set chain, liberties;
  };
  for (const int side : {0, 1}) {
    const Sides<Set>& sides = views[side];
    planes[kStones + side] = sides.own;
    grid.each_part(sides.own, sides.own, [&](const Set& chain) {
      const int count = sides.liberties(chain).count();
      if (count >= 1 && count <= 3) planes[kOneLiberty + 2 * (count - 1) + side] |= chain;
    });
    if (const int action = stones.last[side]; action >= 0 && action < stones.cells())
      planes[kLastMoves + side].add(action);
  }

  for (const int side : {0, 1}) {
    const Sides<Set>& sides = views[side];
    const Set one = planes[kOneLiberty + side], two = planes[kOneLiberty + 2 + side];
    const Set prey = planes[kOneLiberty + 1 - side];
    planes[kPassAlive + side] = pass_alive(sides, one);
    const Set weak = one | (two - planes[kPassAlive + side]);
    grid.each_part(weak, weak, [&](const Set& chain) {
      const typename Ladder<Set>::Chase chase{sides, chain, sides.liberties(chain), prey};
      if (chain & one) {
        if (!Ladder(grid).escapes(chase)) planes[kInLadder] |= chain;
        return;
      }
      for (const Set move : {chase.liberties.first(), chase.liberties - chase.liberties.first()}) {
        if (!Ladder(grid).is_caught_by(chase, move)) continue;
        planes[kInLadder] |= chain;
        if (side) planes[kStartsLadder] |= move;
      }
    });

    // A stone that captures is taken to have liberties enough.
    const Set tight = empty - grid.beside_two(empty) - grid.beside((sides.own - one - two) | prey);
    planes[kSelfAtari + side] = tight - grid.beside(two);
    (tight & grid.beside(two)).each([&](int cell) {
      const Set stone = Set::only(cell), chain = grid.flood(stone, two | stone);
      if ((sides.liberties(chain) - stone).count() < 2) planes[kSelfAtari + side] |= stone;
    });
  }

  // Eight cells at a time. What runs over a plane's end is covered by the next.
  const int cells = stones.cells();
  for (const Set& plane : planes) {
    for (int cell = 0; cell < cells; cell += 8)
      std::memcpy(out + cell, &kFloats[plane.words[cell >> 6] >> (cell & 63) & 0xFF], 32);
    out += cells;
  }
  out = std::fill_n(out, cells, seen_by(stones.turn, -stones.half_komi / kKomiUnit));
  std::fill_n(out, cells, static_cast<float>(ending));
}

}  // namespace sparring::go
