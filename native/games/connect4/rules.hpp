// Connect Four. Action i drops a stone into column i.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "games/grid.hpp"

namespace sparring {

// The board starts in the second byte. The first is the row above it, and the eighth column stays
// empty so that no line wraps round.
class Connect4 {
 public:
  static constexpr std::string_view kName = "connect4";
  static constexpr std::string_view kSides[] = {"red", "yellow"};
  static constexpr bool kCounted = false;
  static constexpr int kRows = 6;
  static constexpr int kColumns = 7;
  static constexpr int kPass = -1;
  static constexpr int kActions = kColumns;
  static constexpr int kSymmetries = 2;
  static constexpr int kPlanes = 17;
  using Board = Grid<kRows, kColumns, 8>;
  static constexpr Bits kAll = Board::all();

  // The empty cells where one more stone would give these four in a line.
  static Bits threats(Bits stones, Bits taken) {
    Bits found = 0;
    for (const int step : kSteps) {
      const Bits two_before = stones << step & stones << 2 * step;
      const Bits two_after = stones >> step & stones >> 2 * step;
      found |= two_before & (stones << 3 * step | stones >> step);
      found |= two_after & (stones >> 3 * step | stones << step);
    }
    return found & kAll & ~taken;
  }

  // The cell on top of each column, which for a full one is off the board.
  static Bits tops(Bits taken) { return (taken >> 8 | Board::row(kRows - 1)) & ~taken; }

  // The cells on top of the columns that stop the other side's four, if it threatens one, and do
  // not open the way to another.
  static Bits safe_moves(Bits own, Bits taken) {
    const Bits danger = threats(own ^ taken, taken);
    const Bits playable = tops(taken) & kAll, forced = playable & danger;
    if (forced & (forced - 1)) return 0;  // more than one
    return (forced ? forced : playable) & ~(danger << 8);
  }

  // As the board fills, the first player gets the odd rows and the second the even ones.
  static constexpr Bits rows_of(int player) {
    constexpr Bits kOdd = Board::row(5) | Board::row(3) | Board::row(1);
    return player ? kAll & ~kOdd : kOdd;
  }

  // What a win is worth to the player who ends up with this many stones: the sooner, the more.
  static constexpr int win_with(int stones) { return kRows * kColumns / 2 + 1 - stones; }

  Connect4() = default;
  bool operator==(const Connect4&) const = default;

  int mover() const { return mover_; }
  Bits discs(int player) const { return player == mover_ ? own_ : other_; }
  Cells stones(int player) const { return Board::cells(discs(player)); }
  Bits taken() const { return own_ | other_; }
  Bits threats(int player) const { return threats(discs(player), taken()); }
  Bits playable() const { return tops(taken()) & kAll; }

  ActionList<kActions> legal() const {
    ActionList<kActions> actions;
    if (has_four(own_) || has_four(other_)) return actions;
    for (int column = 0; column < kColumns; ++column) {
      if (!(taken() & Board::at(column))) actions.push_back(column);
    }
    return actions;
  }

  Connect4 after(int action) const {
    return {other_, own_ | (playable() & Board::column(action)), 1 - mover_};
  }

  int margin() const {
    for (const int player : {0, 1}) {
      if (has_four(discs(player))) return seen_by(player, win_with(std::popcount(discs(player))));
    }
    return 0;
  }

  int winning_move() const {
    const Bits wins = threats(mover_) & playable();
    return wins && !margin() ? first_column(wins) : -1;
  }

  int winning_depth() const { return 2; }

  static int map_action(int symmetry, int action) {
    return symmetry ? kColumns - 1 - action : action;
  }
  static int map_cell(int symmetry, int cell) {
    return cell - cell % kColumns + map_action(symmetry, cell % kColumns);
  }
  Connect4 transformed(int symmetry) const {
    if (!symmetry) return *this;
    return {mirror_columns(own_) >> 1, mirror_columns(other_) >> 1, mover_};
  }

