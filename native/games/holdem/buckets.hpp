// The card abstraction: the row of a strategy's table that each hand has on each board. It depends
// on no earlier round's row, so the abstract player has imperfect recall.
#pragma once

#include <climits>
#include <optional>
#include <span>

#include "games/holdem/features.hpp"

namespace sparring::holdem {

// Finds the nearest of some centres, which are in the order of their sums. Two features are at
// least as far apart as their sums, so the search goes outwards from there, and stops early.
class Centres {
 public:
  explicit Centres(std::span<const int16_t> numbers)
      : count(static_cast<int>(numbers.size() / kFeatures)),
        blocks_((count + kBlock - 1) / kBlock) {
    for (int i = 0; i < std::ssize(blocks_) * kBlock; ++i) {
      const auto centre = numbers.subspan(std::min(i, count - 1) * kFeatures, kFeatures);
      for (int f = 0; f < kFeatures; ++f) blocks_[i / kBlock][f][i % kBlock] = centre[f];
      if (i % kBlock == 0) lowest_.push_back(std::accumulate(centre.begin(), centre.end(), 0));
    }
  }

  // Its number, and the distance.
  std::pair<int, int> nearest(Feature point) const {
    const int sum = sum_of(point), blocks = static_cast<int>(blocks_.size());
    const int home = std::max<int>(0, std::ranges::upper_bound(lowest_, sum) - lowest_.begin() - 1);
    Block spread;
    for (int f = 0; f < kFeatures; ++f) spread[f] = Feature{} + point[f];
    Feature best = Feature{} + SHRT_MAX, owners = {};
    int least = SHRT_MAX;
    const auto visit = [&](int block) {
      Feature distances = {};
      for (int f = 0; f < kFeatures; ++f) {
        const Feature gap = blocks_[block][f] - spread[f];
        distances += gap < 0 ? -gap : gap;
      }
      owners = distances < best ? Feature{} + static_cast<int16_t>(block) : owners;
      best = distances < best ? distances : best;
      least = least_of(best);
    };
    visit(home);
    for (int above = home + 1, below = home - 1; above < blocks || below >= 0;) {
      if (above < blocks) lowest_[above] - sum < least ? visit(above++) : void(above = blocks);
      if (below >= 0) sum - lowest_[below + 1] < least ? visit(below--) : void(below = -1);
    }
    int lane = 0;
    while (best[lane] != least) ++lane;
    return {std::min(count - 1, owners[lane] * kBlock + lane), least};
  }

  int count;

 private:
  static constexpr int kBlock = kFeatures;
  using Block = std::array<Feature, kFeatures>;  // each feature of 16 centres

  // Each step folds the lanes in half.
  static int least_of(Feature x) {
    const auto lower = [](Feature a, Feature b) { return a < b ? a : b; };
    x = lower(x,
              __builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6, 7));
    x = lower(x,
              __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11));
    x = lower(x,
              __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13));
    return std::min(x[0], x[1]);
  }

  std::vector<Block> blocks_;
  std::vector<int> lowest_;  // each block's first sum
};

// Of one round. With no centres it is lossless, and only suits that differ in name are merged.
// Thread-safe.
class Buckets {
 public:
  struct OnBoard {
    uint32_t operator[](int hand) const { return first + numbers[images[hand]]; }

    uint32_t first;
    const uint16_t *numbers, *images;
  };

  Buckets(int rounds, int round, bool means_only, std::span<const int16_t> centres)
      : boards(Boards::of(round)),
        rounds_(rounds),
        round_(round),
        means_only_(means_only),
        centres_(centres),
        rows_(centres_.count),
        table_(boards.size(), kHands) {
    for (int board = 0; is_lossless() && board < boards.size(); ++board) {
      firsts_.push_back(rows_);
      rows_ += distinct_hands(boards.canonical[board]);
    }
  }

  bool is_lossless() const { return !centres_.count; }
  uint32_t rows() const { return rows_; }

  OnBoard on(Cards board) const {
    const auto [number, images] = boards.find(board);
    return {is_lossless() ? firsts_[number] : 0, numbers(number), images};
  }

  // For each hand on a canonical board.
  const uint16_t* numbers(int board) const {
    if (whole_) return whole_ + size_t{kHands} * board;
    return table_.row(board, [&](uint16_t* out) { fill(boards.canonical[board], out); });
  }
  const uint16_t* table() const { return whole_ ? whole_ : table_.data(); }
  // From now on it reads this table of all the boards, which the caller keeps.
  void use(const uint16_t* whole) { whole_ = whole; }

  Hands hands(Cards board, bool merged) const {
    Hands all(board, merged);
    const OnBoard rows = on(board);
    for (Hand& hand : all.list) hand.row = rows[hand.number];
    return all;
  }

  const Boards& boards;

 private:
  // By Burnside's lemma: the mean number of hands that a symmetry of the board leaves alone.
  static int distinct_hands(Cards board) {
    const Pairs& pairs = Pairs::all();
    int symmetries = 0, fixed = 0;
    for (int r = 0; r < kRenamings; ++r) {
      if (pairs.renamed(board, r) != board) continue;
      ++symmetries;
      for (int hand = 0; hand < kHands; ++hand)
        fixed += !(pairs.cards[hand] & board) && pairs.images[r][hand] == hand;
    }
    return fixed / symmetries;
  }

  void fill(Cards board, uint16_t* out) const {
    const Hands distinct(board, true);
    if (is_lossless()) return void(std::ranges::copy(distinct.place, out));
    HandFeatures features;
    find_features(rounds_, round_, means_only_, board, features);
    std::array<uint16_t, kHands> found;
    for (const Hand& hand : distinct.list) {
      const auto bits = [&](int i) {
        return std::bit_cast<std::array<uint64_t, 4>>(features[distinct.list[i].number]);
      };
      const bool repeats = hand.row && bits(hand.row) == bits(hand.row - 1);
      found[hand.row] =
          repeats ? found[hand.row - 1] : centres_.nearest(features[hand.number]).first;
    }
    for (int hand = 0; hand < kHands; ++hand) out[hand] = found[distinct.place[hand]];
  }

  int rounds_, round_;
  bool means_only_;
  Centres centres_;
  uint32_t rows_;
  std::vector<uint32_t> firsts_;  // each board's first row, if it is lossless
  LazyRows<uint16_t> table_;
  const uint16_t* whole_ = nullptr;
};

}  // namespace sparring::holdem
