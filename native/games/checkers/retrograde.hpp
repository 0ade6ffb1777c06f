// Fills a slice of the endgame tables, and the one with the sides exchanged, by retrograde
// analysis.
#pragma once

#include <atomic>
#include <map>
#include <stdexcept>
#include <tuple>

#include "engine/thread_pool.hpp"
#include "games/checkers/tables.hpp"

namespace sparring::checkers {

// The positions with one arrangement of the men, for either side to move. Only kings' steps stay
// among them, and every other move leads to a position that must be in the tables already.
class Retrograde {
 public:
  Retrograde(const Tables<Checkers>& tables, const Slice& slice, std::array<Entry*, 2> entries)
      : tables_(tables), slices_{slice, slice.turned()}, entries_(entries) {}

  // False if a distance does not fit its byte.
  bool solve(const Board& men) {
    const bool is_own_twin = slices_[0] == slices_[1] && men == men.turned();
    for (auto& each : decided_) each.clear();
    for (int side = 0; side < (is_own_twin ? 1 : 2); ++side) begin(side, side ? men.turned() : men);
    for (int distance = 0; distance < Entry::kFarthest; ++distance) {
      for (const auto& [board, side] : decided_[distance]) {
        take_back(board, side, is_own_twin ? 0 : 1 - side, distance);
      }
    }
    return decided_.back().empty();
  }

 private:
  static constexpr uint8_t kCannotLose = 128;

  // Settles what the moves that leave these positions settle, and counts the other moves.
  void begin(int side, const Board& men) {
    const Slice& slice = slices_[side];
    open_[side].clear();
    slice.each_placing_of_kings(men, [&](const Board& board) {
      if (open_[side].empty()) block_[side] = entries_[side] + slice.index(board);
      const Checkers position(board);
      const auto actions = position.legal();
      int best = -1, steps = 0;
      for (int i = 0; i < actions.size() && best < 1; ++i) {
        if ((Checkers::origin(actions[i]) & board.kings) && !position.taken(actions[i])) {
          ++steps;
          continue;
        }
        const Checkers next = position.after(actions[i]);
        const int result = tables_.entry(next)->result();
        best = std::max(best, next.mid_turn() ? result : -result);
      }
      Entry& entry = block_[side][open_[side].size()] = {};
      const bool is_settled = best > 0 || steps == 0;
      open_[side].push_back(is_settled ? 0 : steps + (best == 0 ? kCannotLose : 0));
      if (is_settled && best) decide(entry, board, side, best, !actions.empty());
    });
  }

  // Visits each position from which a king's step led to this decided one.
  void take_back(const Board& board, int side, int earlier_side, int distance) {
    const bool is_lost = block_[side][slices_[side].index_of_kings(board)].result() < 0;
    const Board moved = board.turned();
    for (int direction = 0; direction < kDirections; ++direction) {
      each_square(moved.steppers(direction) & moved.kings, [&](int square) {
        const Squares to = Squares{1} << square, both = to | step(to, direction);
        const Board before{moved.own ^ both, moved.other, moved.kings ^ both};
        const size_t index = slices_[earlier_side].index_of_kings(before);
        uint8_t& open = open_[earlier_side][index];
        if (open == 0) return;  // it is settled, as it is if it had to capture instead
        open = is_lost ? 0 : open - 1;
        if (open) return;
        decide(block_[earlier_side][index], before, earlier_side, is_lost ? 1 : -1, distance + 1);
      });
    }
  }

  void decide(Entry& entry, const Board& board, int side, int result, int distance) {
    entry = Entry::of(result, distance);
    if (board.other & board.kings) decided_[distance].emplace_back(board, side);
  }

  const Tables<Checkers>& tables_;
  std::array<Slice, 2> slices_;
  std::array<Entry*, 2> entries_, block_ = {};
  std::array<std::vector<uint8_t>, 2> open_;  // each position's steps that are not known to lose
  std::array<std::vector<std::pair<Board, int>>, Entry::kFarthest + 1> decided_;  // by distance
};

// `tables` has all the slices with fewer pieces or with as many and fewer men. Men only
// go forwards, so arrangements are solved from the most advanced, and equal ones at the same time.
inline void solve_slice(Tables<Checkers> tables, const Slice& slice, std::array<Entry*, 2> entries,
                        int threads, void (*poll)()) {
  tables.add(slice, entries[0]);
  tables.add(slice.turned(), entries[1]);
  engine::ThreadPool team(threads);
  std::map<int, std::vector<Board>, std::greater<>> by_advance;
  slice.each_arrangement_of_men([&](const Board& men) {
    const Board twin = men.turned();
    if (slice == slice.turned() && std::tie(twin.own, twin.other) < std::tie(men.own, men.other))
      return;
    int advance = 0;
    for (const Squares own : {men.own, twin.own})
      each_square(own, [&](int at) { advance += at / 4; });
    by_advance[advance].push_back(men);
  });
  for (const auto& level : by_advance) {
    const std::vector<Board>& equal = level.second;
    std::atomic<size_t> next = 0;
    std::atomic<bool> fits = true;
    const auto work = [&](int /*thread*/) {
      Retrograde retrograde(tables, slice, entries);
      for (size_t i; (i = next++) < equal.size();) {
        if (!retrograde.solve(equal[i])) fits = false;
      }
    };
    team.run(work, [](int) {});
    if (!fits) throw std::overflow_error("a win is too long for the tables' format");
    poll();
  }
}

}  // namespace sparring::checkers
