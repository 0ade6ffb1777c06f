// Tree search over sampled states, for any number of players, each of whom seeks its own result.
//
// Information-set MCTS (Cowling, Powley and Whitehouse, 2012) grows one tree, with a node for each
// thing that a mover may know. Perfect-information Monte Carlo (Ginsberg, 2001) grows a tree for
// each sample, as if all could see it. Neither finds an equilibrium: the samples ignore what the
// others' moves give away, and nothing keeps the searcher's own moves from giving away as much.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "hidden/possible.hpp"
#include "search/node.hpp"
#include "search/settings.hpp"
#include "search/trajectory.hpp"

namespace sparring::hidden {

// Without a network it is UCT with random playouts, and with one PUCT. Not thread-safe.
template <Game G>
class Search {
 public:
  using Network = std::function<void(std::span<const G>, float* logits, float* values)>;

  Search(G start, const Sampling& settings, Network network = {})
      : start_(std::move(start)), settings_(settings), network_(std::move(network)) {}

  // If no state is found that fits what the mover has seen, nothing is visited.
  Decision<G> decide(const G& position, Random& random, void (*poll)()) {
    constexpr int kPollSimulations = 1024;
    nodes_.clear(), edges_.clear(), known_.clear(), met_.clear();
    has_played_out_ = false;
    mean_ = squares_ = 0, lowest_ = 1, highest_ = -1, finished_ = 0;
    const int wanted = std::min(settings_.samples, settings_.simulations);
    const std::vector<G> samples = possible_states(start_, position, wanted, random);
    for (int i = 0; i < settings_.simulations && !samples.empty(); ++i) {
      const int sample = i % samples.size();
      simulate(samples[sample], sample, random);
      if (poll && i % kPollSimulations == kPollSimulations - 1) poll();
    }
    return decision_at(position, random);
  }

 private:
  // Both are in standard deviations of the results, since a game may use little of its range.
  static constexpr double kUctExploration = 1.0, kPuctExploration = 2.0;
  static constexpr double kPriorFloor = 0.05;
  static constexpr double kDoubts = 2;  // imagined results of the widest spread
  static constexpr size_t kMostMet = 10'000;

  struct Node {
    int first_edge, edges, mover;
    bool is_root;
    int visits = 0;
    float value = 0;  // for the mover, before any visit
  };
  struct Edge {
    int action;
    float prior = 0;
    int visits = 0;
    float result_sum = 0;
  };

  // Samples are used again, and a user's rules are slow, so the positions on the way are kept.
  struct Met {
    G position;
    uint64_t line;  // a key of the sample and the actions since
    std::optional<uint64_t> sight = {};
  };

  Met* after(const Met& from, int action) {
    const uint64_t line = joined(from.line, action);
    auto found = met_.find(line);
    if (found == met_.end())
      found = met_.emplace(line, Met{from.position.after(action), line}).first;
    return &found->second;
  }

  void simulate(const G& start, int sample, Random& random) {
    const bool shared = hides(start) && !settings_.trees_apart;
    const int searcher = start.mover();
    if (met_.size() > kMostMet) met_.clear();
    // A key for each player's own moves and sights on the way, or in an open tree one for all.
    std::array<uint64_t, kMostPlayers> keys;
    keys.fill(settings_.trees_apart ? sample : 0);
    Results results;
    path_.clear();
    Met root{start, joined(0, sample)};
    for (Met* met = &root;;) {
      const G& at = met->position;
      if (is_over(at)) {
        results = results_of(at);
        break;
      }
      uint64_t& key = keys[shared && !is_chance(at) ? at.mover() : 0];
      if (is_chance(at)) {
        const int outcome = random_action(at, at.legal(), random);
        if (!shared) key = joined(key, outcome);
        met = after(*met, outcome);
        continue;
      }
      if (shared && !path_.empty()) {
        if (!met->sight) met->sight = sight_(at);
        key = joined(key, *met->sight);
      }
      for (const int action : at.legal()) key = 31 * key + action;  // a node's edges must be legal
      const auto [entry, is_new] = known_.try_emplace(key, nodes_.size());
      if (is_new) {
        add_node(at, random);
        if (network_ || !path_.empty()) results = network_ ? evaluate(at) : play_out(at, random);
        if (!path_.empty()) break;
      }
      const int edge = select(nodes_[entry->second]);
      path_.emplace_back(entry->second, edge);
      key = joined(key, edges_[edge].action);
      met = after(*met, edges_[edge].action);
    }
    for (const auto& [node, edge] : path_) {
      nodes_[node].visits += 1;
      edges_[edge].visits += 1;
      edges_[edge].result_sum += results[nodes_[node].mover];
    }
    const double change = results[searcher] - mean_;  // Welford's running variance
    mean_ += change / ++finished_;
    squares_ += change * (results[searcher] - mean_);
    lowest_ = std::min<double>(lowest_, results[searcher]);
    highest_ = std::max<double>(highest_, results[searcher]);
  }

