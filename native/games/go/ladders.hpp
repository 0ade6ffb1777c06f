// Ladders, which run further than a small network can see.
#pragma once

#include <utility>

#include "games/go/sides.hpp"

namespace sparring::go {

// Reads the ladder of one chain. A search that grows too large counts the chain as free. Its size
// includes all the moves that look alike, so that the answer is the same on a turned board.
template <class Set>
class Ladder {
 public:
  struct Chase {
    Sides<Set> sides;  // as the chain's owner sees them
    Set chain, liberties;
    // Each of the attacker's chains that is in atari is in `prey`, or has a stone in `unread`.
    Set prey, unread = {}, ko = {};
  };

  // `move` takes one of the chain's two liberties, or is empty if the chain is in atari already.
  // Most chains get away, which a search with cutoffs shows. Only a catch needs the full size.
  static bool catches(const Chase& at, const Set& move) {
    for (const bool may_cut : {true, false}) {
      Ladder ladder(*at.sides.grid, may_cut);
      if (move ? !ladder.is_caught_by(at, move) : ladder.escapes(at)) return false;
      if (!ladder.has_cut_) break;
    }
    return true;
  }

 private:
  static constexpr int kAtaris = 5;  // for each line of the board
  enum Fate { kCaught, kOutruns, kBreaksOut };

  Ladder(const Grid<Set>& grid, bool may_cut)
      : grid_(grid), patience_(kAtaris * grid.size), may_cut_(may_cut) {}

  bool cut() { return has_cut_ = may_cut_; }

  // The chain is in atari, and its owner is to move.
  bool escapes(const Chase& at) {
    if (--patience_ < 0) return true;
    Sides extended = at.sides;
    extended.own |= at.liberties;
    const auto [chain, liberties, count] =
        extended.follow(at.chain | at.liberties, extended.own, 3);
    if (count > 2) return true;
    const Set prey = at.prey | at.sides.in_atari(at.unread, at.sides.other);
    if (grid_.beside(at.chain | at.liberties) & prey) {
      const Set captures = at.sides.liberties(grid_.flood(grid_.beside(at.chain), prey));
      return best_of((at.liberties | captures) - at.ko, at, prey) != kCaught || patience_ < 0;
    }
    if (count < 2) return false;
    return !is_caught({extended, chain, liberties, prey, grid_.beside(at.liberties)}) ||
           patience_ < 0;
  }

  // Of the owner's moves. None is read any further if one of them gives three liberties at once.
  Fate best_of(const Set& moves, const Chase& at, const Set& prey) {
    if (!moves) return kCaught;
    const Set move = moves.first(), around = grid_.beside(move);
    const Set captured = grid_.flood(around, prey);
    const Sides<Set> next{&grid_, at.sides.own | move, at.sides.other - captured};
    const auto [chain, liberties, count] = next.follow(at.chain, next.own, 3);
    if (count > 2) return kBreaksOut;
    const Fate others = best_of(moves - move, at, prey);
    if (others == kBreaksOut || count < 2 || (others == kOutruns && cut())) return others;
    const Chase on{next, chain, liberties, prey - captured, around, ko(next, move, captured)};
    return is_caught(on) ? others : kOutruns;
  }

  // Of the chain's two liberties, the one with more room is taken first.
  bool is_caught(const Chase& at) {
    Set one = at.liberties.first(), other = at.liberties - one;
    const int more_room = at.sides.liberties(one).count() - at.sides.liberties(other).count();
    if (more_room < 0) std::swap(one, other);
    const bool caught = is_caught_by(at, one);
    return (caught && (more_room || cut())) || is_caught_by(at, other) || caught;
  }

  bool is_caught_by(const Chase& at, const Set& move) {
    if (move & at.ko) return false;
    Sides attacker = at.sides.swapped();
    const Set captured = attacker.play(move, at.chain);
    const Chain placed = attacker.follow(move, attacker.own, 2);
    if (placed.count == 0) return false;
    Chase next{attacker.swapped(), at.chain, at.liberties - move, at.prey, at.unread};
    if (captured | (grid_.beside(move) & at.prey)) {
      next.unread |= std::exchange(next.prey, {});  // some of it may be out of atari
      next.ko = ko(attacker, move, captured);
    }
    next.prey |= placed.stones.when(placed.count == 1);
    next.unread -= placed.stones;
    return !escapes(next);
  }

  // Where the other side may not take back this stone, which has just been played.
  Set ko(const Sides<Set>& after, const Set& stone, const Set& captured) const {
    return captured.when(captured.count() == 1 &&
                         (grid_.beside(stone) & grid_.all) - after.other == captured);
  }

  const Grid<Set>& grid_;
  int patience_;
  bool may_cut_, has_cut_ = false;
};

}  // namespace sparring::go
