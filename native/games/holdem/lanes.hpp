// The heads-up tree for passes over all hands at once. The seven ways to reach the flop are
// followed by the same betting, so each is a lane of a vector, and they are all worked on together.
#pragma once

#include <deque>

#include "games/game.hpp"
#include "games/holdem/memory.hpp"
#include "games/holdem/ranges.hpp"
#include "games/holdem/solver.hpp"

namespace sparring::holdem {

inline constexpr int kLanes = 8, kLines = 7;  // the spare lane is never reached
inline constexpr int kStartingHands = 169;
inline constexpr float kFlopsForTwoHands = 48 * 47 * 46 / 6;

using Lanes = float __attribute__((vector_size(4 * kLanes)));
using Preflop = std::array<Lanes, kStartingHands>;

struct LaneNode {
  Betting betting;                        // of the first lane
  std::array<History, kLanes> histories;  // before the flop they are all the same
  int mover, actions = 0, slot = 0;       // the mover is kEnd or kChance where nobody is to move
  int line = 0;                           // where the flop is to be dealt
  std::array<Lanes, 2> spent;
  std::array<const LaneNode*, kMoves> children = {};  // after chance, the one
};

class LaneTree {
 public:
  explicit LaneTree(const Betting& start) {
    if (start.players != 2) throw std::invalid_argument("that takes two players");
    Lines first;
    first.fill({start, {}});
    root = add(first, false);
    std::fill(entries_.begin() + kLines, entries_.end(), entries_[kLines - 1]);
    flop = add(entries_, false);
  }
  LaneTree(const LaneTree&) = delete;

  // Calls visit(node, lane) for each different line of betting.
  template <class Visit>
  void each_turn(int round, Visit visit) const {
    for (const LaneNode* node : decisions[round]) {
      for (int lane = 0; lane < (round ? kLines : 1); ++lane) visit(node, lane);
    }
  }

  const LaneNode *root, *flop;
  std::array<int, kMostRounds> slots = {};  // by round
  std::array<std::vector<const LaneNode*>, kMostRounds> decisions;

 private:
  using Lines = std::array<std::pair<Betting, History>, kLanes>;

  const LaneNode* add(const Lines& lines, bool deals) {
    const Betting& betting = lines[0].first;
    LaneNode& node = nodes_.emplace_back(betting);
    for (int lane = 0; lane < kLanes; ++lane) {
      node.histories[lane] = lines[lane].second;
      for (int seat = 0; seat < 2; ++seat) node.spent[seat][lane] = lines[lane].first.spent[seat];
    }
    node.mover = betting.over() ? tabular::kEnd : deals ? kChance : betting.mover;
    if (node.mover == kChance && betting.round == 1) entries_[node.line = lines_++] = lines[0];
    if (node.mover == kChance && betting.round > 1) node.children[0] = add(lines, false);
    if (node.mover < 0) return &node;
    node.actions = betting.last_move() - betting.first_move() + 1;
    node.slot = std::exchange(slots[betting.round], slots[betting.round] + node.actions);
    decisions[betting.round].push_back(&node);
    for (int a = 0, move = betting.first_move(); a < node.actions; ++a, ++move) {
      Lines next = lines;
      for (auto& [each, history] : next) each = each.after(move), history = history.then(move);
      node.children[a] = add(next, next[0].first.round != betting.round);
    }
    return &node;
  }

  std::deque<LaneNode> nodes_;
  Lines entries_;
  int lines_ = 0;
};

// The part of a visitor for sweep() that knows the rules. Values are sums over the other player's
// hands. One thread's.
class RangeVisitor {
 public:
  int hands() const { return on->size(); }
  int mover(const LaneNode* node) const { return node->mover; }
  int actions(const LaneNode* node) const { return node->actions; }
  const LaneNode* after(const LaneNode* node, int action) const { return node->children[action]; }

  int player = 0;
  const Hands* on = nullptr;
  std::array<Lanes, kHands> at_flop = {}, flops = {};  // a lane for each line to the flop

 protected:
  static const Hands& starting_hands() {
    static const Hands hands(0, true);
    return hands;
  }

  void settle_end(const LaneNode* node, const Lanes* reach, Lanes* values) const {
    if (node->betting.is_showdown()) return on->add_showdown(reach, node->spent[0], values);
    on->add_fold(reach,
                 node->betting.is_in(player) ? node->spent[1 - player] : -node->spent[player],
                 values);
  }

  // Before the flop, each line notes how it is reached, and is worth what `flops` says.
  void settle_line(const LaneNode* node, const Lanes* reach, Lanes* values) {
    for (int i = 0; i < hands(); ++i) {
      at_flop[i][node->line] = reach[i][0];
      values[i] += flops[i][node->line];
    }
  }

  // The player's mean payoff.
  template <class Visitor>
  static double sweep_preflop(Visitor& visitor, const LaneTree& tree) {
    const Hands& hands = *(visitor.on = &starting_hands());
    Preflop reach, values = {};
    reach.fill(Lanes{} + 1);
    tabular::sweep(visitor, tree.root, reach.data(), values.data(), visitor.spare_.data());
    double sum = 0;
    for (int i = 0; i < kStartingHands; ++i) sum += hands.copies_of(i) * values[i][0];
    return sum / (kHands * (50 * 49 / 2));
  }

  // Adds to `flops` the values on a flop that stands for so many.
  template <class Visitor>
  static void sweep_flop(Visitor& visitor, const LaneTree& tree, const Hands& hands, float copies) {
    const Hands& start = starting_hands();
    Lanes *reach = visitor.spare_.data(), *values = reach + kHands;
    for (int i = 0; i < hands.size(); ++i)
      reach[i] = visitor.at_flop[start.place[hands.list[i].number]], values[i] = Lanes{};
    visitor.on = &hands;
    tabular::sweep(visitor, tree.flop, reach, values, values + kHands);
    for (int i = 0; i < hands.size(); ++i) {
      const int kind = start.place[hands.list[i].number];
      visitor.flops[kind] +=
          values[i] * (copies * hands.copies_of(i) / start.copies_of(kind) / kFlopsForTwoHands);
    }
  }

  // Calls work(actions) with the number as a constant, so that loops over them are unrolled.
  template <class Work>
  static void with_actions(const LaneNode* node, Work work) {
    node->actions == 2 ? work(std::integral_constant<int, 2>())
                       : work(std::integral_constant<int, 3>());
  }

  Lanes* spare() const { return spare_.data(); }

 private:
  static constexpr int kMostParts = 64;  // along any line after the flop
  Zeros<Lanes> spare_{kMostParts * kHands, false};
};

// One whose numbers are in lanes.
class LaneSolver : public Solver {
 public:
  LaneSolver(const Abstraction& abstraction, int threads)
      : Solver(abstraction, threads), tree(abstraction.start()) {}

  void write(int round, Entry* out) override {
    std::vector<std::tuple<Averages, const Tree::Node*, int>> columns;
    tree.each_turn(round, [&](const LaneNode* node, int lane) {
      columns.emplace_back(averages(node), &abstraction.tree.at(node->histories[lane]), lane);
    });
    each_row(round, [&](size_t row) {
      for (const auto& [own, node, lane] : columns) {
        const auto weight = [&](int a) {
          return own.first[row * own.by_row + a * own.by_action][lane];
        };
        out[row * columns.size() + node->column] = Entry::of(*node, weight);
      }
    });
  }

 protected:
  struct Averages {
    const Lanes* first;
    size_t by_row, by_action;
  };
  virtual Averages averages(const LaneNode* node) const = 0;

  const LaneTree tree;
};

}  // namespace sparring::holdem