  // Its edges are in a random order, which is the order that they are first tried in.
  void add_node(const G& at, Random& random) {
    const int first = static_cast<int>(edges_.size());
    Node& node = nodes_.emplace_back(Node{first, 0, at.mover(), path_.empty()});
    for (const int action : at.legal()) {
      edges_.push_back({action});
      std::swap(edges_.back(), edges_[first + random.below(++node.edges)]);
    }
  }

  // Also gives the newest node its priors.
  Results evaluate(const G& at) {
    Results values;
    logits_.resize(action_count(at));
    network_({&at, 1}, logits_.data(), values.data());
    Node& node = nodes_.back();
    Edge* edges = &edges_[node.first_edge];
    Row<kMostLegal<G>> priors;
    for (int i = 0; i < node.edges; ++i) priors[i] = logits_[edges[i].action];
    softmax(priors, node.edges);
    for (int i = 0; i < node.edges; ++i) {
      edges[i].prior = static_cast<float>((1 - kPriorFloor) * priors[i] + kPriorFloor / node.edges);
    }
    node.value = values[0];
    return by_seat(at, values.data());
  }

  Results play_out(G at, Random& random) {
    if constexpr (requires { at.play_out(random); }) {
      if (const auto results = at.play_out(random, std::exchange(has_played_out_, true)))
        return *results;
    }
    while (!is_over(at)) at = at.after(random_action(at, at.legal(), random));
    return results_of(at);
  }

  int select(const Node& node) const {
    const Edge* edges = &edges_[node.first_edge];
    if (!network_ && node.visits < node.edges) return node.first_edge + node.visits;
    // One safe move, played again and again, must not make the results seem to have no spread.
    const double deviation = std::sqrt((squares_ + kDoubts) / (finished_ + kDoubts));
    const double spread = std::max(deviation, (highest_ - lowest_) / 4);
    const double scale = network_ ? kPuctExploration * spread * std::sqrt(1.0 + node.visits)
                                  : kUctExploration * spread * std::sqrt(portable_log(node.visits));
    return node.first_edge + argmax(node.edges, [&](int i) {
             const Edge& edge = edges[i];
             const double mean = edge.visits ? edge.result_sum / edge.visits : node.value;
             return mean + scale * (network_ ? edge.prior / (1.0 + edge.visits)
                                             : 1 / std::sqrt(edge.visits));
           });
  }

  // The action with the most visits in all the trees, and among those the best.
  Decision<G> decision_at(const G& position, Random& random) const {
    Decision<G> decision(position);
    std::vector<Choice>& choices = decision.choices;
    std::vector<double> sums(choices.size());
    for (const Node& node : nodes_) {
      for (int i = 0; i < node.edges * node.is_root; ++i) {
        const Edge& edge = edges_[node.first_edge + i];
        const auto choice = std::ranges::find(choices, edge.action, &Choice::action);
        if (choice == choices.end()) continue;
        choice->visits += edge.visits;
        sums[choice - choices.begin()] += edge.result_sum;
      }
    }
    const int count = static_cast<int>(choices.size());
    const int best = argmax(count, [&](int i) {
      return choices[i].visits + sums[i] / (4.0 * std::max(1, choices[i].visits)) +
             1e-9 * random.uniform();
    });
    for (Choice& choice : choices) {
      choice.probability = finished_ ? float(choice.visits) / finished_ : 1.0f / count;
    }
    decision.action = choices[best].action;
    decision.value = static_cast<float>(sums[best] / std::max(1, choices[best].visits));
    return decision;
  }

  G start_;
  Sampling settings_;
  Network network_;
  Sight<G> sight_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::unordered_map<uint64_t, int> known_;  // the nodes, by key
  std::vector<std::pair<int, int>> path_;    // the nodes and edges of a simulation
  std::unordered_map<uint64_t, Met> met_;
  std::vector<float> logits_;
  bool has_played_out_ = false;
  double mean_ = 0, squares_ = 0, lowest_ = 1, highest_ = -1;  // of the searcher's results
  int finished_ = 0;
};

}  // namespace sparring::hidden
