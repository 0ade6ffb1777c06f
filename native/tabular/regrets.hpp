// Counterfactual regret minimisation over a whole tree (Zinkevich et al. 2007). A Number is one
// number, or a vector of them for several lines of play at once.
#pragma once

#include <algorithm>
#include <cmath>

namespace sparring::tabular {

inline constexpr int kEnd = -2;  // the mover where the game is over

// Discounted CFR (Brown and Sandholm 2019). After iteration t, positive regrets are multiplied by
// t^alpha / (t^alpha + 1), negative ones likewise with beta, and the average by (t / (t +
// 1))^gamma. Infinite powers give plain CFR, and CFR+.
struct Powers {
  double alpha, beta, gamma;
};

template <class Real>
class Discounts {
 public:
  // For the iteration that follows so many.
  Discounts(const Powers& powers, double done)
      : positive_(share(done, powers.alpha)),
        negative_(share(done, powers.beta)),
        average_(std::pow(done / (done + 1), powers.gamma)) {}

  template <class Number>
  Number regret(Number before, Number gain) const {
    return flushed(before > 0 ? before * positive_ : before * negative_) + gain;
  }
  template <class Number>
  Number average(Number before, Number played) const {
    return flushed(before * average_) + played;
  }

 private:
  static Real share(double t, double power) {
    return std::isinf(power) ? power > 0 : 1 - 1 / (std::pow(t, power) + 1);
  }
  // Rounds to 0 what would fade into subnormal numbers, which are slow.
  template <class Number>
  static Number flushed(Number x) {
    return x + Real(1e-22) - Real(1e-22);
  }

  Real positive_, negative_, average_;
};

// Regret matching: each action in proportion to its positive regret, or all alike if none has any.
template <class Number, class Regret>
inline void match_regrets(int actions, Regret regret_of, Number* strategy) {
  Number sum = {};
  for (int a = 0; a < actions; ++a) {
    const Number regret = regret_of(a);
    sum += strategy[a] = regret > 0 ? regret : Number{};
  }
  const Number extra = sum > 0 ? Number{} : Number{} + 1;
  Number count = {};
  for (int a = 0; a < actions; ++a) count += extra;
  const Number scale = 1 / (sum + count);
  for (int a = 0; a < actions; ++a) strategy[a] = (strategy[a] + extra) * scale;
}

// Adds to `values` what a node is worth to one player, for each hand that it may hold. `reach` is
// how often the others come there with each of theirs. The visitor has:
//   player, hands(), mover(node), actions(node), after(node, action);
//   settle(node, reach, values, spare)  where no player moves;
//   split(node, reach, parts)           the reach of each of another player's actions;
//   choose(node, parts, values)         from the values of each of its own.
// `spare` has room for the parts of all the nodes along any line.
template <class Visitor, class Node, class Number>
void sweep(Visitor& visitor, Node node, const Number* reach, Number* values, Number* spare) {
  const int mover = visitor.mover(node);
  if (mover < 0) return visitor.settle(node, reach, values, spare);
  const int hands = visitor.hands(), actions = visitor.actions(node);
  Number *parts = spare, *rest = spare + actions * hands;
  if (mover == visitor.player) {
    for (int a = 0; a < actions; ++a) {
      std::fill_n(parts + a * hands, hands, Number{});
      sweep(visitor, visitor.after(node, a), reach, parts + a * hands, rest);
    }
    visitor.choose(node, parts, values);
  } else {
    visitor.split(node, reach, parts);
    for (int a = 0; a < actions; ++a)
      sweep(visitor, visitor.after(node, a), parts + a * hands, values, rest);
  }
}

}  // namespace sparring::tabular
