// Discounted CFR over every flop and every hand, for flop hold'em.
#pragma once

#include "games/holdem/lanes.hpp"
#include "games/holdem/solver.hpp"

namespace sparring::holdem {

// A round's numbers, [slots, rows].
struct Sheet {
  Lanes* at(const LaneNode* node) const { return numbers + node->slot * rows; }

  Lanes* numbers;
  size_t rows;
};

// A player's regrets are updated on its own pass, and its average on the other's. Where boards
// share rows, the changes are gathered in `pending`, and take effect when the pass is over.
class CfrVisitor : public RangeVisitor {
 public:
  using RangeVisitor::sweep_flop, RangeVisitor::sweep_preflop;

  void settle(const LaneNode* node, const Lanes* reach, Lanes* values, Lanes*) {
    node->mover == kChance ? settle_line(node, reach, values) : settle_end(node, reach, values);
  }

  void split(const LaneNode* node, const Lanes* reach, Lanes* parts) const {
    Lanes* const average = averages.at(node);
    each_hand(node, [=, discounts = discounts, hands = hands()](
                        auto actions, int i, const Lanes* strategy, auto change) {
      for (int a = 0; a < actions; ++a) {
        const Lanes played = parts[a * hands + i] = reach[i] * strategy[a];
        change(average, a, played, [&](Lanes before) { return discounts.average(before, played); });
      }
    });
  }

  void choose(const LaneNode* node, const Lanes* parts, Lanes* values) const {
    Lanes* const regret = regrets.at(node);
    each_hand(node, [=, discounts = discounts, hands = hands()](
                        auto actions, int i, const Lanes* strategy, auto change) {
      Lanes mean = {};
      for (int a = 0; a < actions; ++a) mean += strategy[a] * parts[a * hands + i];
      values[i] += mean;
      for (int a = 0; a < actions; ++a) {
        const Lanes gain = parts[a * hands + i] - mean;
        change(regret, a, gain, [&](Lanes before) { return discounts.regret(before, gain); });
      }
    });
  }

  Sheet regrets, averages;
  Lanes* pending = nullptr;
  float copies = 1;  // of the board
  tabular::Discounts<float> discounts{{}, 0};

 private:
  template <class Work>
  void each_hand(const LaneNode* node, Work work) const {
    const Lanes* const regret = regrets.at(node);
    const size_t rows = regrets.rows;
    const Hand* const list = on->list.data();
    const auto go = [&](auto actions, auto change) {
      for (int i = 0, count = hands(); i < count; ++i) {
        const size_t row = list[i].row;
        Lanes strategy[kMoves];
        tabular::match_regrets(actions, [&](int a) { return regret[a * rows + row]; }, strategy);
        work(actions, i, strategy, [&](Lanes* sheet, int a, Lanes step, auto updated) {
          change(sheet, i, a * rows + row, step, updated);
        });
      }
    };
    with_actions(node, [&](auto actions) {
      if (pending) {
        go(actions,
           [&, steps = pending + node->slot * rows](Lanes*, int i, size_t at, Lanes step, auto) {
             steps[at] += step * (copies * on->copies_of(i));
           });
      } else {
        go(actions, [](Lanes* sheet, int, size_t at, Lanes, auto updated) {
          sheet[at] = updated(sheet[at]);
        });
      }
    });
  }
};

class FullWidthSolver : public LaneSolver {
 public:
  FullWidthSolver(const Abstraction& abstraction, int threads, const tabular::Powers& powers)
      : LaneSolver(abstraction, threads),
        powers_(powers),
        flops_(*abstraction.buckets[1]),
        numbers_(2 * (size(0) + size(1))),
        visitors_(threads),
        pending_(!flops_.is_lossless() * size(1) * threads) {
    if (abstraction.start().rounds != 2) throw std::invalid_argument("that takes flop hold'em");
    for (const Cards board : flops_.boards.canonical) hands_.push_back(flops_.hands(board, true));
  }

  std::span<float> numbers() override { return floats_of(numbers_); }

  void run(int64_t done, int64_t count, uint64_t) override {
    for (int64_t i = 0; i < 2 * count; ++i)
      pass(i % 2, {powers_, static_cast<double>(done + i / 2)});
  }

 private:
  Averages averages(const LaneNode* node) const override {
    const Sheet own = sheet(node->betting.round, true);
    return {own.at(node), 1, own.rows};
  }

  size_t size(int round) const {
    return size_t{abstraction.buckets[round]->rows()} * tree.slots[round];
  }
  Sheet sheet(int round, bool is_average) const {
    return {numbers_.data() + round * 2 * size(0) + is_average * size(round),
            abstraction.buckets[round]->rows()};
  }

  // The betting before the flop is gone over twice: for the ranges that reach the flop, with the
  // changes thrown away, and then with what the flops are worth.
  void pass(int player, const tabular::Discounts<float>& discounts) {
    std::vector<Lanes> unused(size(0));
    CfrVisitor& first = visitors_[0];
    const auto ready = [&](CfrVisitor& visitor, int round, Lanes* pending) {
      visitor.player = player, visitor.discounts = discounts, visitor.pending = pending;
      visitor.regrets = sheet(round, false), visitor.averages = sheet(round, true);
    };
    ready(first, 0, unused.data());
    CfrVisitor::sweep_preflop(first, tree);
    for (size_t i = 0; i < visitors_.size(); ++i) {
      ready(visitors_[i], 1, pending_.size() ? pending_.data() + i * size(1) : nullptr);
      visitors_[i].at_flop = first.at_flop, visitors_[i].flops = {};
    }
    in_parallel(hands_.size(), [&](int thread, int64_t board) {
      CfrVisitor& visitor = visitors_[thread];
      CfrVisitor::sweep_flop(visitor, tree, hands_[board],
                             visitor.copies = flops_.boards.copies[board]);
    });
    if (pending_.size()) apply_pending(player, discounts);
    for (size_t i = 1; i < visitors_.size(); ++i) {
      for (int hand = 0; hand < kStartingHands; ++hand)
        first.flops[hand] += visitors_[i].flops[hand];
    }
    ready(first, 0, nullptr);
    CfrVisitor::sweep_preflop(first, tree);
  }

  void apply_pending(int player, const tabular::Discounts<float>& discounts) {
    in_parallel(tree.decisions[1].size(), [&](int, int64_t number) {
      const LaneNode* node = tree.decisions[1][number];
      const Sheet own = sheet(1, node->mover != player);
      for (size_t at = node->slot * own.rows; at < (node->slot + node->actions) * own.rows; ++at) {
        Lanes step = {}, &sum = own.numbers[at];
        for (const CfrVisitor& visitor : visitors_)
          step += std::exchange(visitor.pending[at], Lanes{});
        sum = node->mover == player ? discounts.regret(sum, step) : discounts.average(sum, step);
      }
    });
  }

  tabular::Powers powers_;
  const Buckets& flops_;
  Zeros<Lanes> numbers_;
  std::vector<CfrVisitor> visitors_;  // one for each thread
  Zeros<Lanes> pending_;
  std::vector<Hands> hands_;
};

}  // namespace sparring::holdem
