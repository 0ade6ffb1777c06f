// The positions that the engine has evaluated. Lines that transpose share a node.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "engine/shared.hpp"
#include "games/stones.hpp"
#include "search/forced_wins.hpp"

namespace sparring::engine {

using Id = uint32_t;  // a node's place in the graph's memory, in words; 0 is none

inline constexpr float kUnproven = std::numeric_limits<float>::quiet_NaN();
inline constexpr int kWidestMargin = 100;

// On the mover's final lead.
struct Bounds {
  int low, high;
};

struct Edge {
  float prior;  // or the chance of an outcome
  uint16_t action;
  Shared<int16_t> in_flight = 0;  // simulations that have gone down it and are not back
  Shared<Id> child = 0;
  Shared<int32_t> visits = 0;
  Shared<float> q = 0;  // the child's value for this edge's mover, when it was last looked at
};

// Its edges follow it in memory. Values are from -1 to 1, for its mover.
template <Game G>
struct alignas(8) Node {
  G position;
  int edge_count;      // 0 if it was proven without the network
  float estimate = 0;  // the network's
  Shared<float> mean = 0, result = kUnproven;
  Shared<float> variance = 0;  // of the values that make up the mean
  Shared<int32_t> visits = 0;
  Id moved_to = 0;  // scratch space for Graph::keep()
  // The solver's: bounds on the mover's final lead, and the threads that are at work below.
  Shared<int8_t> low = -kWidestMargin, high = kWidestMargin;
  Shared<int16_t> busy = 0;

  std::span<Edge> edges() { return {reinterpret_cast<Edge*>(this + 1), size_t(edge_count)}; }
  bool proven() const { return !std::isnan(result.get()); }
  float value() const { return proven() ? result.get() : mean.get(); }
  // +1 if what is good for this node's mover is good for that one's, and otherwise -1.
  int sign_for(const Node& other) const {
    return seen_by(position.mover(), seen_by(other.position.mover(), 1));
  }

  void narrow(Bounds bounds) {
    low.raise_to(static_cast<int8_t>(bounds.low));
    high.lower_to(static_cast<int8_t>(bounds.high));
    const int least = low.get(), most = high.get();
    if (least > 0 || most < 0 || least == most) result.set((least > 0) - (most < 0));
  }
};

// Threads may find and add nodes at the same time. keep() needs the graph to itself.
template <Game G>
class Graph {
 public:
  // The memory is reserved, and only used as nodes are added.
  explicit Graph(size_t bytes) : capacity_(bytes / sizeof(Word)), words_(new Word[capacity_]) {
#ifdef __linux__
    // Threads that take it in small pages hold each other up. Without huge ones it still works.
    constexpr uintptr_t kHugePage = 2 << 20;
    const uintptr_t start = reinterpret_cast<uintptr_t>(words_.get()), skip = -start % kHugePage;
    if (skip < bytes) madvise(reinterpret_cast<void*>(start + skip), bytes - skip, MADV_HUGEPAGE);
#endif
  }
  ~Graph() { keep(0, 0); }

  Node<G>& operator[](Id id) { return *std::launder(reinterpret_cast<Node<G>*>(&words_[id])); }
  size_t bytes() const { return used_.get() * sizeof(Word); }

  Id find(const G& position) {
    const uint64_t hash = hash_of(position);
    for (size_t i = 0; i < kProbes && !table_.empty(); ++i) {
      const uint64_t entry = slot(hash, i).get();
      if (!entry || holds(entry, hash, position)) return static_cast<Id>(entry);
    }
    return 0;
  }

  // Whether a position needs the network before it can be added.
  static bool needs_network(const G& position) {
    return !is_chance(position) && !position.legal().empty() && forced_win(position) < 0;
  }

  // The add functions give 0 when the memory is full.
  Id add_by_rules(const G& position) {
    const auto actions = position.legal();
    const bool rolls = is_chance(position) && !actions.empty();
    const Id id = allocate(position, rolls ? static_cast<int>(actions.size()) : 0);
    if (!id) return 0;
    Node<G>& node = (*this)[id];
    if (actions.empty()) {
      node.result = seen_by(position.mover(), result(position));
    } else if (!rolls) {
      node.narrow({1, kWidestMargin});  // a forced win
    } else if constexpr (HasChance<G>) {
      for (int i = 0; i < node.edge_count; ++i) {
        new (&node.edges()[i]) Edge{position.chances()[i], uint16_t(actions[i])};
      }
    }
    return publish(id);
  }

  Id add_solved(const G& position, Bounds bounds) {
    const Id id = allocate(position, 0);
    if (id) (*this)[id].narrow(bounds);
    return id ? publish(id) : 0;
  }

  // logits: [actions], of which only the legal ones are read.
  Id add_evaluated(const G& position, const float* logits, float value) {
    return add_evaluated(position, position.legal(), logits, value);
  }

