// Hex on 7x7, with no swap rule. Player 0 joins the top to the bottom, and player 1 the two sides.
// Each row lies half a cell to the right of the one above. Action i puts a stone on cell i.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "games/hex/bits.hpp"

namespace sparring {

class Hex {
 public:
  static constexpr std::string_view kName = "hex";
  static constexpr std::string_view kSides[] = {"black", "white"};
  static constexpr bool kCounted = false;
  static constexpr int kRows = 7;
  static constexpr int kColumns = kRows;
  static constexpr int kPass = -1;
  static constexpr int kActions = kRows * kColumns;
  static constexpr int kSymmetries = 4;
  static constexpr int kPlanes = 13;
  using Board = hex::Board;
  static constexpr Bits kAll = hex::kAll;
  static constexpr Bits kEdges[2][2] = {{Board::row(0), Board::row(kRows - 1)},
                                        {Board::column(0), Board::column(kColumns - 1)}};

  // Those of `stones` that are in `from`, or are joined to one that is.
  static Bits joined(Bits stones, Bits from) {
    for (Bits found = stones & from;;) {
      const Bits more = found | (hex::neighbours(found) & stones);
      if (more == found) return found;
      found = more;
    }
  }

  Hex() = default;
  bool operator==(const Hex&) const = default;

  int mover() const { return mover_; }
  Bits discs(int player) const { return discs_[player]; }
  Cells stones(int player) const { return Board::cells(discs_[player]); }
  Bits empty() const { return kAll & ~(discs_[0] | discs_[1]); }

  // The empty cells that would complete this player's chain.
  Bits threats(int player) const {
    Bits found = empty();
    for (const Bits edge : kEdges[player])
      found &= edge | hex::neighbours(joined(discs_[player], edge));
    return found;
  }

  ActionList<kActions> legal() const {
    ActionList<kActions> actions;
    // x & (x - 1) clears the lowest set bit.
    for (Cells rest = margin() ? 0 : Board::cells(empty()); rest; rest &= rest - 1) {
      actions.push_back(std::countr_zero(rest));
    }
    return actions;
  }

  Hex after(int action) const {
    Hex next = *this;
    next.discs_[mover_] |= Board::at(action);
    next.mover_ = 1 - mover_;
    return next;
  }

  int margin() const { return has_won(0) - has_won(1); }

  int winning_move() const {
    const Bits wins = threats(mover_);
    return wins && !margin() ? Board::cell_of(std::countr_zero(wins)) : -1;
  }

  // Symmetry bit 1 is a half turn. Bit 2 transposes, which exchanges the players' goals, and so
  // the players too.
  static int map_cell(int symmetry, int cell) {
    return Board::cell_of(std::countr_zero(transform(Board::at(cell), symmetry)));
  }
  static int map_action(int symmetry, int action) { return map_cell(symmetry, action); }
  Hex transformed(int symmetry) const {
    const int swap = symmetry >> 1;
    return {transform(discs_[swap], symmetry), transform(discs_[1 - swap], symmetry),
            mover_ ^ swap};
  }

  // After the stones: the mover's two edges, each side's stones that reach an edge of its own, and
  // each side's ways across, which a network is very slow to work out from the stones.
  std::array<Cells, kPlanes> planes() const {
    const auto goal = [](int player) { return kEdges[player][0] | kEdges[player][1]; };
    const auto anchored = [&](int player) { return joined(discs_[player], goal(player)); };
    const int other = 1 - mover_;
    std::array<Bits, kPlanes> all = {discs_[mover_], discs_[other], goal(mover_), anchored(mover_),
                                     anchored(other)};
    for (int next = 5; const int player : {mover_, other}) {
      const hex::Ways ways(kEdges[player], discs_[player], empty());
      for (const Bits each : ways.within) all[next++] = each;
      all[next++] = ways.held;
    }
    for (Bits& each : all) each = Board::cells(each);
    return all;
  }

  // Each cell with those around it, in the quarter of the board whose images make up the rest.
  static std::vector<std::string> patterns() {
    std::vector<std::string> all;
    for (int cell = 0; cell < kActions; ++cell) {
      const int row = cell / kColumns, column = cell % kColumns;
      if (column < row || column + row >= kColumns) continue;
      std::string& names = all.emplace_back(cell_name(cell));
      for (Cells rest = Board::cells(hex::neighbours(Board::at(cell))); rest; rest &= rest - 1) {
        names.append(" ").append(cell_name(std::countr_zero(rest)));
      }
    }
    return all;
  }

  static std::string cell_name(int cell) { return Board::name(cell); }
  static std::string action_name(int action) { return cell_name(action); }
  static int action_at(int cell) { return cell; }

  static Hex arranged(Cells first, Cells second, int mover) {
    return {Board::bits(first), Board::bits(second), mover};
  }

 private:
  Hex(Bits first, Bits second, int mover) : discs_{first, second}, mover_(mover) {}

  bool has_won(int player) const {
    return joined(discs_[player], kEdges[player][0]) & kEdges[player][1];
  }

  static Bits transform(Bits board, int symmetry) {
    if (symmetry & 1) board = mirror_rows(mirror_columns(board)) >> 9 * (8 - kRows);
    return symmetry & 2 ? transpose(board) : board;
  }

  std::array<Bits, 2> discs_{};
  int mover_ = 0;
};

}  // namespace sparring
