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

// Reads the ladder of one chain. A search that grows too large counts the chain as free. Moves that
// look alike are all tried, so that its size, and the answer, are the same on a turned board.
class Ladder {
 public:
  Ladder(const Board& board, int stone) : stone_(stone), patience_(kAtaris * board.size()) {}

  // The chain is in atari, and its owner is to move.
  bool escapes(const Board& board) {
    if (--patience_ < 0) return true;
    const Colour own = board.at(stone_);
    ActionList<kMostCells> tried, doubtful;
    bool found = false;
    each_rescue(board, stone_, [&](int move) {
      if (found || !board.is_legal(move, own) || std::ranges::count(tried, move)) return;
      tried.push_back(move);
      const int left = after(board, move, own).liberties(stone_).size();
      found = left > 2;
      if (left == 2) doubtful.push_back(move);
    });
    if (found) return true;
    for (const int move : doubtful) found |= !is_caught(after(board, move, own));
    return found || patience_ < 0;
  }

  // The chain has two liberties, and this move takes one.
  bool is_caught_by(const Board& board, int move) {
    const Colour attacker = opponent(board.at(stone_));
    if (!board.is_legal(move, attacker)) return false;
    const Board next = after(board, move, attacker);
    return next.in_atari(stone_) && !escapes(next);
  }

 private:
  static Board after(const Board& board, int move, Colour colour) {
    Board next = board;
    next.play(move, colour);
    return next;
  }

  // Of the chain's two liberties, the one with more room is taken first.
  bool is_caught(const Board& board) {
    const Board::Liberties both = board.liberties(stone_);
    int one = both[0], other = both[1];
    const auto room = [&](int point) {
      return std::ranges::count(board.beside(point), kEmpty, [&](int at) { return board.at(at); });
    };
    if (room(one) < room(other)) std::swap(one, other);
    const bool caught = is_caught_by(board, one);
    if (caught && room(one) > room(other)) return true;
    return is_caught_by(board, other) || caught;
  }

  static constexpr int kAtaris = 5;  // for each line of the board
  int stone_, patience_;
};

}  // namespace sparring::go
