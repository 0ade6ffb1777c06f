// Monte Carlo CFR for two players that samples a board, and goes over many hands on it at once
// (public chance sampling, Johanson et al. 2012). Threads share the table as in sampled.hpp.
#pragma once

#include "games/holdem/lanes.hpp"
#include "games/holdem/solver.hpp"

namespace sparring::holdem {

// For each turn and each row, its actions' regrets and then their weights in the average.
class LaneTable {
 public:
  LaneTable(const Abstraction& abstraction, const LaneTree& tree)
      : numbers(measure(abstraction, tree)) {}

  Lanes* at(const LaneNode* node, size_t row) const {
    const int round = node->betting.round;
    return numbers.data() + firsts_[round] + 2 * (node->slot * rows_[round] + row * node->actions);
  }

 private:
  size_t measure(const Abstraction& abstraction, const LaneTree& tree) {
    size_t size = 0;
    for (int round = 0; round < abstraction.start().rounds; ++round) {
      rows_[round] = abstraction.buckets[round]->rows();
      firsts_[round] = std::exchange(size, size + 2 * rows_[round] * tree.slots[round]);
    }
    return size;
  }

  std::array<size_t, kMostRounds> rows_, firsts_;

 public:
  Zeros<Lanes> numbers;
};

class BoardVisitor : public RangeVisitor {
 public:
  BoardVisitor(const Abstraction& abstraction, const LaneTree& tree, const LaneTable& table)
      : abstraction_(abstraction), tree_(tree), table_(table) {}

  // The players take turns. The average counts board t t^2 times.
  void run(int64_t done, uint64_t seed) {
    random_ = Random(seed), player = done % 2;
    const Betting& start = abstraction_.start();
    const Deal deal = Deal().completed(start, random_);
    const Hands hands(deal.board(2), false, [&] { return random_.uniform() < kHandShare; });
    on = &hands;
    for (int round = 0; round < start.rounds; ++round)
      find_rows(round, abstraction_.buckets[round]->on(deal.board(2, round)));
    // In a long run it takes ever fewer of them, or each would be lost in a float's rounding.
    const int64_t stride = 1 + (done >> 20);
    const float t = (done + 1) * 1e-4f;
    Lanes *reach = spare(), *values = reach + kHands;
    std::fill_n(reach, hands.size(), Lanes{} + 1);
    regret_weight_ = average_weight_ = 0;  // the first time is only for the ranges on the flop
    tabular::sweep(*this, tree_.root, reach, values, values + kHands);
    regret_weight_ = 1, average_weight_ = done / 2 % stride ? 0 : t * t * stride;
    std::fill_n(flops.begin(), hands.size(), Lanes{});
    tabular::sweep(*this, tree_.flop, at_flop.data(), flops.data(), values + kHands);
    tabular::sweep(*this, tree_.root, reach, values, values + kHands);
  }

  // A round that the other player seldom reaches is seldom visited, and then counts for more.
  void settle(const LaneNode* node, const Lanes* reach, Lanes* values, Lanes* spare) {
    if (node->mover != kChance) return settle_end(node, reach, values);
    if (node->betting.round == 1) return settle_line(node, reach, values);
    const Lanes sums = std::accumulate(reach, reach + hands(), Lanes{});
    float chance = 0;
    for (int lane = 0; lane < kLines; ++lane) chance += sums[lane] / (kOften * hands());
    if (chance >= 1) return tabular::sweep(*this, node->children[0], reach, values, spare);
    if (random_.uniform() >= chance) return;
    for (int i = 0; i < hands(); ++i) spare[i] = reach[i] * (1 / chance);
    tabular::sweep(*this, node->children[0], spare, values, spare + hands());
  }

