// One position's tree search, paused wherever it needs the network so that many can share a batch.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <stdexcept>
#include <variant>
#include <vector>

#include "games/game.hpp"
#include "numeric/random.hpp"
#include "search/forced_wins.hpp"
#include "search/gumbel.hpp"
#include "search/node.hpp"
#include "search/puct.hpp"
#include "search/settings.hpp"
#include "search/trajectory.hpp"

namespace sparring {

// Use: start() or follow(), then resume() with the evaluations of its leaves until done(), then
// decide(). The tree's memory is kept from one search to the next. Not thread-safe.
template <Game G>
class Search {
 public:
  // With a `width` above 1 it gathers up to that many leaves at a time. Each counts as a loss until
  // its evaluation is in, which steers the next one elsewhere.
  Search(const SearchSettings& settings, uint64_t seed, int width = 1)
      : searches_(settings.algorithm != Algorithm::kNone),
        simulations_(searches_ * settings.simulations),
        prior_floor_(settings.prior_floor),
        width_(width),
        random_(seed),
        rule_(make_rule(settings)) {
    if (settings.simulations < 1 || settings.root_moves < 1 || !(settings.dirichlet_alpha > 0.0)) {
      throw std::invalid_argument("simulations, root_moves and dirichlet_alpha must be positive");
    }
    if (width < 1 || (width > 1 && settings.algorithm != Algorithm::kPuct)) {
      throw std::invalid_argument("only PUCT can gather several leaves at a time");
    }
  }

  // The root's logits are divided by `temperature`.
  void start(const G& position, int move_number, double temperature) {
    move_number_ = move_number;
    temperature_ = temperature;
    nodes_.clear();
    edges_.clear();
    visited_.clear();
    results_.clear();
    leaves_.assign(1, add_node(position, 0));
    if (nodes_[0].edge_count == 0) throw std::invalid_argument("the game is over");
    if (is_chance(position)) throw std::invalid_argument("the dice are to be rolled");
    if (searches_ && hides(position)) throw std::invalid_argument("it would see what is hidden");
  }

  // As start() on `position`, which these actions led to from the root. The evaluations below it
  // are kept, so it asks for fewer, and may be done at once. With no dice the result is the very
  // same.
  void follow(std::span<const int16_t> actions, const G& position, double temperature) {
    const int move_number = move_number_ + static_cast<int>(actions.size());
    int node = 0;
    for (const int action : actions) {
      const auto edges = view(nodes_[node]).edges;
      node = std::ranges::find(edges, action, &Edge::action)->child;
      if (node == 0 || nodes_[node].edge_count == 0)
        return start(position, move_number, temperature);
    }
    start_at(node, move_number, temperature);
  }

  // The same for a node that another search found, with the same evaluator.
  void follow(const Search& earlier, int node, int move_number, double temperature) {
    nodes_ = earlier.nodes_;
    edges_ = earlier.edges_;
    results_ = earlier.results_;
    start_at(node, move_number, temperature);
  }

  // Calls visit(position, node) wherever the next search of this game may start: at the evaluated
  // nodes one or two moves on, or at any if dice may come between.
  template <class Visit>
  void for_each_subtree(Visit visit) const {
    for (int i = 1; i < static_cast<int>(nodes_.size()); ++i) {
      const Node& node = nodes_[i];
      const bool near = HasChance<G> || nodes_[node.parent].parent == 0;
      if (node.known && node.edge_count && near) visit(node.position, i);
    }
  }

  // Between two searches.
  void set_simulations(int simulations) { simulations_ = searches_ * simulations; }

  // Ends it as soon as it has a move to give.
  void hurry() { set_simulations(1); }

  bool done() const { return leaves_.empty(); }
  size_t waiting() const { return leaves_.size(); }
  const G& leaf(size_t i = 0) const { return nodes_[leaves_[i]].position; }
  bool at_root() const { return leaves_[0] == 0; }
  Random& random() { return random_; }

  // Starts loading the two ends of the tree, the root and the leaf, which the network has pushed
  // out of the cache. GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch() const {
    prefetch_ends(edges_, 3);
    prefetch_ends(nodes_, 2);
    prefetch_ends(visited_, 2);
    __builtin_prefetch(leaves_.data());
  }

  // logits: [waiting(), actions], of which only the legal ones are read.
  // values: [waiting(), value_count()].
  void resume(const float* logits, const float* values) {
    std::visit(
        [&](auto& rule) {
          for (const int leaf : leaves_) {
            expand(nodes_[leaf], logits, *values);
            if (is_max_n()) results_[leaf] = by_seat(nodes_[leaf].position, values);
            values += value_count(nodes_[0].position);
            logits += action_count(nodes_[0].position);
            if (leaf == 0) begin(rule);
            if (width_ > 1) count_as_lost(leaf, -1);
            back_up(rule, leaf);
          }
          leaves_.clear();
          gather(rule);
        },
        rule_);
  }

