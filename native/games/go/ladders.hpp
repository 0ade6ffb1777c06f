// Ladders, which run further than a small network can see.
#pragma once

#include <utility>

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
    // The attacker's chains that are in atari are in `prey`, or else have a stone in `unread`.
    Set prey, unread = {}, ko = {};
  };

  explicit Ladder(const Grid<Set>& grid) : grid_(grid), patience_(kAtaris * grid.size) {}

  // The chain is in atari, and its owner is to move.
  [[gnu::flatten, gnu::noinline]] bool escapes(Chase& at) {
    if (--patience_ < 0) return true;
    Chase next = at;
    next.sides.own |= at.liberties;
    const Chain longer = next.sides.follow(at.chain | at.liberties, at.sides.own, 3);
    if (longer.count > 2) return true;
    at.prey |= at.sides.short_of(2, at.unread, at.sides.other);
    if (const Set touched = grid_.beside(at.chain | at.liberties) & at.prey) {
      const Set captures = at.sides.liberties(grid_.flood(grid_.beside(at.chain), at.prey));
      return tries(at, (at.liberties | captures) - at.ko) != kCaught || patience_ < 0;
    }
    if (longer.count < 2 || at.liberties & at.ko) return false;
    next = {next.sides, longer.stones, longer.liberties, at.prey, grid_.beside(at.liberties)};
    return !is_caught(next) || patience_ < 0;
  }

  // The chain has two liberties, and this move takes one.
  bool is_caught_by(const Chase& at, const Set& move) {
    if (move & at.ko) return false;
    Sides attacker = at.sides.swapped();
    const Set captured = attacker.play(move, at.chain);
    const Chain placed = attacker.follow(move, attacker.own, 2);
    if (!placed.count) return false;
    Chase next{attacker.swapped(), at.chain, at.liberties - move, at.prey, at.unread - placed.stones};
    if (captured | (grid_.beside(move) & at.prey)) {
      next.unread |= std::exchange(next.prey, {});
      next.ko = ko(attacker, move, captured);
    }
    next.prey |= placed.stones.when(placed.count == 1);
    return !escapes(next);
  }

 private:
  enum Fate { kCaught, kOutruns, kBreaksOut };

  // No move is read on if any of them gives three liberties at once.
  [[gnu::flatten, gnu::noinline]] Fate tries(const Chase& at, const Set& moves) {
    const Set move = moves.first(), around = grid_.beside(move);
    if (!move) return kCaught;
    Sides sides = at.sides;
    const Set captured = grid_.flood(around, at.prey);
    sides.own |= move;
    sides.other -= captured;
    const Chain chain = sides.follow(at.chain, sides.own, 3);
    if (chain.count > 2) return kBreaksOut;
    const Fate others = tries(at, moves - move);
    if (others == kBreaksOut || chain.count < 2) return others;
    return is_caught({sides, chain.stones, chain.liberties, at.prey - captured, around,
                      ko(sides, move, captured)}) ? others : kOutruns;
  }

  // Of the chain's two liberties, the one with more room is taken first.
  [[gnu::flatten, gnu::noinline]] bool is_caught(const Chase& at) {
    Set one = at.liberties.first(), other = at.liberties - one;
    const int lead = at.sides.liberties(one).count() - at.sides.liberties(other).count();
    if (lead < 0) std::swap(one, other);
    const bool caught = is_caught_by(at, one);
    return (caught && lead) || is_caught_by(at, other) || caught;
  }

  // Where the other side may not take back this stone, which has just been played.
  Set ko(const Sides<Set>& after, const Set& stone, const Set& captured) const {
    const bool is_ko = captured.count() == 1 &&
                       ((grid_.beside(stone) & grid_.all) - after.other) == captured;
    return is_ko ? captured : Set{};
  }

  static constexpr int kAtaris = 5;  // for each line of the board
  const Grid<Set>& grid_;
  int patience_;
};

}  // namespace sparring::go
