// PUCT on a graph (Wu, "Monte-Carlo graph search from first principles", 2024). Visits are counted
// on edges, and a node's value is worked out afresh from its children's. So it does not matter
// which line improved a child, or which thread.
#pragma once

#include <functional>

#include "engine/leaves.hpp"

namespace sparring::engine {

// Writes logits [positions, actions], and values [positions] for each one's mover.
template <Game G>
using Evaluate = std::function<void(std::span<const G>, float*, float*)>;

// One thread's.
template <Game G>
class Simulations {
 public:
  // `leaves` go into one call of the network.
  Simulations(Graph<G>& graph, Evaluate<G> evaluate, int leaves)
      : graph_(graph), evaluate_(std::move(evaluate)), paths_(leaves) {}

  // Runs about one batch. False if the memory is full. `seed` decides the dice.
  bool run(Node<G>& root, uint64_t seed) {
    leaves_.clear();
    full_ = false;
    const size_t most = paths_.size();
    for (size_t tries = 0; leaves_.size() < most && tries < 3 * most && !root.proven(); ++tries) {
      Path& path = paths_[leaves_.size()];
      const End end = descend(root, path, Random(seed));
      if (end != End::kLeaf) back_up(path, end == End::kKnown);
      if (end == End::kBlocked) break;
    }
    if (leaves_.empty()) return !full_;
    const int actions = evaluate();
    for (size_t i = 0; i < leaves_.size(); ++i) {
      const Id child = graph_.add_evaluated(leaves_[i], &logits_[i * actions], values_[i]);
      back_up(paths_[i], link(*paths_[i].back().edge, child));
    }
    return !full_;
  }

  // Adds the position if it is new. 0 if the memory is full.
  Id node_for(const G& position) {
    if (const Id known = graph_.find(position)) return known;
    if (!Graph<G>::needs_network(position)) return graph_.add_by_rules(position);
    leaves_.assign(1, position);
    evaluate();
    return graph_.add_evaluated(position, logits_.data(), values_[0]);
  }

  // Adds a new position in which only these actions may be played.
  Id restricted_node(const G& position, const std::vector<int>& actions) {
    leaves_.assign(1, position);
    evaluate();
    return graph_.add_evaluated(position, actions, logits_.data(), values_[0]);
  }

  // Whether the last batch met only positions that were known.
  bool was_idle() const { return leaves_.empty(); }

 private:
  struct Step {
    Node<G>* node;
    Edge* edge;
  };
  using Path = std::vector<Step>;
  enum class End { kKnown, kLeaf, kBlocked };

  static constexpr float kCPuct = 0.7f, kFpuReduction = 0.08f;
  // Moves that turn out far worse than the network thought say little about the untried ones.
  static constexpr float kMostDisappointment = 0.5f;
  // A node explores more where the values below it differ more, as in KataGo. This share of kCPuct
  // is in proportion to their deviation, which starts from the usual one, held for so many visits.
  static constexpr float kByDeviation = 0.6f, kUsualDeviation = 0.2f, kUsualVisits = 2;
  // What each simulation in flight takes from an edge's q, times the edge's visits.
  static constexpr float kVirtualLoss = 0.5f;

  int evaluate() {
    const int actions = action_count(leaves_[0]);
    logits_.resize(leaves_.size() * actions);
    values_.resize(leaves_.size());
    evaluate_(leaves_, logits_.data(), values_.data());
    return actions;
  }

  bool link(Edge& edge, Id child) {
    Id none = 0;
    edge.child.replace(none, child);
    full_ |= !child;
    return child;
  }

  End descend(Node<G>& root, Path& path, Random dice) {
    path.clear();
    for (Node<G>* node = &root;;) {
      Edge* edge = is_chance(node->position) ? roll(*node, dice) : select(*node);
      if (!edge) {
        update(*node);  // it may have become proven
        return End::kBlocked;
      }
      edge->in_flight.add(1);
      path.push_back({node, edge});
      if (!edge->child.get()) {
        G next = node->position.after(edge->action);
        Id child = graph_.find(next);
        if (!child && !Graph<G>::needs_network(next)) {
          child = graph_.add_by_rules(next);
        } else if (!child) {
          const std::optional<Bounds> solved = solver_(next);
          if (!solved) {
            leaves_.push_back(std::move(next));
            return End::kLeaf;
          }
          child = graph_.add_solved(next, *solved);
        }
        if (!link(*edge, child)) return End::kBlocked;
      }
      node = &graph_[edge->child.get()];
      // Other lines may have told this child more than this edge has heard.
      const int told = node->visits.get() + !is_chance(node->position);
      if (node->proven() || edge->visits.get() < told) return End::kKnown;
    }
  }

