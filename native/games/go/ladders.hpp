// Ladders, which run further than a small network can see.
#pragma once

#include "games/go/board.hpp"

namespace sparring::go {

// Visits the moves that may get a chain out of atari: captures of its neighbours, and then its
// last liberty. Some may be illegal, or come twice.
template <class Visit>
void each_rescue(const Board& board, int chain, Visit visit) {
  board.each_stone(chain, [&](int stone) {
    for (const int next : board.beside(stone)) {
      if (board.at(next) == opponent(board.at(chain)) && board.in_atari(next))
        visit(board.last_liberty(next));
    }
  });
  visit(board.last_liberty(chain));
}

// Reads the ladder of one chain.
class Ladder {
 public:
  explicit Ladder(int stone) : stone_(stone) {}

  // The chain is in atari, and its owner is to move.
  bool escapes(const Board& board) {
    const Colour own = board.at(stone_);
    bool found = --patience_ < 0;
    each_rescue(board, stone_, [&](int move) {
      if (found || !board.is_legal(move, own)) return;
      Board next = board;
      next.play(move, own);
      const Board::Liberties left = next.liberties(stone_);
      found = left.size() > 2 ||
              (left.size() == 2 && !is_caught_by(next, left[0]) && !is_caught_by(next, left[1]));
    });
    return found;
  }

  // The chain has two liberties, and this move takes one.
  bool is_caught_by(const Board& board, int move) {
    const Colour attacker = opponent(board.at(stone_));
    if (!board.is_legal(move, attacker)) return false;
    Board next = board;
    next.play(move, attacker);
    return next.in_atari(stone_) && !escapes(next);
  }

 private:
  int stone_;
  int patience_ = 100;  // ataris, after which the chain counts as free
};

}  // namespace sparring::go
