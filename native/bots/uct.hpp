// UCT (Kocsis and Szepesvari, 2006) with random playouts: search with no knowledge at all.
#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "games/game.hpp"
#include "numeric/math.hpp"
#include "search/node.hpp"

namespace sparring {

// Not thread-safe.
template <Game G>
class Uct {
 public:
  explicit Uct(int simulations) : simulations_(simulations) {}

  int move(const G& position, Random& random) {
    nodes_.assign(1, {});
    expand(0, position, random);
    for (int i = 0; i < simulations_; ++i) simulate(0, position, random);
    const Node* children = &nodes_[nodes_[0].first_child];
    return children[argmax(nodes_[0].children, [&](int i) { return children[i].visits; })].action;
  }

 private:
  static constexpr double kExploration = 1.0;  // for results in [-1, 1]

  struct Node {
    int action = 0;
    int visits = 0;
    float result_sum = 0;  // for the player who made `action`
    int first_child = 0;
    int children = 0;
  };

  // Returns the value for player 0. A node gets children on its second visit.
  float simulate(int index, const G& position, Random& random) {
    if (nodes_[index].visits > 0 && nodes_[index].children == 0) expand(index, position, random);
    float value;
    if (nodes_[index].children == 0) {
      value = play_out(position, random);
    } else {
      const int child = is_chance(position)
                            ? nodes_[index].first_child + outcome_at(position, random.uniform())
                            : select(nodes_[index]);
      value = simulate(child, position.after(nodes_[child].action), random);
      nodes_[child].result_sum += seen_by(position.mover(), value);
    }
    nodes_[index].visits += 1;
    return value;
  }

  // In a random order, which is the order that they are first tried in.
  void expand(int index, const G& position, Random& random) {
    const int first = nodes_[index].first_child = static_cast<int>(nodes_.size());
    for (const int action : position.legal()) {
      nodes_.push_back({.action = action});
      const int count = ++nodes_[index].children;
      if (!is_chance(position)) std::swap(nodes_.back(), nodes_[first + random.below(count)]);
    }
  }

  int select(const Node& node) const {
    const Node* children = &nodes_[node.first_child];
    for (int i = 0; i < node.children; ++i) {
      if (children[i].visits == 0) return node.first_child + i;
    }
    const double log_visits = portable_log(node.visits);
    return node.first_child + argmax(node.children, [&](int i) {
             const double visits = children[i].visits;
             return children[i].result_sum / visits + kExploration * std::sqrt(log_visits / visits);
           });
  }

  static float play_out(G position, Random& random) {
    if constexpr (requires { position.play_out(random); }) {
      if (const auto results = position.play_out(random)) return (*results)[0];
    }
    if constexpr (requires { position.random_result(0); }) {
      if (!is_over(position)) return position.random_result(random.bits() >> 34);
    }
    for (auto actions = position.legal(); !actions.empty(); actions = position.legal()) {
      position = position.after(random_action(position, actions, random));
    }
    return result(position);
  }

  int simulations_;
  std::vector<Node> nodes_;
};

}  // namespace sparring
