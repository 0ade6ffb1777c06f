// Finds one move against the clock, on any number of threads, and remembers its work for the next.
#pragma once

#include <sched.h>

#include <optional>
#include <tuple>

#include "engine/endgame.hpp"
#include "engine/limits.hpp"

namespace sparring::engine {

template <Game G>
class Engine {
 public:
  // There is a thread for each evaluator, which is given so many `leaves` at a time. `poll` is
  // called now and then, and may throw.
  Engine(const std::vector<Evaluate<G>>& evaluators, int leaves, size_t bytes, void (*poll)())
      : graph_(bytes), endgames_(evaluators.size()), team_(evaluators.size(), poll) {
    for (const Evaluate<G>& each : evaluators) threads_.emplace_back(graph_, each, leaves);
  }
  Engine(const Engine&) = delete;

  SearchResult think(const G& position, const Limits& limits, uint64_t seed) {
    if (position.legal().empty()) throw std::invalid_argument("the game is over");
    if (is_chance(position)) throw std::invalid_argument("the dice are to be rolled");
    const Analysis& analysis = limits.analysis;
    for (const int action : analysis.among) {
      if (!std::ranges::count(position.legal(), action))
        throw std::invalid_argument("illegal move");
    }
    if (const int win = forced_win(position); win >= 0 && analysis.allows(win))
      return {{win}, 1, true, {}, {{win, 1}}, 0, {{{win}, score_of(1), {}, 1, 1}}};
    team_.start_clock();
    const double effort = std::min(limits.usual, limits.simulations * kSimulationSeconds);
    Node<G>& root = start_at(position, effort, limits);
    const int earlier = root.visits.get();
    bool solved = false;
    if constexpr (HasTimedSolver<G>) {
      // A short search first gives a move to fall back on, and an order for the solver.
      if (Endgame<G>::suits(position, effort * threads_.size())) {
        const double need = solving_seconds<G>(empties(position));
        const int few = static_cast<int>(kBeforeSolving * need / kSimulationSeconds) + 1;
        search(root, {limits.usual / 4, limits.most / 4, few}, seed);
        solved = solve(root, limits);
      }
    }
    if (!solved) search(root, limits, seed);
    SearchResult thought = conclusion(root, position);
    thought.simulations = root.visits.get() - earlier;
    thought.variations = variations(root, position, analysis.lines);
    last_root_ = graph_.find(position);
    return thought;
  }

 private:
  static constexpr int kMostVisits = 1 << 30;
  static constexpr double kSimulationSeconds = 3e-6;  // about, with the pattern network
  static constexpr double kKeepSeconds = 1e-9;        // at most, for each byte of the graph
  static constexpr double kBeforeSolving = 0.15;      // of the time that the solver should need
  static constexpr double kLongestSolve = 3;          // times the usual time
  static constexpr double kForTheMargin = 0.25;       // of the usual time, once the result is known
  // Times the usual time: with two moves level in visits, and with all visits on one.
  static constexpr double kHardest = 2.0, kEasiest = 0.25;
  // Moves are chosen by a lower bound on their values, which is this much lower after one visit.
  static constexpr float kDoubt = 1.0f, kUnvisited = -2 - kDoubt;

  // An analysis is many short searches of one position, and each goes on from the last. A root
  // that is restricted to some moves is good for no other search.
  Node<G>& start_at(const G& position, double effort, const Limits& limits) {
    const std::vector<int>& among = limits.analysis.among;
    const auto more = static_cast<size_t>(
        std::min(1e9, kHardest * threads_.size() * effort / kSimulationSeconds));
    const Id last = std::exchange(last_root_, 0);
    Id root = std::exchange(among_, among) == among ? graph_.find(position) : 0;
    const bool goes_on = root && root == last;
    const bool may_keep = among.empty() && graph_.bytes() * kKeepSeconds < limits.most / 4 + 1e-3;
    const size_t visits = goes_on ? graph_[root].visits.get() : 0;
    if (!goes_on || visits + more > room_) {
      const bool keeps = root && (goes_on || may_keep) && graph_[root].edge_count;
      root = graph_.keep(keeps ? root : 0, visits + more);
      room_ = 2 * visits + more;
    }
    if (!root) {  // an empty graph has room
      root = among.empty() ? threads_[0].node_for(position)
                           : threads_[0].restricted_node(position, among);
    }
    Node<G>& node = graph_[root];
    // It may have been solved as a leaf, with no move to show for it.
    node.result = kUnproven;
    node.low = -kWidestMargin, node.high = kWidestMargin;
    return node;
  }

  void search(Node<G>& root, const Limits& limits, uint64_t seed) {
    const int earlier = root.visits.get();
    const double started = team_.seconds();
    team_.run(limits.most, [&](int thread) {
      while (threads_[thread].run(root, seed) && !root.proven() && !team_.stopped(thread)) {
        const int done = root.visits.get() - earlier;
        if (done >= limits.simulations || done + earlier > kMostVisits) return;
        if (thread == 0 && is_enough(root, limits, done, started, team_.seconds())) return;
        if (threads_[thread].was_idle()) await_evaluation(root, thread);
      }
    });
  }

  // Visits to known ends cost nothing, so they could use up a search while the network is at work.
  void await_evaluation(Node<G>& root, int thread) {
    const auto is_busy = [](const Edge& edge) { return edge.in_flight.get() > 0; };
    const size_t bytes = graph_.bytes();
    while (graph_.bytes() == bytes && std::ranges::any_of(root.edges(), is_busy) &&
           !team_.stopped(thread)) {
      if constexpr (!kInBrowser) sched_yield();
    }
  }

