// The stones as one side sees them, for the rules and for reading ahead.
#pragma once

#include "games/go/bitboard.hpp"

namespace sparring::go {

template <class Set>
struct Sides {
  Sides swapped() const { return {grid, other, own}; }
  Set empty() const { return grid->all - (own | other); }
  Set liberties(const Set& chain) const { return grid->beside(chain) & empty(); }

  // The chains of these stones, all of one side, that have any of the seeds and none of `safe`.
  // Visits each, and stops following a chain as soon as it comes to a safe stone.
  template <class Visit>
  void each_unsafe(const Set& seeds, const Set& stones, Set safe, Visit visit) const {
    for (Set left = (seeds & stones) - safe; left;) {
      Set chain = left.first();
      for (Set more = chain; more && !(more & safe); chain |= more)
        more = (grid->beside(chain) & stones) - chain;
      chain& safe ? safe |= chain : visit(chain);
      left -= chain;
    }
  }

  Set in_atari(const Set& seeds, const Set& stones) const {
    Set found;
    each_unsafe(seeds, stones, grid->beside_two(empty()), [&](const Set& chain) {
      if (liberties(chain).count() == 1) found |= chain;
    });
    return found;
  }

  // Puts down a stone of its own, and returns those that it captures.
  Set play(const Set& stone) {
    own |= stone;
    Set captured;
    each_unsafe(grid->beside(stone), other, grid->beside(empty()),
                [&](const Set& chain) { captured |= chain; });
    other -= captured;
    return captured;
  }

  const Grid<Set>* grid;
  Set own, other;
};

}  // namespace sparring::go