  Decision<G> decide() {
    const NodeView all = view(nodes_[0]);
    const std::optional<float> proof = all.proof();
    Decision<G> decision(nodes_[0].position);
    // The rule is shown only the moves that are not proven to be worse than another.
    kept_.clear();
    int visits = 0;
    for (int i = 0; i < all.size(); ++i) {
      if (all.visits(i)) decision.choice(all.edges[i].action).visits = all.visits(i);
      if (proof ? all.result(i) != *proof : all.lost(i)) continue;
      kept_.push_back(all.edges[i]);
      visits += all.visits(i);
    }
    const NodeView root{kept_, all.visited, all.value, visits};
    Row<kMostLegal<G>> policy;
    std::visit(
        [&](const auto& rule) {
          decision.value = static_cast<float>(rule.target(root, policy));
          decision.action = root.edges[rule.choose(root, move_number_, random_)].action;
        },
        rule_);
    auto choice = decision.choices.begin();  // in the same order as the edges
    for (int i = 0; i < root.size(); ++i) {
      while (choice->action != root.edges[i].action) ++choice;
      choice->probability = static_cast<float>(policy[i]);
    }
    if (proof) decision.value = *proof;
    return decision;
  }

 private:
  using Rule = std::variant<Gumbel<kMostLegal<G>>, Puct<kMostLegal<G>>>;

  struct Node {
    G position;
    // For the mover: the network's, or the result if the game is over. A chance node has no value
    // of its own, and keeps here the quantile of its first roll.
    float value;
    int first_edge;
    int edge_count;
    int visits;  // through its edges
    int parent;
    bool known;               // whether it has its value
    bool has_priors = false;  // most nodes are never asked for them
    float at_least = -1;      // for the mover: the best result among its proven moves
  };

  [[gnu::always_inline]] static void prefetch(const Node& node) {
    if constexpr (requires { node.position.prefetch(); }) node.position.prefetch();
  }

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

  void start_at(int node, int move_number, double temperature) {
    move_number_ = move_number;
    temperature_ = temperature;
    keep_only(node);
    std::visit(
        [&](auto& rule) {
          begin(rule);
          gather(rule);
        },
        rule_);
  }

  // Once the root has its evaluation.
  template <class Selection>
  void begin(Selection& rule) {
    solved_ = false;
    first_roll_.reset();
    set_priors(nodes_[0]);
    rule.begin(view(nodes_[0]), move_number_, simulations_, random_);
  }

  static Rule make_rule(const SearchSettings& settings) {
    if (settings.algorithm == Algorithm::kPuct) return Puct<kMostLegal<G>>(settings);
    return Gumbel<kMostLegal<G>>(settings);
  }

  // Whether each player's value is backed up, since no one value tells the others.
  bool is_max_n() const { return value_count(nodes_[0].position) > 1; }

  NodeView view(const Node& node) {
    return {std::span(edges_).subspan(node.first_edge, node.edge_count), visited_.data(),
            node.value, node.visits};
  }

  int add_node(G position, int parent) {
    const int first_edge = static_cast<int>(edges_.size());
    float value = 1;
    // A short forced win is not left to the policy to find. Self-play seldom offers one, so the
    // policy does not expect it, and a disc-greedy beginner would wipe the network out.
    const int win = forced_win(position);
    if (win < 0) {
      const auto actions = position.legal();
      value = actions.empty() ? seen_by(position.mover(), result(position)) : 0;
      for (const int action : actions) edges_.push_back({.action = action});
    } else if (nodes_.empty()) {
      edges_.push_back({.action = win});  // the root still needs its move
    }
    const int edge_count = static_cast<int>(edges_.size()) - first_edge;
    if (value_count(position) > 1) {
      results_.push_back(edge_count ? Results{}
                                    : results_of(win < 0 ? position : position.after(win)));
    }
    nodes_.push_back(
        {std::move(position), value, first_edge, edge_count, 0, parent, edge_count == 0});
    visited_.emplace_back();
    if constexpr (HasChance<G>) {
      if (is_chance(nodes_.back().position)) prepare_dice(nodes_.back());
    }
    return static_cast<int>(nodes_.size()) - 1;
  }

