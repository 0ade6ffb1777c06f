// The classic ways to learn a value from self-play. They differ only in which positions are moved
// towards which values, and targets() says that for each. All values are for player 0.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "bots/ordering.hpp"
#include "models/classic/value.hpp"

namespace sparring {

enum class Rule { kMonteCarlo, kTd0, kTdLambda, kTdRoot, kTdLeaf, kTreeStrap };

inline Rule rule_named(const std::string& name) {
  constexpr std::array<std::string_view, 6> kNames = {"monte-carlo", "td0",     "td-lambda",
                                                      "td-root",     "td-leaf", "treestrap"};
  const auto found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw std::invalid_argument("no rule named " + name);
  return static_cast<Rule>(found - kNames.begin());
}

// This position's value should lie within these bounds.
template <Game G>
struct Target {
  G position;
  float low, high;
};

// The rules that search are for games without dice. Not thread-safe.
template <Game G>
class Teacher {
  using Value = FeatureValue<G>;

 public:
  Teacher(const Value& model, Rule rule, int depth, float lambda)
      : model_(model), rule_(rule), depth_(depth), lambda_(lambda) {}

  // `game` is the positions of a game in order, from any point to its end. After a repetition
  // the last position does not show the result.
  const std::vector<Target<G>>& targets(std::span<const G> game, float result) {
    targets_.clear();
    result_ = result;
    switch (rule_) {
      case Rule::kMonteCarlo:  // each position, towards the result
        teach(game, values(game), 1);
        break;
      case Rule::kTd0:  // each position, towards the next one's value
        teach(game, values(game), 0);
        break;
      case Rule::kTdLambda:  // each position, towards a blend of all later values
        teach(game, values(game), lambda_);
        break;
      case Rule::kTdRoot:  // each position, towards the next one's searched value (Samuel)
        teach(game, values(leaves(game)), 0);
        break;
      case Rule::kTdLeaf: {  // each search's leaf, towards later searched values (KnightCap)
        const std::vector<G> found = leaves(game);
        teach(found, values(found), lambda_);
        break;
      }
      case Rule::kTreeStrap:  // every node of each search, towards its own searched value (Meep)
        for (const G& position : game) search(position, depth_, -kOpen, kOpen, &targets_);
        break;
    }
    return targets_;
  }

 private:
  static constexpr float kOpen = 2;  // beyond any value

  struct Leaf {
    G position;
    float value;
  };

  // Gives each pupil its lambda-return: R[t] = (1 - lambda) values[t + 1] + lambda R[t + 1].
  void teach(std::span<const G> pupils, std::vector<float> values, float lambda) {
    values.back() = result_;
    float target = values.back();
    for (size_t t = pupils.size() - 1; t-- > 0;) {
      target = (1 - lambda) * values[t + 1] + lambda * target;
      if (!is_over(pupils[t])) targets_.push_back({pupils[t], target, target});
    }
  }

  std::vector<float> values(std::span<const G> positions) const {
    std::vector<float> all;
    for (const G& position : positions) all.push_back(model_.value(position));
    return all;
  }

  // Where best play from each position leads. A search's value is that of its leaf.
  std::vector<G> leaves(std::span<const G> positions) const {
    std::vector<G> all;
    for (const G& at : positions) all.push_back(search(at, depth_, -kOpen, kOpen).position);
    return all;
  }

  // Alpha-beta, with captures played out. Where it cuts off, what it learns about a node is
  // only a bound.
  Leaf search(const G& position, int depth, float alpha, float beta,
              std::vector<Target<G>>* nodes = nullptr) const {
    const bool may_stand = depth <= 0 && !is_forcing(position);
    if ((may_stand && !HasQuiescence<G>) || is_over(position))
      return {position, model_.value(position)};
    const int mover = position.mover();
    Leaf best{position, seen_by(mover, -kOpen)};
    float low = alpha, high = beta;
    const auto cuts_off = [&](const Leaf& leaf) {
      if (seen_by(mover, leaf.value) > seen_by(mover, best.value)) best = leaf;
      if (mover == 0) low = std::max(low, best.value);
      if (mover == 1) high = std::min(high, best.value);
      return low >= high;
    };
    if (may_stand && cuts_off({position, model_.value(position)})) return best;
    for (const int action : promising(position, depth)) {
      const G next = position.after(action);
      if (cuts_off(search(next, depth - !is_mid_turn(next), low, high, nodes))) break;
    }
    if (nodes && !may_stand && !is_forcing(position)) {
      // The value is only ever asked of quiet positions, so it is those that learn.
      const G quiet = HasQuiescence<G> ? search(position, 0, -kOpen, kOpen).position : position;
      if (!is_over(quiet))
        nodes->push_back(
            {quiet, best.value > alpha ? best.value : -1, best.value < beta ? best.value : 1});
    }
    return best;
  }

  const Value& model_;
  Rule rule_;
  int depth_;
  float lambda_;
  float result_ = 0;
  std::vector<Target<G>> targets_;
};

}  // namespace sparring
