// Exact Connect Four: null-window searches over the moves that do not lose at once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "games/connect4/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring {

// Throughout, `own` is to move and a score is own's. test(alpha) returns a bound on the score: an
// upper one if it is alpha or less, and otherwise a lower one. Not thread-safe.
template <>
class Solver<Connect4> {
 public:
  static constexpr int kMaxEmpties = kCells<Connect4>;
  static constexpr int kQuickEmpties = 26;
  static constexpr int kAloneEmpties = 24;
  static constexpr double kGrowth = 1.5;

  explicit Solver(void (*poll)() = nullptr) : poll_(poll) {}

  Solution solve(const Connect4& position) {
    const auto actions = position.legal();
    if (actions.empty()) return {-1, seen_by(position.mover(), position.margin())};
    const Bits own = position.discs(position.mover()), taken = position.taken();
    if (const int win = position.winning_move(); win >= 0) {
      return {win, Connect4::win_with(std::popcount(own) + 1)};
    }

    // A test far from zero is quick, since it need not look many moves ahead.
    int low = -kMaxScore, high = kMaxScore;
    while (low < high) {
      const int middle = low + (high - low) / 2;
      const int alpha = middle <= 0 ? std::min(middle, low / 2) : std::max(middle, high / 2);
      const int bound = test(own, taken, alpha);
      (bound > alpha ? low : high) = bound;
    }
    Moves moves;
    const int count = order(own, taken, Connect4::safe_moves(own, taken), moves);
    for (int i = 0; i < count; ++i) {
      if (i + 1 == count || -test(own ^ taken, taken | moves[i].cell, -low) >= low) {
        return {std::countr_zero(moves[i].cell) % 8, low};
      }
    }
    const Bits blocks = position.threats(1 - position.mover()) & position.playable();
    return {blocks ? std::countr_zero(blocks) % 8 : actions[0], low};  // lost, whatever it does
  }

  int bound(const Connect4& position, int alpha) {
    // Against the clock it must soon hear the poll, which it cannot while a large table grows.
    max_table_ = 1 << 17, poll_empties_ = 16;
    if (position.legal().empty() || position.winning_move() >= 0) return solve(position).margin;
    return test(position.discs(position.mover()), position.taken(), alpha);
  }

 private:
  static constexpr int kMaxScore = Connect4::win_with(4);
  static constexpr size_t kMinTable = 1 << 11;

  struct Move {
    Bits cell;
    int promise;
  };
  using Moves = std::array<Move, Connect4::kColumns>;

  // Own cannot win on the spot.
  int test(Bits own, Bits taken, int alpha) {
    const Bits other = own ^ taken, safe = Connect4::safe_moves(own, taken);
    const int mine = std::popcount(own), theirs = std::popcount(other);
    const int empties = kCells<Connect4> - mine - theirs;
    if (empties == 0) return 0;
    if (!safe) return -Connect4::win_with(theirs + 1);
    if (empties <= 2) return 0;
    // Neither side wins with its next stone.
    if (const int most = std::max(0, Connect4::win_with(mine + 2)); most <= alpha) return most;
    if (const int least = -std::max(0, Connect4::win_with(theirs + 2)); least > alpha) return least;
    if (poll_ && empties == poll_empties_) poll_();

    if (const int bound = known(own, taken, alpha); bound != kUnknown) return bound;
    Moves moves;
    const int count = order(own, taken, safe, moves);
    for (int i = 0; i < count; ++i) {
      const int bound = known(other, taken | moves[i].cell, -alpha - 1);
      if (bound != kUnknown && -bound > alpha) return -bound;
    }
    int best = -kMaxScore;
    for (int i = 0; i < count && best <= alpha; ++i) {
      best = std::max(best, -test(other, taken | moves[i].cell, -alpha - 1));
    }
    const uint64_t name = key(own, taken);
    table_[slot(name)] = name << 8 | (best > alpha) << 7 | (best + kMaxScore);
    if (++stored_ > table_.size() / 2 && table_.size() < max_table_) grow();
    return best;
  }

  // The table follows the work done, since clearing a full one takes longer than most solutions.
  void grow() {
    for (const uint64_t entry : std::exchange(table_, std::vector<uint64_t>(4 * table_.size()))) {
      if (entry) table_[slot(entry >> 8)] = entry;
    }
  }

  // Those that leave the most threats come first, and among equals those near the middle.
  int order(Bits own, Bits taken, Bits cells, Moves& moves) const {
    int count = 0;
    for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
      const Bits cell = cells & Connect4::Board::column(column);
      if (!cell) continue;
      __builtin_prefetch(&table_[slot(key(own ^ taken, taken | cell))]);
      const Move move = {cell, std::popcount(Connect4::threats(own | cell, taken | cell))};
      int place = count++;
      for (; place && moves[place - 1].promise < move.promise; --place) {
        moves[place] = moves[place - 1];
      }
      moves[place] = move;
    }
    return count;
  }

  // An entry is a key, a bit that says whether its bound is a lower one, and seven for the bound.
  static constexpr int kUnknown = 2 * kMaxScore;
  int known(Bits own, Bits taken, int alpha) const {
    const uint64_t name = key(own, taken), entry = table_[slot(name)];
    const int bound = static_cast<int>(entry & 0x7F) - kMaxScore;
    return entry >> 8 == name && (bound > alpha) == (entry >> 7 & 1) ? bound : kUnknown;
  }

  // In 56 bits: the highest in each column marks its top, and those below it tell whose each is.
  static uint64_t key(Bits own, Bits taken) { return own | Connect4::tops(taken); }
  size_t slot(uint64_t key) const {
    return ((key ^ key >> 29) * 0x9E3779B97F4A7C15 >> 40) & (table_.size() - 1);
  }

  void (*poll_)();
  int poll_empties_ = 24;
  size_t max_table_ = 1 << 23;  // 67 MB
  std::vector<uint64_t> table_ = std::vector<uint64_t>(kMinTable);
  size_t stored_ = 0;
};

}  // namespace sparring
