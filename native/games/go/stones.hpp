// A Go position apart from its history. Cells are numbered row by row from the top left.
#pragma once

#include <bitset>

#include "games/go/board.hpp"

namespace sparring::go {

struct Stones {
  using Cells = std::bitset<kMostCells>;

  // Zobrist's number for a stone.
  static uint64_t mark(int cell, Colour colour) { return Random(2 * cell + colour).bits(); }

  bool operator==(const Stones&) const = default;

  int cells() const { return size * size; }
  int pass() const { return cells(); }
  Colour at(int cell) const {
    return held[kBlack][cell] ? kBlack : held[kWhite][cell] ? kWhite : kEmpty;
  }

  Board chains() const {
    Board board(size);
    int cell = 0;
    board.each_point([&](int point) {
      if (const Colour colour = at(cell++); colour != kEmpty) board.place(point, colour);
    });
    return board;
  }

  // Puts a stone there, or takes it off.
  void flip(int cell, Colour colour) {
    count[colour] += held[colour].flip(cell)[cell] ? 1 : -1;
    hash ^= mark(cell, colour);
  }

  void play(int action) {
    if (action != pass()) {
      flip(action, turn);
      each_beside(action, [&](int next) {
        if (held[opponent(turn)][next]) lift_if_dead(next);
      });
    }
    passes = action == pass() ? passes + 1 : 0;
    last = {static_cast<int16_t>(action), last[0]};
    turn = opponent(turn);
    plies += 1;
  }

  std::array<Cells, 2> held;
  uint64_t hash = 0;  // of the stones alone
  std::array<int16_t, 2> count = {0, 0};
  std::array<int16_t, 2> last = {-1, -1};  // actions, the latest first
  int16_t plies = 0;
  int16_t half_komi = 15;  // in half points
  uint8_t size = 9, passes = 0;
  Colour turn = kBlack;

 private:
  template <class Visit>
  void each_beside(int cell, Visit visit) const {
    const int column = cell % size;
    if (cell >= size) visit(cell - size);
    if (column > 0) visit(cell - 1);
    if (column + 1 < size) visit(cell + 1);
    if (cell + size < cells()) visit(cell + size);
  }

  void lift_if_dead(int first) {
    const Colour colour = at(first);
    ActionList<kMostCells> chain;
    Cells seen;
    chain.push_back(first);
    seen[first] = true;
    for (int i = 0; i < chain.size(); ++i) {
      bool breathes = false;
      each_beside(chain[i], [&](int next) {
        breathes |= at(next) == kEmpty;
        if (held[colour][next] && !seen[next]) chain.push_back(next);
        seen[next] = true;
      });
      if (breathes) return;
    }
    for (const int cell : chain) flip(cell, colour);
  }
};

}  // namespace sparring::go
