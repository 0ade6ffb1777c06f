// MC-RAVE (Gelly and Silver, 2011). A move is judged by the playouts that began with it, and until
// there are enough of those, by all in which the same side played it at any time.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "games/game.hpp"
#include "search/node.hpp"

namespace sparring {

// A game whose moves mean much the same whenever they are made specialises this, with
// finish(position, random, played). That plays a quick game, calls played(action, mover) for each
// move, and returns 1, 0 or -1 for player 0.
template <class G>
struct Playouts;

template <class G>
concept HasPlayouts = requires { sizeof(Playouts<G>); };

template <Game G>
struct NoPrior {
  static constexpr float kExperience = 10;  // the playouts that its opinion is worth
  float operator()(const G&, int) const { return 0; }
};

// prior(position, action) is the mover's value of a move. Only how it differs from that of the
// other moves counts. Not thread-safe.
template <Game G, class Prior = NoPrior<G>>
class Rave {
 public:
  // `poll` is called now and then, and may throw to end the search.
  Rave(int simulations, void (*poll)(), Prior prior = {})
      : simulations_(simulations), poll_(poll), prior_(prior) {}

  int move(const G& position, Random& random) {
    constexpr int kPollSimulations = 1024;
    nodes_.assign(1, {});
    expand(0, position, random);
    for (int i = 1; i <= simulations_ && nodes_[0].children > 1; ++i) {
      first_by_.fill(kNobody);
      simulate(0, position, random);
      if (i % kPollSimulations == 0) poll_();
    }
    const Node* children = &nodes_[nodes_[0].first_child];
    return children[argmax(nodes_[0].children, [&](int i) { return children[i].visits; })].action;
  }

 private:
  static constexpr int8_t kNobody = -1;
  static constexpr float kVisitsToExpand = 2;
  static constexpr float kEquivalence = 1500;  // visits, at which both estimates are trusted alike

  // Sums are of results for the player who made `action`.
  struct Node {
    int action = 0, first_child = 0, children = 0;
    float visits = 0, sum = 0;
    float shared_visits = 0, shared_sum = 0;  // all moves as first

    float value() const {
      const float own = visits + visits * shared_visits / kEquivalence;
      return (shared_sum + (visits ? own * sum / visits : 0)) / (shared_visits + own);
    }
  };

  // Returns the result for player 0.
  float simulate(int index, const G& position, Random& random) {
    if (is_over(position)) return static_cast<float>(outcome(position));
    if (nodes_[index].children == 0) {
      if (nodes_[index].visits < kVisitsToExpand) {
        return Playouts<G>::finish(position, random, [&](int action, int mover) {
          if (first_by_[action] == kNobody) first_by_[action] = static_cast<int8_t>(mover);
        });
      }
      expand(index, position, random);
    }
    const int first = nodes_[index].first_child, count = nodes_[index].children;
    const int chosen = first + argmax(count, [&](int i) { return nodes_[first + i].value(); });
    const int action = nodes_[chosen].action, mover = position.mover();
    const float result = simulate(chosen, position.after(action), random);
    first_by_[action] = static_cast<int8_t>(mover);
    nodes_[chosen].visits += 1;
    nodes_[chosen].sum += seen_by(mover, result);
    for (Node& child : std::span(nodes_).subspan(first, count)) {
      if (first_by_[child.action] != mover) continue;
      child.shared_visits += 1;
      child.shared_sum += seen_by(mover, result);
    }
    return result;
  }

  // In a random order, which settles ties.
  void expand(int index, const G& position, Random& random) {
    const int first = nodes_[index].first_child = static_cast<int>(nodes_.size());
    float total = 0;
    for (const int action : candidates(position)) {
      const float sum = Prior::kExperience * prior_(position, action);
      total += sum;
      nodes_.push_back({.action = action, .shared_visits = Prior::kExperience, .shared_sum = sum});
      std::swap(nodes_.back(), nodes_[first + random.below(++nodes_[index].children)]);
    }
    for (Node& child : std::span(nodes_).subspan(first))
      child.shared_sum -= total / nodes_[index].children;
  }

  int simulations_;
  void (*poll_)();
  Prior prior_;
  std::vector<Node> nodes_;
  std::array<int8_t, G::kActions> first_by_;  // who made each move first, from here on
};

}  // namespace sparring