  void split(const LaneNode* node, const Lanes* reach, Lanes* parts) {
    with_actions(node, [&, count = hands()](auto actions) {
      const auto& [rows, places] = rounds_[node->betting.round];
      Tally* const tallies = matched(node, actions);
      for (int i = 0; i < count; ++i) {
        Tally& tally = tallies[places[i]];
        const Lanes own = reach[i];
        tally.sums[0] += own;
        for (int a = 0; a < actions; ++a) parts[a * count + i] = own * tally.strategy[a];
      }
      for (size_t j = 0; j < rows.size() && average_weight_; ++j) {
        Lanes *average = table_.at(node, rows[j]) + actions,
              weight = average_weight_ * tallies[j].sums[0];
        for (int a = 0; a < actions; ++a) average[a] += weight * tallies[j].strategy[a];
      }
    });
  }

  void choose(const LaneNode* node, const Lanes* parts, Lanes* values) {
    with_actions(node, [&, count = hands()](auto actions) {
      const auto& [rows, places] = rounds_[node->betting.round];
      Tally* const tallies = matched(node, actions);
      for (int i = 0; i < count; ++i) {
        Tally& tally = tallies[places[i]];
        Lanes mean = {};
        for (int a = 0; a < actions; ++a) mean += tally.strategy[a] * parts[a * count + i];
        for (int a = 0; a < actions; ++a) tally.sums[a] += parts[a * count + i] - mean;
        values[i] += mean;
      }
      for (size_t j = 0; j < rows.size(); ++j) {
        Lanes* regret = table_.at(node, rows[j]);
        for (int a = 0; a < actions; ++a) regret[a] += regret_weight_ * tallies[j].sums[a];
      }
    });
  }

 private:
  // More boards with fewer hands on each learn faster, down to about this share.
  static constexpr double kHandShare = 0.15;
  static constexpr float kOften = 0.03f;  // a reach from which a round is always visited

  struct Tally {
    Lanes strategy[kMoves], sums[kMoves];
  };
  // The different rows of a round's hands, and which of them each hand has.
  struct Round {
    std::vector<uint32_t> rows;
    std::array<uint16_t, kHands> places;
  };

  void find_rows(int round, const Buckets::OnBoard& buckets) {
    auto& [rows, places] = rounds_[round];
    std::vector<uint64_t> keyed;
    for (const Hand& hand : on->list)
      keyed.push_back(uint64_t{buckets[hand.number]} << 16 | hand.row);
    std::ranges::sort(keyed);
    rows.clear();
    for (const uint64_t each : keyed) {
      if (rows.empty() || rows.back() != each >> 16) rows.push_back(each >> 16);
      places[each & 0xFFFF] = rows.size() - 1;
    }
  }

  Tally* matched(const LaneNode* node, auto actions) {
    Tally* tally = tallies_.data();
    for (const uint32_t row : rounds_[node->betting.round].rows) {
      const Lanes* regret = table_.at(node, row);
      tabular::match_regrets(actions, [&](int a) { return regret[a]; }, tally->strategy);
      std::fill_n(tally++->sums, int{actions}, Lanes{});
    }
    return tallies_.data();
  }

  const Abstraction& abstraction_;
  const LaneTree& tree_;
  const LaneTable& table_;
  Random random_{0};
  float regret_weight_ = 0, average_weight_ = 0;
  std::array<Round, kMostRounds> rounds_;
  std::array<Tally, kHands> tallies_;
};

class BoardSolver : public LaneSolver {
 public:
  BoardSolver(const Abstraction& abstraction, int threads)
      : LaneSolver(abstraction, threads), table_(abstraction, tree) {
    while (std::ssize(visitors_) < threads) visitors_.emplace_back(abstraction, tree, table_);
  }

  std::span<float> numbers() override { return floats_of(table_.numbers); }

  void run(int64_t done, int64_t count, uint64_t seed) override {
    in_parallel(count, [&](int thread, int64_t i) {
      visitors_[thread].run(done + i, Random(seed + i).bits());
    });
  }

 private:
  Averages averages(const LaneNode* node) const override {
    return {table_.at(node, 0) + node->actions, size_t(2 * node->actions), 1};
  }

  LaneTable table_;
  std::deque<BoardVisitor> visitors_;
};

}  // namespace sparring::holdem
