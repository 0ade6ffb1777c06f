// Solves an ending with null-window searches. Its upper plies run on the graph, in the order that
// the network suggests, and the game's own solver takes the rest. All threads run the same search,
// and put off a move while another is at work on it (ABDADA, Weill 1996).
#pragma once

#include "engine/search_threads.hpp"
#include "engine/simulations.hpp"

namespace sparring::engine {

// One thread's. What it proves stays in the nodes' bounds, whenever it is stopped.
template <StoneGame G>
class Endgame {
 public:
  // Whether it should find who wins in that time, and could be stopped if it did not.
  static bool suits(const G& position, double seconds) {
    const int unstoppable = std::min(empties(position), Solver<G>::kAloneEmpties);
    return solving_seconds<G>(empties(position)) < seconds &&
           (!kInBrowser || unstoppable <= Solver<G>::kQuickEmpties);
  }

  // Narrows the root's bounds until they say who wins, or with `exactly` until they meet.
  void solve(Node<G>& root, bool exactly, Graph<G>& graph, Simulations<G>& network,
             SearchThreads& team, int thread) {
    current_ = {&graph, &network, &team, thread};
    try {
      while ((exactly || !root.proven()) && !stopped()) {
        const int low = root.low.get(), high = root.high.get();
        if (low == high) return;
        test({&root, next_alpha(low, high), nullptr});
      }
    } catch (const Stopped&) {
    }
  }

 private:
  struct Stopped {};
  struct Current {
    Graph<G>* graph;
    Simulations<G>* network;
    SearchThreads* team;
    int thread;
  };

  // Whether the lead of this node's mover is above alpha.
  struct Question {
    Node<G>* node;
    int alpha;
    const Question* parent;

    bool answered() const { return node->low.get() > alpha || node->high.get() <= alpha; }
    bool needless() const { return answered() || (parent && parent->needless()); }
  };

  // In the order of moves, beside minus the log of the prior.
  static constexpr float kCostOfReply = 1.0f;

  // Outwards from a draw, in steps that grow, and then by halves.
  static int next_alpha(int low, int high) {
    if (low > 0) return std::min(low + low / 2, (low + high) / 2);
    if (high < 0) return -next_alpha(-high, -low) - 1;
    return high > 0 ? 0 : -1;
  }

  static bool stopped() { return current_.team->stopped(current_.thread); }
  static void poll() {
    if (stopped()) throw Stopped{};
  }

  // Returns once the question is needless, or the team has stopped.
  void test(const Question& asked) {
    if (asked.needless()) return;
    Node<G>& node = *asked.node;
    if (!node.edge_count || (asked.parent && empties(node.position) <= Solver<G>::kAloneEmpties)) {
      const int bound = solver_.bound(node.position, asked.alpha);
      return node.narrow(bound > asked.alpha ? Bounds{bound, kWidestMargin}
                                             : Bounds{-kWidestMargin, bound});
    }
    ActionList<2 * G::kActions> order = ordered(node);  // a move that is put off is added again
    int upper = -kWidestMargin;
    for (int i = 0; i < order.size(); ++i) {
      const Id id = child_of(node, node.edges()[order[i]]);
      if (!id) current_.team->stop();  // the memory is full
      if (stopped()) return;
      Node<G>& child = (*current_.graph)[id];
      if (0 < i && i < node.edge_count && child.busy.get()) {
        order.push_back(order[i]);
        continue;
      }
      const bool same_side = child.sign_for(node) > 0;
      child.busy.add(1);
      test({&child, same_side ? asked.alpha : -asked.alpha - 1, &asked});
      child.busy.add(-1);
      node.narrow({same_side ? child.low.get() : -child.high.get(), kWidestMargin});
      if (asked.needless()) return;
      upper = std::max(upper, same_side ? child.high.get() : -child.low.get());
    }
    node.narrow({-kWidestMargin, upper});
  }

  static Id child_of(Node<G>& node, Edge& edge) {
    if (Id none = 0; !edge.child.get()) {
      edge.child.replace(none, current_.network->node_for(node.position.after(edge.action)));
    }
    return edge.child.get();
  }

  // The edges' numbers. A likely move that leaves few replies has the smallest proof.
  static ActionList<2 * G::kActions> ordered(Node<G>& node) {
    std::array<std::pair<float, int>, G::kActions> costs;
    for (int i = 0; i < node.edge_count; ++i) {
      const Edge& edge = node.edges()[i];
      const int replies = node.position.after(edge.action).legal().size();
      costs[i] = {kCostOfReply * replies - std::log(edge.prior + edge.visits.get()), i};
    }
    const auto end = costs.begin() + node.edge_count;
    std::partial_sort(costs.begin(), end, end);  // GCC warns of std::sort on so short an array
    ActionList<2 * G::kActions> order;
    for (int i = 0; i < node.edge_count; ++i) order.push_back(costs[i].second);
    return order;
  }

  static inline thread_local Current current_;  // the solver's poll takes no argument
  Solver<G> solver_{kInBrowser ? nullptr : poll};
};

}  // namespace sparring::engine