  // The root's moves all meet the same rolls, so that luck does not tell them apart.
  void prepare_dice(Node& node) {
    const auto chances = node.position.chances();
    for (int i = 0; i < node.edge_count; ++i) edges_[node.first_edge + i].prior = chances[i];
    node.value = static_cast<float>(random_.uniform());
    if (node.parent == 0) first_roll_ = node.value = first_roll_.value_or(node.value);
  }

  // Masks first and normalises second, so that an illegal move's logit cannot matter.
  void expand(Node& node, const float* logits, float value) {
    bool finite = std::isfinite(value);
    for (Edge& edge : view(node).edges) finite &= std::isfinite(edge.logit = logits[edge.action]);
    if (!finite) throw std::domain_error("the network gave NaN or infinity");
    node.value = value;
    node.known = true;
  }

  void set_priors(Node& node) {
    node.has_priors = true;
    const std::span<Edge> edges = view(node).edges;
    const bool is_root = &node == &nodes_[0];
    const double cooling = is_root ? 1.0 / temperature_ : 1.0;
    Row<kMostLegal<G>> priors;
    for (int i = 0; i < node.edge_count; ++i) {
      priors[i] = edges[i].logit = static_cast<float>(edges[i].logit * cooling);
    }
    softmax(priors, node.edge_count);
    const double floor = prior_floor_ / node.edge_count;
    for (int i = 0; i < node.edge_count; ++i) {
      const double prior = (1.0 - prior_floor_) * priors[i] + floor;
      edges[i].prior = static_cast<float>(prior);
      // Gumbel's root goes by the logits. Below it they only name the likeliest move.
      if (is_root && floor > 0.0) edges[i].logit = static_cast<float>(portable_log(prior));
    }
  }

  // Runs simulations until enough of them wait for the network, all have been run, or the root is
  // proven.
  template <class Selection>
  void gather(const Selection& rule) {
    while (!solved_ && nodes_[0].visits < simulations_ &&
           static_cast<int>(leaves_.size()) < width_) {
      const int reached = descend(rule);
      if (nodes_[reached].known) {
        back_up(rule, reached);
      } else if (std::ranges::find(leaves_, reached) != leaves_.end()) {
        return;  // the search wants nothing else
      } else {
        leaves_.push_back(reached);
        if (width_ > 1) count_as_lost(reached, +1);
      }
    }
  }

  // Follows the rule from the root to a node that it has not been to, or cannot go on from. It goes
  // through chance nodes, so the network is only asked where a player is to move.
  template <class Selection>
  int descend(const Selection& rule) {
    for (int index = 0;;) {
      Node& node = nodes_[index];
      prefetch(node);
      Edge& edge = edges_[node.first_edge + select(rule, node)];
      if (edge.child == 0) {
        edge.child = static_cast<int>(nodes_.size());
        index = add_node(node.position.after(edge.action), index);
        if (!is_chance(nodes_[index].position)) return index;
        continue;
      }
      index = edge.child;
      const Visited& seen = visited_[index];
      if (seen.proven()) return index;
      if (!is_chance(nodes_[index].position) && (seen.visits == 0 || !nodes_[index].known)) {
        return index;
      }
    }
  }

  template <class Selection>
  int select(const Selection& rule, Node& node) {
    if (is_chance(node.position)) return spread_outcome(node.position, node.value, node.visits);
    if (!node.has_priors && node.visits >= Selection::kVisitsBeforePriors) set_priors(node);
    return &node == &nodes_[0] ? rule.select_at_root(view(node)) : rule.select(view(node));
  }

  // Adds the node's value to every edge above it, and a proof for as far up as that carries.
  // Where the rule skips proven moves, the best of them stands in for any value that is worse.
  template <class Selection>
  void back_up(const Selection&, int reached) {
    if constexpr (HasPlayers<G>) {
      if (is_max_n()) return back_up_each(reached, Selection::kSkipsProvenMoves);
    }
    const Node& node = nodes_[reached];
    double for_first_player = seen_by(node.position.mover(), node.value);
    bool proven = node.edge_count == 0;
    for (int child = reached; child != 0; child = nodes_[child].parent) {
      Node& parent = nodes_[nodes_[child].parent];
      const int mover = parent.position.mover();
      Visited& edge = visited_[child];
      if (edge.proven()) for_first_player = seen_by(mover, edge.result);
      const double value = seen_by(mover, for_first_player);
      parent.visits += 1;
      edge.visits += 1;
      edge.value_sum += value;
      if (Selection::kSkipsProvenMoves && !is_chance(parent.position)) {
        if (value < parent.at_least) for_first_player = seen_by(mover, parent.at_least);
        if (proven) parent.at_least = std::max(parent.at_least, static_cast<float>(value));
      }
      if (!proven) continue;
      edge.result = static_cast<float>(value);
      const NodeView seen = view(parent);
      const auto proof = is_chance(parent.position) ? seen.expected_proof() : seen.proof();
      if ((proven = proof.has_value())) for_first_player = seen_by(mover, *proof);
    }
    solved_ |= proven;
  }

