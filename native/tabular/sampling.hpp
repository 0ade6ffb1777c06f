// The methods that learn a table from sampled games. An Episode is a game's tree, with any cards
// already dealt. It has:
//   root(), mover(node), actions(node), after(node, action), payoff(node, player);
//   rolled(node, random)  the node after chance has moved, if it is to;
//   cells(node)           one for each action of the mover's information set;
//   scratch(node)         room for a number for each;
//   foresee(node)         which may fetch the cells of its children into the cache;
//   spread(node)          how far apart its payoffs lie.
// Threads share the cells without locks. An update is now and then lost, which is only more noise.
#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "numeric/random.hpp"
#include "tabular/regrets.hpp"

namespace sparring::tabular {

struct Cell {
  float value;   // a regret, or a mean payoff
  float weight;  // in the average strategy
};

inline float read(float& number) { return std::atomic_ref(number).load(std::memory_order_relaxed); }

// Rounds up or down at random, so that a step far below a float's precision still counts on
// average.
inline void add(float& number, double step, uint64_t noise) {
  constexpr uint64_t kLost = (1 << 29) - 1;  // the bits of a double that a float lacks
  const uint64_t bits = std::bit_cast<uint64_t>(read(number) + step) + (noise & kLost);
  std::atomic_ref(number).store(static_cast<float>(std::bit_cast<double>(bits & ~kLost)),
                                std::memory_order_relaxed);
}

// An action, with a chance in proportion to its weight. `point` is from 0 to their sum.
template <class Weights>
int action_at(const Weights& weights, int actions, float point) {
  int action = 0;
  for (int a = 0; a + 1 < actions; ++a) action += (point -= weights[a]) >= 0;
  return action;
}

// The top 24 of these random bits, from 0 to below 1.
inline float fraction(uint64_t noise) { return static_cast<int>(noise >> 40) * 0x1p-24f; }

// External sampling (Lanctot et al. 2009): a player tries all its own actions, and the others draw
// theirs. As in linear CFR, the regrets of game t count t times. The average counts it t^2 times.
template <class Episode>
class MonteCarloCfr {
 public:
  MonteCarloCfr(const Episode& episode, double done, Random& random)
      : episode_(episode), weight_(done + 1), random_(random) {}

  void run() {
    for (player_ = 0; player_ < episode_.players(); ++player_) value(episode_.root());
  }

 private:
  template <class Node>
  float value(Node node) {
    for (;;) {
      node = episode_.rolled(node, random_);
      const int mover = episode_.mover(node);
      if (mover == kEnd) return episode_.payoff(node, player_);
      const int actions = episode_.actions(node);
      Cell* cells = episode_.cells(node);
      episode_.foresee(node);
      auto strategy = episode_.scratch(node);
      match_regrets(actions, [&](int a) { return read(cells[a].value); }, strategy.data());
      const uint64_t noise = random_.bits();
      if (mover == (player_ + 1) % episode_.players()) {
        for (int a = 0; a < actions; ++a)
          add(cells[a].weight, weight_ * weight_ * kSmall * strategy[a], noise);
      }
      if (mover != player_) {
        node = episode_.after(node, action_at(strategy, actions, fraction(noise)));
        continue;
      }
      auto values = episode_.scratch(node);
      float mean = 0;
      for (int a = 0; a < actions; ++a)
        mean += strategy[a] * (values[a] = value(episode_.after(node, a)));
      for (int a = 0; a < actions; ++a) add(cells[a].value, weight_ * (values[a] - mean), noise);
      return mean;
    }
  }

  static constexpr double kSmall = 1e-18;  // keeps a sum of squares within a float's range

  const Episode& episode_;
  double weight_;
  Random& random_;
  int player_ = 0;
};

// Smooth UCT (Heinrich and Silver 2015) follows UCB with the chance max(least, first / (1 + decay
// sqrt(visits))), and otherwise repeats its own average. With `least` at 1 it is plain UCT.
struct Smoothing {
  float exploration, least, decay;
};

template <class Episode>
class SmoothUct {
 public:
  SmoothUct(const Smoothing& smoothing, Random& random) : smoothing_(smoothing), random_(random) {}

  void run(const Episode& episode) {
    taken_.clear();
    auto node = episode.rolled(episode.root(), random_);
    while (episode.mover(node) != kEnd) {
      episode.foresee(node);
      const int action = choose(episode, node);
      taken_.emplace_back(episode.cells(node) + action, episode.mover(node));
      node = episode.rolled(episode.after(node, action), random_);
    }
    const uint64_t noise = random_.bits();
    for (const auto& [cell, player] : taken_) {
      const double error = episode.payoff(node, player) - read(cell->value);
      add(cell->value, error / (read(cell->weight) + 1.0), noise);
      add(cell->weight, 1, noise >> 32);
    }
  }

 private:
  static constexpr float kFirst = 0.9f;

  template <class Node>
  int choose(const Episode& episode, Node node) {
    const int actions = episode.actions(node);
    Cell* cells = episode.cells(node);
    auto visits = episode.scratch(node);
    float total = 0;
    bool is_new = false;
    for (int a = 0; a < actions; ++a) is_new |= !(visits[a] = read(cells[a].weight));
    for (int a = 0; a < actions; ++a) total += visits[a] = is_new ? !visits[a] : visits[a];
    const uint64_t noise = random_.bits();
    const float follows =
        std::max(smoothing_.least, kFirst / (1 + smoothing_.decay * std::sqrt(total)));
    if (is_new || fraction(noise << 24) >= follows)
      return action_at(visits, actions, total * fraction(noise));
    const float doubt = smoothing_.exploration * episode.spread(node), log = std::log(total);
    for (int a = 0; a < actions; ++a)
      visits[a] = read(cells[a].value) + doubt * std::sqrt(log / visits[a]);
    return static_cast<int>(std::max_element(&visits[0], &visits[0] + actions) - &visits[0]);
  }

  Smoothing smoothing_;
  Random& random_;
  std::vector<std::pair<Cell*, int>> taken_;
};

}  // namespace sparring::tabular
