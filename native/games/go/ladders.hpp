// Ladders, which run further than a small network can see.
#pragma once

#include "games/go/sides.hpp"

namespace sparring::go {

// Reads the ladder of one chain. A search that grows too large counts the chain as free. Moves that
// look alike are all tried, so that its size, and the answer, are the same on a turned board.
template <class Set>
class Ladder {
 public:
  struct Chase {
    Sides<Set> sides;  // as the chain's owner sees them
    Set chain, liberties;
    Set weak;  // of the attacker's stones, at least one from each chain that is in atari
    Set ko = {};
  };

  explicit Ladder(const Grid<Set>& grid) : grid_(grid), patience_(kAtaris * grid.size) {}

  // The chain is in atari, and its owner is to move.
  bool escapes(const Chase& at) {
    if (--patience_ < 0) return true;
    const Set empty = at.sides.empty();
    if ((grid_.beside(at.liberties) & empty).count() > 2) return true;
    const Set prey = at.sides.in_atari(at.weak, at.sides.other);
    Set moves = at.liberties;
    if (const Set touched = grid_.beside(at.chain) & prey)
      moves |= at.sides.liberties(grid_.flood(touched, prey));
    return tries(at, prey, moves - at.ko) != kCaught || patience_ < 0;
  }

  // The chain has two liberties, and this move takes one.
  bool is_caught_by(const Chase& at, const Set& move) {
    if (move & at.ko) return false;
    Sides attacker = at.sides.swapped();
    const Set captured = attacker.play(move);
    if (!attacker.liberties(move) && !attacker.liberties(grid_.flood(move, attacker.own)))
      return false;
    return !escapes({attacker.swapped(), at.chain, at.liberties - move, at.weak | move,
                     ko(attacker, move, captured)});
  }

 private:
  enum Fate { kCaught, kOutruns, kBreaksOut };

  // No move is read on if any of them gives three liberties at once.
  Fate tries(const Chase& at, const Set& prey, const Set& moves) {
    if (!moves) return kCaught;
    const Set move = moves.first(), around = grid_.beside(move);
    Chase next = at;
    next.sides.own |= move;
    next.ko = {};
    if (around & prey) next.ko = ko(next.sides, move, next.sides.play(move));
    next.chain = grid_.flood(at.chain | (move & grid_.beside(at.chain)), next.sides.own);
    next.liberties = next.sides.liberties(next.chain);
    next.weak = prey | around;
    const int left = next.liberties.count();
    if (left > 2) return kBreaksOut;
    const Fate others = tries(at, prey, moves - move);
    return others != kBreaksOut && left == 2 && !is_caught(next) ? kOutruns : others;
  }

  // Of the chain's two liberties, the one with more room is taken first.
  bool is_caught(const Chase& at) {
    Set one = at.liberties.first(), other = at.liberties - one;
    const int lead = at.sides.liberties(one).count() - at.sides.liberties(other).count();
    if (lead < 0) std::swap(one, other);
    const bool caught = is_caught_by(at, one);
    return (caught && lead) || is_caught_by(at, other) || caught;
  }

  // Where the other side may not take back this stone, which has just been played.
  Set ko(const Sides<Set>& after, const Set& stone, const Set& captured) const {
    const bool is_ko =
        captured.count() == 1 && ((grid_.beside(stone) & grid_.all) - after.other) == captured;
    return is_ko ? captured : Set{};
  }

  static constexpr int kAtaris = 5;  // for each line of the board
  const Grid<Set>& grid_;
  int patience_;
};

}  // namespace sparring::go
