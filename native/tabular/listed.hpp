// The same methods on a small game whose nodes are all listed, as in sparring/equilibrium/tree.py.
#pragma once

#include <utility>
#include <vector>

#include "games/game.hpp"
#include "tabular/sampling.hpp"

namespace sparring::tabular {

struct ListedTree {
  int players;
  float spread;
  // By node. The children of each are at children[first_child], up to the next node's.
  std::vector<int> mover, first_child, children;
  std::vector<int> first_slot;  // or at an end, its row of the payoffs
  std::vector<double> chance, payoffs;

  int actions(int node) const { return first_child[node + 1] - first_child[node]; }
  int after(int node, int action) const { return children[first_child[node] + action]; }
  double payoff(int node, int player) const { return payoffs[first_slot[node] * players + player]; }
};

class ListedEpisode {
 public:
  ListedEpisode(const ListedTree& tree, Cell* cells) : tree_(tree), cells_(cells) {}

  int players() const { return tree_.players; }
  int root() const { return 0; }
  int mover(int node) const { return tree_.mover[node]; }
  int actions(int node) const { return tree_.actions(node); }
  int after(int node, int action) const { return tree_.after(node, action); }
  float payoff(int node, int player) const { return tree_.payoff(node, player); }
  float spread(int) const { return tree_.spread; }
  Cell* cells(int node) const { return cells_ + tree_.first_slot[node]; }
  std::vector<float> scratch(int node) const { return std::vector<float>(actions(node)); }
  void foresee(int) const {}

  int rolled(int node, Random& random) const {
    while (mover(node) == kChance) {
      int outcome = 0;
      double left = random.uniform();
      while (outcome + 1 < actions(node) && (left -= tree_.chance[after(node, outcome)]) >= 0)
        ++outcome;
      node = after(node, outcome);
    }
    return node;
  }

 private:
  const ListedTree& tree_;
  Cell* cells_;
};

// Each node is one hand to sweep(). The players update in turn.
class ListedCfr {
 public:
  struct Set {
    int player, first_slot, actions, previous_slot;  // which comes before its own
  };

  ListedCfr(const ListedTree& tree, std::vector<Set> sets, size_t slots)
      : average(slots),
        tree_(tree),
        sets_(std::move(sets)),
        regrets_(slots),
        gains_(slots),
        sizes_(slots),
        strategy_(slots),
        plan_(slots, 1),
        spare_(tree.mover.size()) {
    for (const Set& set : sets_) match(set);
  }

  void iterate(const Powers& powers) {
    const Discounts<double> discounts(powers, done_++);
    for (player = 0; player < tree_.players; ++player) {
      double reach = 1, value = 0;
      sweep(*this, 0, &reach, &value, spare_.data());
      for (const Set& set : sets_) {
        if (set.player != player) continue;
        for (int slot = set.first_slot; slot < set.first_slot + set.actions; ++slot) {
          plan_[slot] = plan_[set.previous_slot] * strategy_[slot];
          average[slot] = discounts.average(average[slot], plan_[slot]);
          regrets_[slot] = discounts.regret(regrets_[slot], std::exchange(gains_[slot], 0));
          // What rounding leaves of a tie would otherwise decide the whole strategy.
          if (std::abs(regrets_[slot]) < 1e-14 * std::exchange(sizes_[slot], 0)) regrets_[slot] = 0;
        }
        match(set);
      }
    }
  }

  int hands() const { return 1; }
  int mover(int node) const { return tree_.mover[node]; }
  int actions(int node) const { return tree_.actions(node); }
  int after(int node, int action) const { return tree_.after(node, action); }

  void settle(int node, const double* reach, double* value, double* spare) {
    if (mover(node) == kEnd) *value += *reach * tree_.payoff(node, player);
    for (int outcome = 0; outcome < actions(node); ++outcome) {
      const double share = *reach * tree_.chance[after(node, outcome)];
      sweep(*this, after(node, outcome), &share, value, spare);
    }
  }

  void split(int node, const double* reach, double* parts) const {
    for (int a = 0; a < actions(node); ++a)
      parts[a] = *reach * strategy_[tree_.first_slot[node] + a];
  }

  void choose(int node, const double* parts, double* value) {
    const int first = tree_.first_slot[node];
    double mean = 0;
    for (int a = 0; a < actions(node); ++a) mean += strategy_[first + a] * parts[a];
    for (int a = 0; a < actions(node); ++a) gains_[first + a] += parts[a] - mean;
    for (int a = 0; a < actions(node); ++a)
      sizes_[first + a] += std::abs(parts[a]) + std::abs(mean);
    *value += mean;
  }

  int player = 0;
  std::vector<double> average;

 private:
  void match(const Set& set) {
    const auto regret = [&](int a) { return regrets_[set.first_slot + a]; };
    match_regrets(set.actions, regret, &strategy_[set.first_slot]);
  }

  const ListedTree& tree_;
  std::vector<Set> sets_;
  std::vector<double> regrets_, gains_, sizes_, strategy_, plan_, spare_;
  double done_ = 0;
};

}  // namespace sparring::tabular
