// Othello. Player 0 is Black; action i puts a disc on cell i.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "games/game.hpp"
#include "games/othello_bits.hpp"

namespace sparring {

class Othello {
 public:
  static constexpr std::string_view kName = "othello";
  static constexpr int kRows = 8;
  static constexpr int kColumns = 8;
  static constexpr int kPass = kRows * kColumns;
  static constexpr int kActions = kPass + 1;
  static constexpr int kSymmetries = 8;
  static constexpr int kPlanes = 4;
  static constexpr int kWords = 3;

  Othello() = default;
  bool operator==(const Othello&) const = default;

  int mover() const { return mover_; }
  Cells stones(int player) const { return player == mover_ ? own_ : other_; }

  ActionList<kActions> legal() const {
    ActionList<kActions> actions;
    // x & (x - 1) clears the lowest set bit.
    for (Cells rest = othello::moves(own_, other_); rest; rest &= rest - 1) {
      actions.push_back(std::countr_zero(rest));
    }
    if (actions.empty() && othello::moves(other_, own_)) actions.push_back(kPass);
    return actions;
  }

  Othello after(int action) const {
    if (action == kPass) return {other_, own_, 1 - mover_};
    const Cells placed = Cells{1} << action;
    const Cells flipped = othello::flips(own_, other_, placed);
    return {other_ ^ flipped, own_ | flipped | placed, 1 - mover_};
  }

  int margin() const { return othello::final_margin(stones(0), stones(1)); }

  // The first move that takes the opponent's last disc.
  int knockout() const {
    if (!other_) return -1;
    // Such a move is in line with every disc. Asking that of a few rules out nearly all.
    Cells rest = ~(own_ | other_) & othello::kInLine[63 - std::countl_zero(other_)];
    Cells discs = other_;
    for (int i = 0; i < 5 && discs; ++i, discs &= discs - 1) {
      rest &= othello::kInLine[std::countr_zero(discs)];
    }
    for (; rest; rest &= rest - 1) {
      if (othello::flips(own_, other_, rest & -rest) == other_) return std::countr_zero(rest);
    }
    return -1;
  }

  static int map_cell(int symmetry, int cell) {
    return std::countr_zero(othello::transform(Cells{1} << cell, symmetry));
  }
  static int map_action(int symmetry, int action) {
    return action == kPass ? kPass : map_cell(symmetry, action);
  }
  Othello transformed(int symmetry) const {
    return {othello::transform(own_, symmetry), othello::transform(other_, symmetry), mover_};
  }

  std::array<Cells, kPlanes> planes() const {
    return {own_, other_, othello::moves(own_, other_), othello::moves(other_, own_)};
  }

  // With their symmetric images these make 46 groups: rows and columns, diagonals of four or
  // more, and 3x3 and 2x4 corners.
  static std::vector<std::string> patterns() {
    return {"a1 b1 c1 d1 e1 f1 g1 h1",    "a2 b2 c2 d2 e2 f2 g2 h2", "a3 b3 c3 d3 e3 f3 g3 h3",
            "a4 b4 c4 d4 e4 f4 g4 h4",    "a1 b2 c3 d4 e5 f6 g7 h8", "b1 c2 d3 e4 f5 g6 h7",
            "c1 d2 e3 f4 g5 h6",          "d1 e2 f3 g4 h5",          "e1 f2 g3 h4",
            "a1 b1 c1 a2 b2 c2 a3 b3 c3", "a1 b1 c1 d1 a2 b2 c2 d2"};
  }

  static std::string cell_name(int cell) {
    return {static_cast<char>('a' + cell % kColumns), static_cast<char>('1' + cell / kColumns)};
  }
  static std::string action_name(int action) {
    return action == kPass ? "pass" : cell_name(action);
  }
  static int action_at(int cell) { return cell; }

  std::array<uint64_t, kWords> pack() const {
    return {stones(0), stones(1), static_cast<uint64_t>(mover_)};
  }
  static Othello unpack(const uint64_t* words) {
    return arranged(words[0], words[1], static_cast<int>(words[2] & 1));
  }
  static Othello arranged(Cells black, Cells white, int mover) {
    return mover == 0 ? Othello(black, white, 0) : Othello(white, black, 1);
  }

 private:
  Othello(Cells own, Cells other, int mover) : own_(own), other_(other), mover_(mover) {}

  Cells own_ = 0x0000000810000000;    // e4 and d5
  Cells other_ = 0x0000001008000000;  // d4 and e5
  int mover_ = 0;
};

static_assert(Game<Othello>);

}  // namespace sparring
