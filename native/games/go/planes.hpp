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

template <class Set>
using Planes = std::array<Set, kKomi>;  // those that are sets of cells

template <class Set>
void mark_liberties(const Sides<Set>& sides, int side, Planes<Set>& planes) {
  const auto with = [&](int count) -> Set& { return planes[kOneLiberty + 2 * (count - 1) + side]; };
  const Set singles = sides.own - sides.grid->beside(sides.own);
  const auto more_than = sides.grid->touching(sides.empty());
  for (const int count : {1, 2, 3})
    with(count) = (singles & more_than[count - 1]) - more_than[count];
  for (Set rest = sides.own - singles; rest;) {
    const Chain chain = sides.follow(rest.first(), rest);
    with(std::clamp(chain.count, 1, 3)) |= chain.stones.when(chain.count <= 3);
    rest -= chain.stones;
  }
}

// Both sides' liberties must have been marked.
template <class Set>
void mark_tactics(const Sides<Set>& sides, int side, Planes<Set>& planes) {
  const Grid<Set>& grid = *sides.grid;
  const Set one = planes[kOneLiberty + side], two = planes[kOneLiberty + 2 + side];
  const Set prey = planes[kOneLiberty + 1 - side], empty = sides.empty();
  planes[kPassAlive + side] = pass_alive(sides, one);

  for (Set weak = one | (two - planes[kPassAlive + side]); weak;) {
    const auto [chain, liberties, count] = sides.follow(weak.first(), weak);
    weak -= chain;
    Set moves = liberties.when(count == 2);
    do {
      const Set move = moves.first();
      const bool caught = Ladder<Set>::catches({sides, chain, liberties, prey}, move);
      planes[kInLadder] |= chain.when(caught);
      planes[kStartsLadder] |= move.when(caught && side);
      moves -= move;
    } while (moves);
  }

  // A stone that captures is taken to have liberties enough.
  const Set tight = empty - grid.touching(empty)[1] - grid.beside((sides.own - one - two) | prey);
  planes[kSelfAtari + side] = tight - grid.beside(two);
  for (Set joins = tight & grid.beside(two); joins; joins -= joins.first()) {
    Sides next = sides;
    next.own |= joins.first();
    planes[kSelfAtari + side] |= joins.first().when(next.follow(joins.first(), two, 2).count < 2);
  }
}

// `ending` is kPassEnds's value.
template <class Set>
void write_planes(const Grid<Set>& grid, const Stones& stones, bool over, int ending, float* out) {
  constexpr float kKomiUnit = 30;  // half points
  const Sides mover = stones.sides(grid, stones.turn);
  const std::array sides = {mover, mover.swapped()};
  Planes<Set> planes{mover.own, mover.other, grid.all};
  planes[kIllegal] = over ? mover.empty() : Set(stones.forbidden);
  for (const int age : {0, 1}) {
    const int action = stones.last[age];
    if (action >= 0 && action != stones.pass()) planes[kLastMoves + age] = Set::only(action);
  }
  for (const int side : {0, 1}) mark_liberties(sides[side], side, planes);
  for (const int side : {0, 1}) mark_tactics(sides[side], side, planes);

  // Eight cells at a time. What runs over a plane's end is covered by the next.
  const int cells = stones.cells();
  for (const Set& plane : planes) {
    for (int cell = 0; cell < cells; cell += 8) {
      using Ints = int32_t __attribute__((vector_size(32)));
      const int byte = plane.word(cell >> 6) >> (cell & 63) & 0xFF;
      const Ints eight =
          ((Ints{1, 2, 4, 8, 16, 32, 64, 128} & byte) > 0) & std::bit_cast<int>(1.0f);
      std::memcpy(out + cell, &eight, sizeof eight);
    }
    out += cells;
  }
  out = std::fill_n(out, cells, seen_by(stones.turn, -stones.half_komi / kKomiUnit));
  std::fill_n(out, cells, static_cast<float>(ending));
}

}  // namespace sparring::go