  // With edges for only these of its legal actions.
  template <class Actions>
  Id add_evaluated(const G& position, const Actions& actions, const float* logits, float value) {
    float top = logits[actions[0]], sum = 0, all = value;
    for (const int action : actions) {
      top = std::max(top, logits[action]);
      all += logits[action];
    }
    if (!std::isfinite(all)) throw std::domain_error("the network gave NaN or infinity");
    const Id id = allocate(position, static_cast<int>(actions.size()));
    if (!id) return 0;
    Node<G>& node = (*this)[id];
    node.mean = node.estimate = value;
    for (int i = 0; i < node.edge_count; ++i) {
      const float weight = std::exp((logits[actions[i]] - top) * (1 / kPolicyTemperature));
      new (&node.edges()[i]) Edge{weight, uint16_t(actions[i])};
      sum += node.edges()[i].prior;
    }
    const float scale = (1 - kPriorFloor) / sum, floor = kPriorFloor / node.edge_count;
    for (Edge& edge : node.edges()) edge.prior = edge.prior * scale + floor;
    return publish(id);
  }

  // Drops all that cannot be reached from `root`, which may be none, and makes the table large
  // enough for so many more nodes. Returns the root's new id.
  Id keep(Id root, size_t more) {
    const size_t kept = mark(root);
    const size_t wanted = 2 * (kept + std::min(more, capacity_ / kTypicalWords));
    table_.assign(std::bit_ceil(std::max<size_t>(wanted, 1024)), 0);
    const Id end = used_.get();
    Id used = 1;
    for (Id id = 1; id < end; id += words((*this)[id].edge_count)) {
      Node<G>& node = (*this)[id];
      if (node.moved_to) node.moved_to = std::exchange(used, used + words(node.edge_count));
    }
    for (Id id = 1; id < end && kept; id += words((*this)[id].edge_count)) {
      if ((*this)[id].moved_to) point_to_new_places((*this)[id]);
    }
    root = root ? (*this)[root].moved_to : 0;
    for (Id id = 1; id < end;) id += slide((*this)[id]);
    used_ = used;
    return root;
  }

 private:
  using Word = uint64_t;
  static constexpr size_t kProbes = 8;
  static constexpr size_t kTypicalWords = 32;
  // The policy was trained to agree with short searches, and is too sure of itself for long ones.
  static constexpr float kPolicyTemperature = 1.4f;
  static constexpr float kPriorFloor = 0.18f;  // the share that is spread evenly

  static Id words(int edges) {
    return static_cast<Id>((sizeof(Node<G>) + edges * sizeof(Edge) - 1) / sizeof(Word) + 1);
  }

  // An entry is the upper half of a hash, and then an id.
  Shared<uint64_t>& slot(uint64_t hash, size_t probe) {
    return table_[(hash + probe) & (table_.size() - 1)];
  }

  bool holds(uint64_t entry, uint64_t hash, const G& position) {
    if ((entry ^ hash) >> 32) return false;
    return key_of((*this)[static_cast<Id>(entry)].position) == key_of(position);
  }

  Id allocate(const G& position, int edges) {
    Id id = used_.get();
    do {
      if (id + words(edges) > capacity_) return 0;
    } while (!used_.replace(id, id + words(edges)));
    new (&words_[id]) Node<G>{position, edges};
    return id;
  }

  // Gives the node that was there first, if another has the same position.
  Id publish(Id id) {
    const G& position = (*this)[id].position;
    const uint64_t hash = hash_of(position);
    for (size_t i = 0; i < kProbes; ++i) {
      uint64_t entry = slot(hash, i).get();
      if (!entry && slot(hash, i).replace(entry, hash >> 32 << 32 | id)) break;
      if (holds(entry, hash, position)) return static_cast<Id>(entry);
    }
    return id;
  }

  size_t mark(Id root) {
    std::vector<Id> found;
    const auto visit = [&](Id id) {
      if (id && !std::exchange((*this)[id].moved_to, id)) found.push_back(id);
    };
    visit(root);
    for (size_t i = 0; i < found.size(); ++i) {
      for (const Edge& edge : (*this)[found[i]].edges()) visit(edge.child.get());
    }
    return found.size();
  }

  void point_to_new_places(Node<G>& node) {
    node.busy = 0;  // an interruption may have left these counts
    for (Edge& edge : node.edges()) {
      edge.in_flight = 0;
      if (const Id child = edge.child.get()) edge.child = (*this)[child].moved_to;
    }
  }

  // Moves it towards the front, or destroys it. Returns its size in words.
  Id slide(Node<G>& node) {
    const std::span<Edge> edges = node.edges();
    Node<G> held = std::move(node);
    node.~Node();
    if (const Id id = std::exchange(held.moved_to, 0)) {
      Node<G>* moved = new (&words_[id]) Node<G>(std::move(held));
      std::memmove(moved->edges().data(), edges.data(), edges.size_bytes());
      publish(id);
    }
    return words(static_cast<int>(edges.size()));
  }

  size_t capacity_;  // in words
  std::unique_ptr<Word[]> words_;
  std::vector<Shared<uint64_t>> table_;
  alignas(64) Shared<Id> used_ = 1;  // on a cache line of its own, since every thread writes it
};

}  // namespace sparring::engine