  bool is_enough(Node<G>& root, const Limits& limits, int done, double started, double now) {
    if (now < kEasiest * limits.usual) return false;
    const Edge& best = *best_edge(root);
    int second = 0;
    bool challenged = false;
    for (const Edge& edge : root.edges()) {
      if (&edge == &best || is_lost(root, edge)) continue;
      second = std::max(second, edge.visits.get());
      challenged |= edge.q.get() > best.q.get() && edge.visits.get() > best.visits.get() / 16;
    }
    const double lead = std::max(0, best.visits.get() - second);
    if (lead > done * (limits.most - now) / (now - started)) return true;  // it cannot be caught
    if (limits.usual >= limits.most) return false;
    const double ease = challenged ? 0 : lead / std::max(1, root.visits.get());
    return now > limits.usual * (kHardest + ease * (kEasiest - kHardest));
  }

  // True if it has found who wins.
  bool solve(Node<G>& root, const Limits& limits) {
    const auto run = [&](bool exactly, double deadline) {
      team_.run(std::min(deadline, limits.most), [&](int thread) {
        endgames_[thread].solve(root, exactly, graph_, threads_[thread], team_, thread);
      });
    };
    if (!root.proven()) run(false, kLongestSolve * limits.usual);
    if (!root.proven()) return false;
    run(true, team_.seconds() + kForTheMargin * limits.usual);
    return true;
  }

  bool is_lost(Node<G>& node, const Edge& edge) { return std::get<0>(rank(node, edge)) < 0; }

  // Higher is better: by what is proven of its result, then of its margin, and then by its value.
  std::tuple<float, int, float, float> rank(Node<G>& node, const Edge& edge) {
    const bool solved = node.proven();
    if (!edge.child.get()) return {solved ? -2 : 0, -kWidestMargin, kUnvisited, edge.prior};
    const Node<G>& child = graph_[edge.child.get()];
    const int sign = child.sign_for(node), visits = edge.visits.get();
    const float q = sign * child.value();
    const int low = sign > 0 ? child.low.get() : -child.high.get();
    if (solved) {
      const bool by_margin = q > 0 || node.low.get() == node.high.get();
      return {child.proven() ? q : -2, by_margin ? low : 0, visits, edge.prior};
    }
    // A move that is sure of a draw is played, unless the search hopes for more.
    const bool holds = (child.proven() ? q : low >= 0 ? 0 : -1) >= node.mean.get();
    const float doubted = visits ? q - kDoubt / std::sqrt(float(visits)) : kUnvisited;
    return {child.proven() && q <= -1 ? -1 : holds, -kWidestMargin, doubted, edge.prior};
  }

  const Edge* best_edge(Node<G>& node) {
    const auto edges = node.edges();
    return &*std::ranges::max_element(edges, {}, [&](const Edge& e) { return rank(node, e); });
  }

  // A node has the history of the line that came to it first, so the line is played out from the
  // true `position`, and ends where the rules of repetition forbid it to go on.
  std::vector<int> line_from(const Edge* edge, G position) {
    std::vector<int> line;
    while (std::ranges::count(position.legal(), edge->action)) {
      line.push_back(edge->action);
      if (!edge->child.get()) break;
      position = position.after(edge->action);
      Node<G>& node = graph_[edge->child.get()];
      if (!node.edge_count || is_chance(node.position) || !(edge = best_edge(node))->child.get())
        break;
    }
    return line;
  }

  SearchResult conclusion(Node<G>& root, const G& position) {
    SearchResult thought;
    thought.value = root.value();
    thought.proven = root.proven();
    if (root.low.get() == root.high.get()) thought.margin = root.low.get();
    thought.line = line_from(best_edge(root), position);
    const float best = std::get<0>(rank(root, *best_edge(root)));
    for (const Edge& edge : root.edges()) {
      const int visits = std::max<int>(edge.visits.get(), edge.action == thought.line[0]);
      if (std::get<0>(rank(root, edge)) == best) thought.visits.emplace_back(edge.action, visits);
    }
    return thought;
  }

  // Of the best moves. One that has not been tried has no line, unless it is to be played.
  std::vector<Variation> variations(Node<G>& root, const G& position, size_t lines) {
    std::vector<Variation> found;
    if (!lines) return found;
    std::vector<const Edge*> edges;
    for (const Edge& edge : root.edges()) edges.push_back(&edge);
    std::ranges::stable_sort(edges, std::greater{}, [&](const Edge* e) { return rank(root, *e); });
    for (const Edge* edge : edges) {
      const Id id = edge->child.get();
      if (found.size() == lines || (!id && !found.empty())) continue;
      const float value = id ? graph_[id].sign_for(root) * graph_[id].value() : root.value();
      found.push_back(
          {line_from(edge, position), score_of(value), {}, edge->visits.get(), edge->prior});
    }
    return found;
  }

  static float score_of(float value) { return std::atanh(0.9999f * value); }

  static auto endgame() {
    if constexpr (HasTimedSolver<G>) {
      return Endgame<G>{};
    } else {
      return 0;
    }
  }

  Graph<G> graph_;
  std::vector<Simulations<G>> threads_;
  std::vector<decltype(endgame())> endgames_;
  SearchThreads team_;
  size_t room_ = 0;         // in the graph's table, for so many visits of the root
  Id last_root_ = 0;        // if the last search ended well
  std::vector<int> among_;  // what that one could choose from
};

}  // namespace sparring::engine
