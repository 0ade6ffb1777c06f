// One position's tree search, paused wherever it needs the network so that many can share a batch.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

#include "games/game.hpp"
#include "numeric/random.hpp"
#include "search/gumbel.hpp"
#include "search/node.hpp"
#include "search/puct.hpp"
#include "search/settings.hpp"

namespace sparring {

template <Game G>
struct Decision {
  G position;
  std::array<float, G::kActions> policy{};  // the training target
  std::array<int32_t, G::kActions> visits{};
  float value = 0.0f;  // for the mover
  int action = 0;
};

// Use: start(), then resume() with the evaluation of leaf() until done(), then decide().
// The tree's memory is kept from one search to the next. Not thread-safe.
template <Game G>
class Search {
 public:
  Search(const SearchSettings& settings, uint64_t seed)
      : simulations_(settings.simulations), random_(seed), rule_(make_rule(settings)) {
    if (settings.simulations < 1 || settings.root_moves < 1 || !(settings.dirichlet_alpha > 0.0)) {
      throw std::invalid_argument("simulations, root_moves and dirichlet_alpha must be positive");
    }
  }

  // The root's logits are divided by `temperature`.
  void start(const G& position, int move_number, double temperature) {
    move_number_ = move_number;
    temperature_ = temperature;
    nodes_.clear();
    edges_.clear();
    visited_.clear();
    path_.clear();
    if (add_node(position).edge_count == 0) throw std::invalid_argument("the game is over");
  }

  bool done() const { return nodes_[0].visits == simulations_; }
  bool at_root() const { return nodes_.size() == 1; }
  const G& leaf() const { return nodes_.back().position; }
  Random& random() { return random_; }

  // Starts loading the two ends of the tree, the root and the leaf, which the network has pushed
  // out of the cache. GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch() const {
    prefetch_ends(edges_, 3);
    prefetch_ends(nodes_, 1);
    prefetch_ends(visited_, 2);
    __builtin_prefetch(path_.data());
  }

  // logits: [G::kActions], of which only the legal ones are read. value: for leaf()'s mover.
  void resume(const float* logits, float value) {
    expand(nodes_.back(), logits, value);
    std::visit(
        [&](auto& rule) {
          if (at_root()) rule.begin(view(nodes_[0]), random_);
          back_up(nodes_.back());
          // Finished games need no network, so carry on through them.
          while (!done()) {
            const Node& reached = descend(rule);
            if (reached.edge_count > 0) return;
            back_up(reached);
          }
        },
        rule_);
  }

  Decision<G> decide() {
    const NodeView root = view(nodes_[0]);
    Decision<G> decision{.position = nodes_[0].position};
    Row<G::kActions> policy;
    std::visit(
        [&](const auto& rule) {
          decision.value = static_cast<float>(rule.target(root, policy));
          decision.action = root.edges[rule.choose(root, move_number_, random_)].action;
        },
        rule_);
    for (int i = 0; i < root.size(); ++i) {
      decision.policy[root.edges[i].action] = static_cast<float>(policy[i]);
      decision.visits[root.edges[i].action] = root.visits(i);
    }
    return decision;
  }

 private:
  using Rule = std::variant<Gumbel<G::kActions>, Puct<G::kActions>>;

  struct Node {
    G position;
    float value;  // for the mover: the network's, or the result if the game is over
    int first_edge;
    int edge_count;
    int visits;
  };

  // Cache lines from the start, before the end, and past it where the next entries will go.
  template <class T>
  [[gnu::always_inline]] static void prefetch_ends(const std::vector<T>& all, uintptr_t lines) {
    constexpr uintptr_t kLine = 64;
    const auto begin = reinterpret_cast<uintptr_t>(all.data());
    const uintptr_t end = begin + all.size() * sizeof(T);
    for (uintptr_t offset = 0; offset < lines * kLine; offset += kLine) {
      __builtin_prefetch(reinterpret_cast<void*>(begin + offset));
      __builtin_prefetch(reinterpret_cast<void*>(end - 1 - offset));
      __builtin_prefetch(reinterpret_cast<void*>(end + kLine - 1 + offset));
    }
  }

  static Rule make_rule(const SearchSettings& settings) {
    if (settings.algorithm == Algorithm::kGumbel) return Gumbel<G::kActions>(settings);
    return Puct<G::kActions>(settings);
  }

  NodeView view(const Node& node) {
    return {std::span(edges_).subspan(node.first_edge, node.edge_count), visited_.data(),
            node.value, node.visits};
  }

  const Node& add_node(const G& position) {
    auto actions = position.legal();
    float value = actions.empty() ? seen_by(position.mover(), outcome(position)) : 0;
    // A win on the spot is not left to the policy to find. Self-play seldom offers one, so the
    // policy does not expect it, and a disc-greedy beginner would wipe the network out.
    if (const int knockout = position.knockout(); knockout >= 0) {
      actions = {};
      value = 1;
      if (nodes_.empty()) actions.push_back(knockout);  // the root still needs its move
    }
    nodes_.push_back({position, value, static_cast<int>(edges_.size()), actions.size(), 0});
    visited_.emplace_back();
    for (const int action : actions) edges_.push_back({.action = action});
    return nodes_.back();
  }

  // Masks first and normalises second, so that an illegal move's logit cannot matter.
  void expand(Node& node, const float* logits, float value) {
    const std::span<Edge> edges = view(node).edges;
    Row<G::kActions> priors;
    const double cooling = at_root() ? 1.0 / temperature_ : 1.0;
    bool finite = std::isfinite(value);
    for (int i = 0; i < node.edge_count; ++i) {
      priors[i] = edges[i].logit = static_cast<float>(logits[edges[i].action] * cooling);
      finite &= std::isfinite(priors[i]);
    }
    if (!finite) throw std::domain_error("the network gave NaN or infinity");
    softmax(priors, node.edge_count);
    for (int i = 0; i < node.edge_count; ++i) edges[i].prior = static_cast<float>(priors[i]);
    node.value = value;
  }

  // Follows the rule from the root to a new node or a finished game, and notes the path.
  template <class Selection>
  const Node& descend(const Selection& rule) {
    for (int index = 0;;) {
      const Node& node = nodes_[index];
      if (node.edge_count == 0) return node;
      const int choice = index == 0 ? rule.select_at_root(view(node)) : rule.select(view(node));
      Edge& edge = edges_[node.first_edge + choice];
      const bool is_new = edge.child == 0;
      if (is_new) edge.child = static_cast<int>(nodes_.size());
      path_.push_back(index = edge.child);
      if (is_new) return add_node(node.position.after(edge.action));
    }
  }

  void back_up(const Node& reached) {
    const double for_first_player = seen_by(reached.position.mover(), reached.value);
    Node* parent = &nodes_[0];
    for (const int child : path_) {
      parent->visits += 1;
      visited_[child].visits += 1;
      visited_[child].value_sum += seen_by(parent->position.mover(), for_first_player);
      parent = &nodes_[child];
    }
    path_.clear();
  }

  int simulations_;
  int move_number_ = 0;
  double temperature_ = 1.0;
  Random random_;
  Rule rule_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Visited> visited_;  // of the edge into each node
  std::vector<int> path_;         // the nodes below the root, down to the leaf
};

}  // namespace sparring
