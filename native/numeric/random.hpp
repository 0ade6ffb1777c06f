// Random numbers that are the same on every platform, unlike <random>'s distributions.
#pragma once

#include <cmath>
#include <cstdint>

#include "numeric/math.hpp"

namespace sparring {

// SplitMix64 (Steele, Lea and Flood, 2014).
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  // In [0, n): the high half of a 32 x 32 bit product.
  int below(int n) { return static_cast<int>(((bits() >> 32) * static_cast<uint64_t>(n)) >> 32); }

  // In (0, 1), never an end point, so its logarithm is finite.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }

  double gumbel() { return -portable_log(-portable_log(uniform())); }

  // Marsaglia's polar method.
  double normal() {
    for (;;) {
      const double x = 2.0 * uniform() - 1.0;
      const double y = 2.0 * uniform() - 1.0;
      const double s = x * x + y * y;
      if (s < 1.0) return x * std::sqrt(-2.0 * portable_log(s) / s);
    }
  }

  // Marsaglia and Tsang (2000) for shape + 1, scaled down to `shape` by U^(1 / shape).
  double gamma(double shape) {
    const double d = shape + 2.0 / 3.0;
    for (;;) {
      const double x = normal();
      const double root = 1.0 + x / std::sqrt(9.0 * d);
      if (root <= 0.0) continue;
      const double v = root * root * root;
      if (portable_log(uniform()) < 0.5 * x * x + d - d * v + d * portable_log(v)) {
        return d * v * portable_exp(portable_log(uniform()) / shape);
      }
    }
  }

 private:
  uint64_t state_;
};

}  // namespace sparring