  // As in Search. Every line meets the same first rolls, so that luck does not tell them apart.
  static Edge* roll(Node<G>& node, Random& dice) {
    int taken = node.visits.get();
    for (const Edge& edge : node.edges()) taken += edge.in_flight.get();
    Edge& edge = node.edges()[spread_outcome(node.position, dice.uniform(), taken)];
    return edge.child.get() || !edge.in_flight.get() ? &edge : nullptr;
  }

  static float exploration(const Node<G>& node) {
    const float visits = node.visits.get();
    const float ratio = node.variance.get() * (1 / (kUsualDeviation * kUsualDeviation));
    const float deviation = std::sqrt((ratio * visits + kUsualVisits) / (visits + kUsualVisits));
    return kCPuct * (1 - kByDeviation + kByDeviation * deviation) * std::sqrt(1 + visits);
  }

  // The highest q + exploration prior / (1 + n). None if all are lost, or wait for the network.
  Edge* select(Node<G>& node) {
    const float scale = exploration(node);
    Edge *best = nullptr, *untried = nullptr;
    float highest = -std::numeric_limits<float>::infinity(), tried = 0;
    for (Edge& edge : node.edges()) {
      const int visits = edge.visits.get(), in_flight = edge.in_flight.get();
      if (!visits) {
        tried += in_flight ? edge.prior : 0;
        if (!in_flight && (!untried || edge.prior > untried->prior)) untried = &edge;
        continue;
      }
      tried += edge.prior;
      const float q = edge.q.get();
      const float score =
          q + (scale * edge.prior - kVirtualLoss * in_flight) / (1.0f + visits + in_flight);
      if (score <= highest) continue;
      const bool proven = graph_[edge.child.get()].proven();
      if (proven && (q <= -1 || q <= highest)) continue;
      highest = proven ? q : score;
      best = &edge;
    }
    if (!untried) return best;
    const float hope = std::max(node.mean.get(), node.estimate - kMostDisappointment);
    const float urgency = hope - kFpuReduction * std::sqrt(tried);
    return urgency + scale * untried->prior > highest ? untried : best;
  }

  void back_up(const Path& path, bool counts) {
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
      if (counts) {
        step->edge->visits.add(1);
        step->node->visits.add(1);
        update(*step->node);
      }
      step->edge->in_flight.add(-1);
    }
  }

  // A move that is proven to lose has no part in the mean, and the best proven one is its floor.
  void update(Node<G>& node) {
    const bool rolls = is_chance(node.position);
    float weights = !rolls, sum = node.estimate, squares = sum * sum, at_least = -1;
    int proven = 0;
    for (Edge& edge : node.edges()) {
      const int visits = edge.visits.get();
      const Id id = edge.child.get();
      if (!id) continue;
      const Node<G>& child = graph_[id];
      const bool exact = child.proven();
      const float q = child.sign_for(node) * child.value();
      if (q != edge.q.get()) edge.q.set(q);  // a needless write would take it from other caches
      proven += exact;
      at_least = exact ? std::max(at_least, q) : at_least;
      const float weight = rolls ? edge.prior * (visits || exact) : visits * !(exact && q <= -1);
      weights += weight;
      sum += weight * q;
      squares += weight * (q * q + (exact ? 0 : child.variance.get()));
    }
    if (weights == 0) return;
    const float mean = rolls ? sum / weights : std::max(at_least, sum / weights);
    node.mean.set(mean);
    node.variance.set(std::max(0.0f, (squares - sum * sum / weights) / weights));
    if (proven == node.edge_count || (!rolls && at_least >= 1)) {
      node.result.set(rolls ? mean : at_least);
    }
  }

  Graph<G>& graph_;
  Evaluate<G> evaluate_;
  LeafSolver<G> solver_;
  std::vector<Path> paths_;  // to each leaf
  std::vector<G> leaves_;
  std::vector<float> logits_, values_;
  bool full_ = false;
};

}  // namespace sparring::engine
