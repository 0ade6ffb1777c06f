// A search node as the selection rules see it, with no knowledge of the game.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "numeric/math.hpp"

namespace sparring {

// Values are in [-1, 1], for the player who moves at the edge's parent.
struct Edge {
  double prior = 0.0;
  double value_sum = 0.0;
  float logit = 0.0f;
  int32_t visits = 0;
  int32_t child = -1;  // index of the node, or -1 before the first visit
  int32_t action = 0;

  double q() const { return value_sum / visits; }
};

struct NodeView {
  std::span<Edge> edges;  // one for each legal action
  double value;           // the network's estimate
  int visits;             // the sum over edges

  int size() const { return static_cast<int>(edges.size()); }
};

// The first i in [0, n) with the highest score(i).
template <class Score>
int argmax(int n, Score score) {
  int best = 0;
  double highest = score(0);
  for (int i = 1; i < n; ++i) {
    const double candidate = score(i);
    if (candidate > highest) {
      best = i;
      highest = candidate;
    }
  }
  return best;
}

inline void softmax(std::span<double> x) {
  const double highest = *std::max_element(x.begin(), x.end());
  double sum = 0.0;
  for (double& term : x) sum += term = portable_exp(term - highest);
  for (double& term : x) term /= sum;
}

}  // namespace sparring
