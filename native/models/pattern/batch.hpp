// A few positions on their way through the pattern network, from its tables to its heads. Nothing
// here knows the game.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "models/pattern/network.hpp"
#include "numeric/math.hpp"

namespace sparring::pattern {

// It holds the working memory, so each thread needs its own.
class Batch {
 public:
  explicit Batch(const Network& network)
      : network_(network),
        room_(kBatch * widest(network)),
        memory_(4 * room_ * sizeof(float)),
        rows_(kBatch * network.header.groups),
        sums_(std::max(network.header.ramps, network.header.cells)),
        digits_(network.header.cells) {}

  // Calls read(position, rows, inputs) for each, which finds the table's rows and sets the other
  // inputs that are not 0. logits: [positions, actions]; values: [positions, values].
  template <class Read>
  void run(size_t positions, Read read, float* logits, float* values) {
    const Network::Header& h = network_.header;
    const int inputs = h.parts * network_.layers.front().inputs;
    for (size_t first = 0; first < positions;) {
      const int count = positions - first >= kBatch ? kBatch : 1;
      std::fill_n(memory_.as<float>(), count * inputs, 0.0f);
      for (int p = 0; p < count; ++p) {
        read(first + p, rows_.data() + p * h.groups, memory_.as<float>() + p * inputs);
      }
      forward(count, logits + first * h.actions, values + first * h.values);
      first += count;
    }
  }

  // As sparring/models/networks/inputs.py reads an observation.
  [[gnu::noinline]] void read(const float* observation, int32_t* rows, float* inputs) {
    const Network::Header h = network_.header;
    if (h.groups) find_rows(observation, rows);
    const int32_t* slots = network_.input_slots;
    const float* scales = network_.scales;
    if (h.parts == 1) {  // the slots are in order
      float* out = inputs + slots[0];
      for (int i = 0; i < h.numbers; ++i) out[i] = observation[i] * scales[i];
    } else {
#pragma GCC unroll 4
      for (int i = 0; i < h.numbers; ++i) inputs[slots[i]] = observation[i] * scales[i];
    }
    if (!h.ramps) return;
    float* sums = sums_.data();
    std::copy_n(network_.ramp_biases, h.ramps, sums);
    for (int i = 0; i < h.numbers; ++i) {
      const float number = observation[i];
      if (number == 0) continue;
      const int end = network_.first_terms[i + 1];
      for (int term = network_.first_terms[i]; term < end; ++term) {
        sums[network_.term_ramps[term]] += number * network_.term_slopes[term];
      }
    }
    for (int i = 0; i < h.ramps; ++i) sums[i] = std::min(std::max(sums[i], 0.0f), 1.0f) * h.one;
    for (int i = 0; i < h.ramps; ++i) inputs[slots[h.numbers + i]] = sums[i];
  }

  // The rows then load while the other inputs are written.
  void prefetch(const int32_t* rows) const {
    const Network::Header h = network_.header;
    for (int i = 0; i < h.groups; ++i) __builtin_prefetch(network_.table + rows[i] * h.embedding);
  }

 private:
  static int widest(const Network& network) {
    int most = 0;
    for (const Layer& layer : network.layers) most = std::max({most, layer.inputs, layer.outputs});
    return most * network.header.parts;
  }

  void find_rows(const float* planes, int32_t* rows) {
    const Network::Header h = network_.header;
    float* digits = sums_.data();
    std::fill_n(digits, h.cells, 0.0f);
    for (int piece = 1; piece <= h.pieces; ++piece, planes += h.cells) {
      for (int cell = 0; cell < h.cells; ++cell) digits[cell] += piece * planes[cell];
    }
    uint16_t* whole = digits_.data();
    for (int cell = 0; cell < h.cells; ++cell) whole[cell] = static_cast<int32_t>(digits[cell]);
    const Network::Worth* worth = network_.worth.data();
    for (int first = 0; first < h.groups; first += Network::kGroups, worth += h.cells) {
      Network::Numbers numbers = {};
      for (int cell = 0; cell < h.cells; ++cell) numbers += worth[cell].lanes * whole[cell];
      // Planes that are not bits must not lead outside a table.
      for (int i = first; i < std::min(h.groups, first + Network::kGroups); ++i) {
        rows[i] =
            network_.group_offsets[i] + std::min<int>(numbers[i - first], network_.group_lasts[i]);
      }
    }
    prefetch(rows);
  }

  [[gnu::noinline]] void forward(int count, float* logits, float* values) {
    const Network::Header h = network_.header;
    float *ends = memory_.as<float>(), *hidden = ends + room_;
    const Scratch scratch{hidden + room_, reinterpret_cast<uint8_t*>(hidden + 2 * room_)};
    const Layer &stem = network_.layers.front(), &heads = network_.layers.back();
    for (int p = 0; p < count; ++p) {
      const int32_t* rows = rows_.data() + p * h.groups;
      float* inputs = ends + p * h.parts * stem.inputs;
      h.run == 4 ? look_up<4>(rows, inputs) : look_up<1>(rows, inputs);
    }
    for (const Layer& layer : network_.layers) {
      network_.forward(layer, count, &layer == &stem ? ends : hidden,
                       &layer == &heads ? ends : hidden, scratch);
    }
    const int32_t* slots = network_.output_slots;
    for (int p = 0; p < count; ++p, ends += h.parts * heads.outputs) {
      if (h.parts == 1) {
        logits = std::copy_n(ends, h.actions, logits);
      } else {
        for (int action = 0; action < h.actions; ++action) *logits++ = ends[slots[action]];
      }
      for (int i = 0; i < h.values; ++i) *values++ = portable_tanh(ends[slots[h.actions + i]]);
    }
  }

  template <int kRun>
  static void convert(const int16_t* entries, float* out) {
    if constexpr (kRun == 1) {
      *out = *entries;
    } else {
      using Shorts = int16_t __attribute__((vector_size(16)));
      using Longs = int64_t __attribute__((vector_size(16)));
      using Ints = int32_t __attribute__((vector_size(16)));
      using Floats = float __attribute__((vector_size(16)));
      int64_t four;
      std::memcpy(&four, entries, sizeof four);
      // Each entry fills both halves of a lane, and the shift extends its sign.
      const auto x = Shorts(Longs{four, 0});
      const Ints wide = Ints(Shorts{x[0], x[0], x[1], x[1], x[2], x[2], x[3], x[3]}) >> 16;
      const Floats floats = __builtin_convertvector(wide, Floats);
      std::memcpy(out, &floats, sizeof floats);
    }
  }

  template <int kRun>
  void look_up(const int32_t* rows, float* inputs) const {
    const Network::Header h = network_.header;
    const int32_t* slots = network_.row_slots;
    const int runs = h.embedding / kRun;
    for (int run = 0; run < runs; ++run) {  // outside, where so short a loop costs nothing
      const int16_t* column = network_.table + run * kRun;
#pragma GCC unroll 2
      for (int group = 0; group < h.groups; ++group) {
        convert<kRun>(column + rows[group] * h.embedding, inputs + slots[group * runs + run]);
      }
    }
  }

  const Network& network_;
  size_t room_;  // floats in each of the four arrays of `memory_`
  Aligned memory_;
  std::vector<int32_t> rows_;
  std::vector<float> sums_;  // of the cells' digits, and then of the ramps
  std::vector<uint16_t> digits_;
};

}  // namespace sparring::pattern
