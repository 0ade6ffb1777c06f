// Gumbel search: Danihelka et al., "Policy improvement by planning with Gumbel", ICLR 2022.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>
#include <vector>

#include "numeric/random.hpp"
#include "search/node.hpp"
#include "search/settings.hpp"

namespace sparring {

template <int kMaxEdges>
class Gumbel {
 public:
  explicit Gumbel(const SearchSettings& settings) : settings_(settings) {}

  void begin(const NodeView& root, Random& random) {
    for (int i = 0; i < root.size(); ++i) noise_[i] = settings_.explore ? random.gumbel() : 0.0;
    plan_halving(std::min(settings_.root_moves, root.size()));
  }

  int select_at_root(const NodeView& root) const { return best_with(root, plan_[root.visits]); }

  // Below the root, visits follow the improved policy: the edge furthest behind it is next.
  int select(const NodeView& node) const {
    if (node.visits == 0 || node.size() == 1) {
      return argmax(node.size(), [&](int i) { return node.edges[i].prior; });
    }
    Row policy;
    improved_policy(node, policy);
    return argmax(node.size(),
                  [&](int i) { return policy[i] - node.edges[i].visits / (1.0 + node.visits); });
  }

  // Writes the policy target and returns the value of following it.
  double target(const NodeView& root, std::span<double> policy) const {
    improved_policy(root, policy);
    const double unvisited = mixed_value(root);
    double value = 0.0;
    for (int i = 0; i < root.size(); ++i) {
      value += policy[i] * (root.edges[i].visits ? root.edges[i].q() : unvisited);
    }
    return value;
  }

  int choose(const NodeView& root, int /*move_number*/, Random& /*random*/) const {
    return best_with(root, most_visits(root));
  }

 private:
  using Row = std::array<double, kMaxEdges>;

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

  // The highest g + logit + sigma(q) among the edges with exactly this many visits.
  int best_with(const NodeView& root, int visits) const {
    Row logits;
    improved_logits(root, logits);
    return argmax(root.size(), [&](int i) {
      return root.edges[i].visits == visits ? noise_[i] + logits[i]
                                            : -std::numeric_limits<double>::infinity();
    });
  }

  void improved_policy(const NodeView& node, std::span<double> policy) const {
    improved_logits(node, policy);
    softmax(policy.first(node.size()));
  }

  // logit + sigma(completed q), where sigma(q) = (visit_offset + most visits) value_scale q.
  void improved_logits(const NodeView& node, std::span<double> logits) const {
    const double scale = (settings_.visit_offset + most_visits(node)) * settings_.value_scale;
    const double unvisited = mixed_value(node);
    for (int i = 0; i < node.size(); ++i) {
      const Edge& edge = node.edges[i];
      logits[i] = edge.logit + scale * (edge.visits ? edge.q() : unvisited);
    }
  }

  // The paper's v_mix: the network's value blended with the visited edges' q, by their priors.
  static double mixed_value(const NodeView& node) {
    double mass = 0.0, weighted = 0.0;
    for (const Edge& edge : node.edges) {
      if (edge.visits == 0) continue;
      mass += edge.prior;
      weighted += edge.prior * edge.q();
    }
    if (mass == 0.0) return node.value;
    return (node.value + node.visits * (weighted / mass)) / (1.0 + node.visits);
  }

  static int most_visits(const NodeView& node) {
    return std::ranges::max(node.edges, {}, &Edge::visits).visits;
  }

  SearchSettings settings_;
  Row noise_{};
  std::vector<int> plan_;
};

}  // namespace sparring
