// The stones as one side sees them, for the rules and for reading ahead.
#pragma once

#include "games/go/bitboard.hpp"

namespace sparring::go {

template <class Set>
struct Chain {
  Set stones, liberties;
  int count;  // of the liberties
};

template <class Set>
struct Sides {
  Sides swapped() const { return {grid, other, own}; }
  Set empty() const { return grid->all - (own | other); }
  Set liberties(const Set& chain) const { return grid->beside(chain) & empty(); }

  // Follows a chain among these stones, to its end or until it has enough liberties.
  [[gnu::always_inline]] Chain<Set> follow(Set chain, const Set& stones,
                                           int enough = kMostCells) const {
    chain |= grid->beside(chain) & stones;  // a step costs less than a mispredicted branch
    for (const Set free = empty();;) {
      const Set around = grid->beside(chain), more = (around & stones) - chain;
      const int count = (around & free).count();
      if ((count >= enough) | !more) return {chain, around & free, count};
      chain |= more;
    }
  }

  // Of the chains among these stones that have any of the seeds, those without enough liberties.
  Set short_of(int enough, const Set& seeds, const Set& stones) const {
    Set found;
    for (Set left = seeds & stones; left;) {
      const Chain chain = follow(left.first(), stones, enough);
      found |= chain.stones.when(chain.count < enough);
      left -= chain.stones;
    }
    return found;
  }

  Set in_atari(const Set& seeds, const Set& stones) const {
    const Set safe = grid->touching(empty())[1] & stones;
    return short_of(2, seeds - safe - grid->beside(safe), stones);
  }

  // Puts down a stone of its own, and returns those that it captures. It need not look at `safe`.
  Set play(const Set& stone, const Set& safe = {}) {
    own |= stone;
    const Set captured = short_of(1, grid->beside(stone) - safe - grid->beside(empty()), other);
    other -= captured;
    return captured;
  }

  const Grid<Set>* grid;
  Set own, other;
};

}  // namespace sparring::go
