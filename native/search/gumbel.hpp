// Gumbel search: Danihelka et al., "Policy improvement by planning with Gumbel", ICLR 2022.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "numeric/random.hpp"
#include "search/node.hpp"
#include "search/settings.hpp"

namespace sparring {

template <int kMaxEdges>
class Gumbel {
 public:
  explicit Gumbel(const SearchSettings& settings) : settings_(settings) {}

  void begin(const NodeView& root, int move_number, Random& random) {
    const bool early = settings_.in_opening(move_number);
    value_scale_ = early ? settings_.opening_value_scale : settings_.value_scale;
    for (int i = 0; i < root.size(); ++i) noise_[i] = settings_.explore ? random.gumbel() : 0.0;
    plan_halving(std::min(settings_.root_moves, root.size()));
  }

  int select_at_root(const NodeView& root) const {
    return best_with(root, plan_[root.total_visits]);
  }

  // Below the root, visits follow the improved policy: the edge furthest behind it is next.
  int select(const NodeView& node) const {
    if (node.total_visits == 0 || node.size() == 1) {
      return argmax(node.size(), [&](int i) { return node.logit(i); });
    }
    Row<kMaxEdges> policy;
    improved_policy(node, policy);
    const double share = 1.0 / (1.0 + node.total_visits);
    return argmax(node.size(), [&](int i) { return policy[i] - share * node.visits(i); });
  }

  // Writes the policy target and returns the value of following it.
  double target(const NodeView& root, Row<kMaxEdges>& policy) const {
    improved_policy(root, policy);
    Row<kMaxEdges> q;
    complete_q(root, q);
    double value = 0.0;
    for (int i = 0; i < root.size(); ++i) value += policy[i] * q[i];
    return value;
  }

  int choose(const NodeView& root, int /*move_number*/, Random& /*random*/) const {
    return best_with(root, most_visits(root));
  }

 private:
  // Sequential halving, written as the visits that each simulation's edge must already have:
  // every round gives its moves an equal share, and the better half go on.
  void plan_halving(int moves) {
    const int budget = settings_.simulations;
    const int rounds = std::max(1, static_cast<int>(std::bit_width(unsigned(moves - 1))));
    plan_.clear();
    for (int visits = 0; static_cast<int>(plan_.size()) < budget;) {
      for (int share = std::max(1, budget / (rounds * moves)); share > 0; --share) {
        plan_.insert(plan_.end(), moves, visits++);
      }
      moves = std::max(std::min(2, moves), moves / 2);
    }
  }

  // The highest g + logit + sigma(q) among the edges with exactly this many visits. Unvisited
  // edges all have the same completed q, so it can be left out.
  int best_with(const NodeView& root, int visits) const {
    const double scale = visits ? sigma_scale(root) / visits : 0.0;
    return argmax(root.size(), [&](int i) {
      const double score = noise_[i] + root.logit(i) + scale * root.value_sum(i);
      return root.visits(i) == visits ? score : -std::numeric_limits<double>::infinity();
    });
  }

  // softmax(logit + sigma(completed q)).
  void improved_policy(const NodeView& node, Row<kMaxEdges>& policy) const {
    complete_q(node, policy);
    const double scale = sigma_scale(node);
    for (int i = 0; i < node.size(); ++i) policy[i] = node.logit(i) + scale * policy[i];
    softmax(policy, node.size());
  }

  // An unvisited edge gets the paper's v_mix: the network's value, blended with the visited
  // edges' q by their priors.
  static void complete_q(const NodeView& node, Row<kMaxEdges>& q) {
    double mass = 0.0, weighted = 0.0;
    for (int i = 0; i < node.size(); ++i) {
      q[i] = node.value_sum(i) / std::max(1, node.visits(i));
      mass += node.prior(i) * (node.visits(i) > 0);
      weighted += node.prior(i) * q[i];
    }
    const double mean = mass > 0.0 ? weighted / mass : node.value;
    const double mixed = (node.value + node.total_visits * mean) / (1.0 + node.total_visits);
    for (int i = 0; i < node.size(); ++i) q[i] += mixed * (node.visits(i) == 0);
  }

  // sigma(q) is this times q.
  double sigma_scale(const NodeView& node) const {
    return (settings_.visit_offset + most_visits(node)) * value_scale_;
  }

  static int most_visits(const NodeView& node) {
    int most = 0;
    for (int i = 0; i < node.size(); ++i) most = std::max(most, node.visits(i));
    return most;
  }

  SearchSettings settings_;
  double value_scale_ = 0.0;
  Row<kMaxEdges> noise_{};
  std::vector<int> plan_;
};

}  // namespace sparring
