// Endgame tables: a byte for each position with few pieces.
#pragma once

#include <stdexcept>

#include "games/checkers/rules.hpp"
#include "games/checkers/slices.hpp"

namespace sparring {
namespace checkers {

// For the mover. The distance is in plies, to the next capture or man's move or to the end, with
// the winner hurrying and the loser holding out. It is what the draw by lack of progress counts.
struct Entry {
  static constexpr int kFarthest = 126;
  uint8_t byte = 0;  // a draw

  static Entry of(int result, int distance) {
    return {static_cast<uint8_t>(result ? 1 + 2 * distance + (result > 0) : 0)};
  }
  int result() const { return byte == 0 ? 0 : byte % 2 ? -1 : 1; }
  int distance() const { return byte ? (byte - 1) / 2 : 0; }
};

}  // namespace checkers

// It reads memory that its owner keeps. Thread-safe, once the slices are added.
template <>
class Tables<checkers::Checkers> {
 public:
  using G = checkers::Checkers;
  using Entry = checkers::Entry;
  using Slice = checkers::Slice;

  static constexpr int kMostPieces = checkers::kMostTablePieces;

  // From the mover's men and kings, and the other side's.
  static Slice slice(const std::array<int, 4>& counts) {
    if (std::ranges::min(counts) < 0 ||
        counts[0] + counts[1] + counts[2] + counts[3] > kMostPieces) {
      throw std::invalid_argument("no such slice");
    }
    return {counts[0], counts[1], counts[2], counts[3]};
  }

  void add(const Slice& slice, const Entry* entries) { slices_[number(slice)] = entries; }

  std::optional<Entry> entry(const G& position) const {
    const checkers::Board& board = position.pieces();
    if (std::popcount(~board.empty()) > checkers::kMostTablePieces) return std::nullopt;
    if (board.own == 0) return Entry::of(-1, 0);
    if (position.mid_turn()) return after_the_hops(position);
    const Slice slice = Slice::of(board);
    const Entry* entries = slices_[number(slice)];
    return entries ? std::optional(entries[slice.index(board)]) : std::nullopt;
  }

  std::optional<int> score(const G& position) const {
    const std::optional<Entry> found = entry(position);
    if (!found) return std::nullopt;
    const int quiet = position.reversible_plies();
    if (quiet + found->distance() > G::kQuietPlies) return 0;
    // A move that has just captured, or moved a man, has made all the progress that one can.
    const int delay = quiet ? 1 + found->distance() : 0;
    return seen_by(position.mover(), found->result() * (kTableWin - delay));
  }

 private:
  static constexpr int kBase = checkers::kMostTablePieces + 1;

  static int number(const Slice& slice) {
    return ((slice.men * kBase + slice.kings) * kBase + slice.other_men) * kBase +
           slice.other_kings;
  }

  std::optional<Entry> after_the_hops(const G& position) const {
    int best = -1;
    for (const int action : position.legal()) {
      const G next = position.after(action);
      const std::optional<Entry> found = entry(next);
      if (!found) return std::nullopt;
      best = std::max(best, next.mid_turn() ? found->result() : -found->result());
    }
    return Entry::of(best, 1);
  }

  std::array<const Entry*, kBase * kBase * kBase * kBase> slices_ = {};
};

}  // namespace sparring