  // After the stones: each side's threats, the cells that can be played, those that do not lose at
  // once, and the mover's rows. Then for each side come five planes that bear on who will win when
  // the board fills up, which a network is very slow to work out from the stones.
  std::array<Cells, kPlanes> planes() const {
    const Bits mine = threats(mover_), theirs = threats(1 - mover_), empty = kAll & ~taken();
    std::array<Bits, kPlanes> all = {
        own_, other_, mine, theirs, playable(), safe_moves(own_, taken()), rows_of(mover_)};
    // A game ends before it passes a cell where both sides win, or two of one side's in a column.
    Bits beyond = ((mine & theirs) | (mine & mine >> 8) | (theirs & theirs >> 8)) >> 8;
    for (const int rows : {1, 2, 4}) beyond |= beyond >> 8 * rows;
    for (int next = 7; const int player : {mover_, 1 - mover_}) {
      const Bits stones = discs(player), rows = rows_of(player), open = empty & ~beyond;
      const Bits threatened = player == mover_ ? mine : theirs;
      all[next++] = threatened & rows;
      for (const Bits wanted : {kAll, rows}) {
        all[next++] = in_fours(stones | (open & wanted)) & empty;
        all[next++] = threatening(stones, empty & ~threatened & wanted) & empty;
      }
    }
    for (Bits& each : all) each = Board::cells(each);
    return all;
  }

  // With their mirror images: the rows, the columns, and the diagonals of four or more.
  static std::vector<std::string> patterns() {
    return {"a1 b1 c1 d1 e1 f1 g1", "a2 b2 c2 d2 e2 f2 g2", "a3 b3 c3 d3 e3 f3 g3",
            "a4 b4 c4 d4 e4 f4 g4", "a5 b5 c5 d5 e5 f5 g5", "a6 b6 c6 d6 e6 f6 g6",
            "a1 a2 a3 a4 a5 a6",    "b1 b2 b3 b4 b5 b6",    "c1 c2 c3 c4 c5 c6",
            "d1 d2 d3 d4 d5 d6",    "a3 b4 c5 d6",          "a2 b3 c4 d5 e6",
            "a1 b2 c3 d4 e5 f6",    "b1 c2 d3 e4 f5 g6",    "c1 d2 e3 f4 g5",
            "d1 e2 f3 g4"};
  }

  // Rows are numbered from the bottom.
  static std::string cell_name(int cell) {
    return Board::name((kRows - 1 - cell / kColumns) * kColumns + cell % kColumns);
  }
  static std::string action_name(int action) { return {static_cast<char>('1' + action)}; }
  static int action_at(int cell) { return cell % kColumns; }

  static Connect4 arranged(Cells first, Cells second, int mover) {
    const Bits discs[] = {Board::bits(first), Board::bits(second)};
    return {discs[mover], discs[1 - mover], mover};
  }

 private:
  static constexpr std::array kSteps = {1, 7, 8, 9};

  Connect4(Bits own, Bits other, int mover) : own_(own), other_(other), mover_(mover) {}

  static int first_column(Bits cells) {
    int column = 0;
    while (!(cells & Board::column(column))) ++column;
    return column;
  }

  // Where lines of four begin: two pairs, two steps apart.
  static Bits first_of_four(Bits cells, int step) {
    const Bits pairs = cells & cells >> step;
    return pairs & pairs >> 2 * step;
  }

  static bool has_four(Bits stones) {
    Bits fours = 0;
    for (const int step : kSteps) fours |= first_of_four(stones, step);
    return fours;
  }

  // Those of these cells that are among four of them in a line.
  static Bits in_fours(Bits cells) {
    Bits found = 0;
    for (const int step : kSteps) {
      const Bits first = first_of_four(cells, step), two = first | first << step;
      found |= two | two << 2 * step;
    }
    return found;
  }

  // Where a stone would make a threat on one of `targets`: the line's other three cells are two
  // stones and a target.
  static Bits threatening(Bits stones, Bits targets) {
    Bits found = 0;
    for (const int step : kSteps) {
      const auto seen = [&](Bits cells, int n) {
        return n < 0 ? cells << -n * step : cells >> n * step;
      };
      const auto line = [&](int a, int b, int c) {
        const Bits x = seen(stones, a), y = seen(stones, b), z = seen(stones, c);
        return (x & y & seen(targets, c)) | (x & z & seen(targets, b)) | (y & z & seen(targets, a));
      };
      found |= line(-3, -2, -1) | line(-2, -1, 1) | line(-1, 1, 2) | line(1, 2, 3);
    }
    return found;
  }

  Bits own_ = 0;
  Bits other_ = 0;
  int mover_ = 0;
};

}  // namespace sparring