  // The same for max^n (Luckhardt and Irani, 1986): an edge gets the value of whoever chooses it.
  // Once a node is proven, its results take the place of the network's.
  void back_up_each(int reached, bool skips_proven) {
    Results results = results_[reached];
    bool proven = nodes_[reached].edge_count == 0;
    for (int child = reached; child != 0; child = nodes_[child].parent) {
      Node& parent = nodes_[nodes_[child].parent];
      const bool rolls = is_chance(parent.position);
      Visited& edge = visited_[child];
      if (edge.proven()) results = results_[child];
      const float value = rolls ? 0 : results[parent.position.mover()];
      parent.visits += 1;
      edge.visits += 1;
      edge.value_sum += value;
      if (proven) results_[child] = results, edge.result = value;
      if (skips_proven && !rolls) {
        if (value < parent.at_least) results = proven_results(parent, parent.at_least);
        if (proven) parent.at_least = std::max(parent.at_least, value);
      }
      if (!proven) continue;
      const auto proof = rolls ? view(parent).expected_proof() : view(parent).proof();
      if ((proven = proof.has_value())) results = proven_results(parent, *proof);
    }
    solved_ |= proven;
  }

  // The mean of the proven moves that give the mover this result: it has no reason to prefer one.
  Results proven_results(const Node& node, float own) {
    const NodeView seen = view(node);
    std::array<double, kMostPlayers> sums = {};
    double total = 0;
    for (int i = 0; i < seen.size(); ++i) {
      if (seen.result(i) != own) continue;
      const double weight = is_chance(node.position) ? seen.prior(i) : 1;
      total += weight;
      for (int p = 0; p < kMostPlayers; ++p) sums[p] += weight * results_[seen.edges[i].child][p];
    }
    Results results;
    for (int p = 0; p < kMostPlayers; ++p) results[p] = static_cast<float>(sums[p] / total);
    return results;
  }

  // A loss for whoever chose each edge on the way, of either colour. -1 takes it back.
  void count_as_lost(int leaf, int times) {
    for (int child = leaf; child != 0; child = nodes_[child].parent) {
      nodes_[nodes_[child].parent].visits += times;
      visited_[child].visits += times;
      visited_[child].value_sum -= times;
    }
  }

  // Makes this node the root, drops whatever is not below it, and forgets visits and proofs. A
  // node comes after its parent, so one pass can move each towards the front.
  void keep_only(int root) {
    constexpr int kDropped = -1;
    for (const Node& node : nodes_) prefetch(node);
    moved_to_.assign(nodes_.size(), kDropped);
    const bool has_results = is_max_n();
    int nodes = 0, edges = 0;
    for (int old = root; old < static_cast<int>(nodes_.size()); ++old) {
      Node& node = nodes_[old];
      node.parent = old == root ? 0 : moved_to_[node.parent];
      if (node.parent == kDropped) continue;
      for (int i = 0; i < node.edge_count; ++i) edges_[edges + i] = edges_[node.first_edge + i];
      node.first_edge = edges;
      node.visits = 0;
      node.at_least = -1;
      edges += node.edge_count;
      if (has_results) results_[nodes] = results_[old];
      nodes_[moved_to_[old] = nodes++] = std::move(node);  // the old root is never kept
    }
    nodes_.erase(nodes_.begin() + nodes, nodes_.end());
    edges_.resize(edges);
    if (has_results) results_.resize(nodes);
    visited_.assign(nodes, {});
    for (Edge& edge : edges_) edge.child = edge.child ? moved_to_[edge.child] : 0;
  }

  bool searches_;
  int simulations_;
  double prior_floor_;
  int width_;
  int move_number_ = 0;
  double temperature_ = 1.0;
  bool solved_ = false;              // the root is proven
  std::optional<float> first_roll_;  // that the root's moves share
  Random random_;
  Rule rule_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Visited> visited_;  // of the edge into each node
  std::vector<Results> results_;  // of each node, in max^n
  std::vector<int> leaves_;       // the nodes that wait for the network
  std::vector<int> moved_to_;     // keep_only()'s scratch space
  std::vector<Edge> kept_;        // decide()'s
};

}  // namespace sparring
