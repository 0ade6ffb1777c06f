// The integer kernels' vector operations, for a file that is compiled once for each instruction set
// as the function named SPARRING_FORWARD. Such a file must use no inline function of the standard
// library: the linker could keep its copy for every CPU.
#pragma once

#include <cstdint>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#ifndef SPARRING_FORWARD
#define SPARRING_FORWARD forward_portable
#endif

namespace sparring {
namespace {

#if defined(__AVX512BW__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
using Floats = float __attribute__((vector_size(4 * kLanes), may_alias));
using Ints = int32_t __attribute__((vector_size(4 * kLanes), may_alias));
using Shorts = int16_t __attribute__((vector_size(4 * kLanes)));
using Bytes = uint8_t __attribute__((vector_size(kLanes), may_alias, aligned(1)));
using Quad = int32_t __attribute__((may_alias));  // four bytes

constexpr int kZero = 128;  // the byte that stands for 0, since x86 multiplies unsigned by signed
constexpr int32_t kMagnitude = 0x7FFFFFFF;  // without its sign, a float's bits sort as it does
constexpr float kTiny = 1e-20f;             // stands in for the largest of numbers that are all 0

// To each lane of `sum` it adds the products of that lane's four bytes. Weights of 7 bits keep two
// products within 16 bits.
inline Ints dot(Ints sum, Ints x, Ints w) {
#if defined(__AVX512VNNI__)
  return Ints(_mm512_dpbusd_epi32(__m512i(sum), __m512i(x), __m512i(w)));
#elif defined(__AVX512BW__)
  const __m512i pairs = _mm512_maddubs_epi16(__m512i(x), __m512i(w));
  return sum + Ints(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)));
#elif defined(__AVX2__)
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(x), __m256i(w));
  return sum + Ints(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
#elif defined(__ARM_FEATURE_DOTPROD)
  return Ints(vdotq_s32(int32x4_t(sum), int8x16_t(x) ^ int8_t{-kZero}, int8x16_t(w)));
#else
  // The low and the high byte of each 16 bits; shifting a weight down carries its sign.
  const Shorts x_low = Shorts(x) & 0xFF, x_high = Shorts(x) >> 8 & 0xFF;
  const Shorts w_low = Shorts(w) << 8 >> 8, w_high = Shorts(w) >> 8;
#if defined(__ARM_NEON)
  return Ints(vpadalq_s16(int32x4_t(sum), int16x8_t(x_low * w_low + x_high * w_high)));
#elif defined(__wasm_simd128__)
  return sum + Ints(wasm_i32x4_dot_i16x8(v128_t(x_low), v128_t(w_low))) +
         Ints(wasm_i32x4_dot_i16x8(v128_t(x_high), v128_t(w_high)));
#else
  const Shorts pairs = x_low * w_low + x_high * w_high;
  return sum + (Ints(pairs) << 16 >> 16) + (Ints(pairs) >> 16);
#endif
#endif
}

// What dot() makes of inputs that stand for 0.
inline Ints offset([[maybe_unused]] const int32_t* stored) {
#if defined(__ARM_FEATURE_DOTPROD)
  return Ints{};
#else
  return *reinterpret_cast<const Ints*>(stored);
#endif
}

inline void store_bytes(Ints x, uint8_t* out) {
#if defined(__AVX2__) && !defined(__AVX512BW__)
  const __m128i shorts =
      _mm_packs_epi32(_mm256_castsi256_si128(__m256i(x)), _mm256_extracti128_si256(__m256i(x), 1));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(out), _mm_packus_epi16(shorts, shorts));
#else
  *reinterpret_cast<Bytes*>(out) = __builtin_convertvector(x, Bytes);
#endif
}

inline int32_t largest_lane(Ints x) {
#if defined(__AVX2__)
  __m128i quarters[kLanes / 4];
  __builtin_memcpy(quarters, &x, sizeof x);
  __m128i most = quarters[0];
  for (const __m128i quarter : quarters) most = _mm_max_epi32(most, quarter);
  most = _mm_max_epi32(most, _mm_srli_si128(most, 8));
  return _mm_cvtsi128_si32(_mm_max_epi32(most, _mm_srli_si128(most, 4)));
#else
  int32_t most = x[0];
  for (int i = 1; i < kLanes; ++i) most = x[i] > most ? x[i] : most;
  return most;
#endif
}

inline const Floats& at(const float* place) { return *reinterpret_cast<const Floats*>(place); }
inline Floats& at(float* place) { return *reinterpret_cast<Floats*>(place); }

}  // namespace
}  // namespace sparring
