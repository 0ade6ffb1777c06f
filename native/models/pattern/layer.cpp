// Compiled once for each instruction set, as models/vectors.hpp explains.
#include "models/pattern/layer.hpp"

#include "models/vectors.hpp"

namespace sparring::pattern {
namespace {

// The Walsh-Hadamard transform, which but for a factor is its own inverse.
template <int kParts>
inline void hadamard(Floats (&x)[kParts]) {
  for (int bit = 1; bit < kParts; bit *= 2) {
    for (int i = 0; i < kParts; ++i) {
      if (i & bit) continue;
      const Floats sum = x[i] + x[i + bit];
      x[i + bit] = x[i] - x[i + bit];
      x[i] = sum;
    }
  }
}

// One position's transformed inputs as bytes. Each part is stretched to fill them, and `steps` gets
// what one step of its bytes is worth.
template <int kParts>
void quantise(const float* in, int n, float* transformed, uint8_t* bytes, float* steps) {
  Ints largest[kParts];
  for (Ints& each : largest) each = Ints(Floats{} + kTiny);
  for (int i = 0; i < n; i += kLanes) {
    Floats x[kParts];
    for (int part = 0; part < kParts; ++part) x[part] = at(in + part * n + i);
    hadamard(x);
    for (int part = 0; part < kParts; ++part) {
      const Ints size = Ints(at(transformed + part * n + i) = x[part]) & kMagnitude;
      largest[part] = size > largest[part] ? size : largest[part];
    }
  }
  float stretch[kParts];
  for (int part = 0; part < kParts; ++part) {
    const int32_t bits = largest_lane(largest[part]);
    stretch[part] = (kZero - 1) / __builtin_bit_cast(float, bits);
    steps[part] = __builtin_bit_cast(float, bits) * (1.0f / (kZero - 1));
  }
  for (int i = 0; i < n; i += kLanes) {
    for (int part = 0; part < kParts; ++part) {
      const Floats shifted = at(transformed + part * n + i) * stretch[part] + (kZero + 0.5f);
      store_bytes(__builtin_convertvector(shifted, Ints), bytes + part * n + i);
    }
  }
}

// One part's outputs from `first` on, kVectors at a time for as long as those fit.
template <int kParts, int kCount, int kVectors>
void multiply(const Layer& layer, int part, int first, const float* steps, Scratch scratch) {
  const int n = layer.inputs, m = layer.outputs;
  for (; first + kVectors * kLanes <= m; first += kVectors * kLanes) {
    const int8_t* weights = layer.weights + part * n * m + 4 * first;
    const uint8_t* bytes = scratch.bytes + part * n;
    Ints sums[kCount][kVectors] = {};
    for (int i = 0; i < n; i += 4, weights += 4 * m) {
#pragma GCC unroll 4
      for (int p = 0; p < kCount; ++p) {
        const Ints x = Ints{} + *reinterpret_cast<const Quad*>(bytes + p * kParts * n + i);
#pragma GCC unroll 6
        for (int v = 0; v < kVectors; ++v) {
          sums[p][v] = dot(sums[p][v], x, reinterpret_cast<const Ints*>(weights)[v]);
        }
      }
    }
#pragma GCC unroll 4
    for (int p = 0; p < kCount; ++p) {
#pragma GCC unroll 6
      for (int v = 0; v < kVectors; ++v) {
        const int o = part * m + first + v * kLanes;
        const Floats sum = __builtin_convertvector(sums[p][v] - offset(layer.offsets + o), Floats);
        at(scratch.floats + p * kParts * m + o) =
            sum * at(layer.scales + o) * steps[p * kParts + part];
      }
    }
  }
  if constexpr (kVectors > 1) {
    multiply<kParts, kCount, kVectors / 2>(layer, part, first, steps, scratch);
  }
}

template <int kParts>
void activate(const Layer& layer, const float* transformed, float* out) {
  const int m = layer.outputs;
  const bool relu = layer.relu, residual = layer.residual;
  for (int i = 0; i < m; i += kLanes) {
    Floats y[kParts];
    for (int part = 0; part < kParts; ++part) y[part] = at(transformed + part * m + i);
    y[0] += at(layer.biases + i);  // which the transform hands to every part
    hadamard(y);
    for (int part = 0; part < kParts; ++part) {
      if (relu) y[part] = y[part] < 0.0f ? Floats{} : y[part];
      if (residual) y[part] += at(out + part * m + i);
      at(out + part * m + i) = y[part];
    }
  }
}

template <int kParts, int kCount>
void forward(const Layer& layer, const float* in, float* out, Scratch scratch) {
  const int n = kParts * layer.inputs, m = kParts * layer.outputs;
  // As many sums as there are registers for.
  constexpr int kVectors = kCount == 1 ? 6 : kLanes == 16 ? 3 : 2;
  float steps[kCount * kParts];
  for (int p = 0; p < kCount; ++p) {
    quantise<kParts>(in + p * n, layer.inputs, scratch.floats, scratch.bytes + p * n,
                     steps + p * kParts);
  }
  for (int part = 0; part < kParts; ++part) {
    multiply<kParts, kCount, kVectors>(layer, part, 0, steps, scratch);
  }
  for (int p = 0; p < kCount; ++p) activate<kParts>(layer, scratch.floats + p * m, out + p * m);
}

template <int kCount>
void forward(const Layer& layer, const float* in, float* out, Scratch scratch) {
  if (layer.parts == 4) return forward<4, kCount>(layer, in, out, scratch);
  if (layer.parts == 2) return forward<2, kCount>(layer, in, out, scratch);
  forward<1, kCount>(layer, in, out, scratch);
}

}  // namespace

void SPARRING_FORWARD(const Layer& layer, int count, const float* in, float* out, Scratch scratch) {
  count == 1 ? forward<1>(layer, in, out, scratch) : forward<kBatch>(layer, in, out, scratch);
}

}  // namespace sparring::pattern
