// exp and log from additions, multiplications and divisions alone. The C library's versions
// differ in their last bits between platforms, and one bit can change a search.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace sparring {

inline constexpr double kLn2 = 0.6931471805599453;
inline constexpr double kLog2E = 1.4426950408889634;
inline constexpr double kSqrtHalf = 0.7071067811865476;
inline constexpr double kExpUnderflow = -700.0;

// e^x for x <= 700, to a relative 1e-9: x = k ln 2 + r, then Taylor's series in r.
inline double portable_exp(double x) {
  constexpr std::array<double, 9> kTaylor = {
      1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1.0, 1.0};
  if (x < kExpUnderflow) return 0.0;
  const double k = std::floor(x * kLog2E + 0.5);
  const double r = x - k * kLn2;
  double sum = 0.0;
  for (const double coefficient : kTaylor) sum = sum * r + coefficient;
  // 2^k is the double whose exponent field holds k plus the bias.
  return sum * std::bit_cast<double>((static_cast<int64_t>(k) + 1023) << 52);
}

// ln x for x > 0, to 1e-12: x = m 2^k with m near 1, and ln m = 2 atanh((m - 1) / (m + 1)).
inline double portable_log(double x) {
  int k = 0;
  double m = std::frexp(x, &k);
  if (m < kSqrtHalf) {
    m *= 2.0;
    k -= 1;
  }
  const double s = (m - 1.0) / (m + 1.0);
  double sum = 0.0;
  for (int n = 13; n > 0; n -= 2) sum = sum * (s * s) + 1.0 / n;
  return 2.0 * s * sum + k * kLn2;
}

}  // namespace sparring
