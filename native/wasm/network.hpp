// Runs a ResNet that sparring/play/browser/program.py has flattened into steps over one array of
// floats.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

namespace sparring::wasm {

class Network {
 public:
  // A file has this, the steps, and then the floats. `ownership` is 0 if there is none.
  struct Header {
    int32_t steps;
    int32_t planes, policy, value, ownership;  // places among the floats
  };

  Network(std::span<const int32_t> file, int columns) : columns_(columns) {
    std::memcpy(&header, file.data(), sizeof header);
    const auto* steps = reinterpret_cast<const Step*>(&file[sizeof header / sizeof(int32_t)]);
    steps_.assign(steps, steps + header.steps);
    memory_.assign(reinterpret_cast<const float*>(steps + header.steps),
                   reinterpret_cast<const float*>(file.data() + file.size()));
  }

  float* at(int32_t place) { return &memory_[place]; }

  void run() {
    for (const Step& step : steps_) {
      float* out = at(step.out);
      const float *in = at(step.in), *with = at(step.with);
      const int n = step.channels * step.cells;
      switch (step.kind) {
        case Kind::kConvolve:
          convolve(step);
          break;
        case Kind::kRelu:
          for (int i = 0; i < n; ++i) out[i] = std::max(in[i], 0.0f);
          break;
        case Kind::kScale:
          for (int i = 0; i < n; ++i) out[i] = in[i] * with[i];
          break;
        case Kind::kAdd:  // each of `with` is added to `count` entries
          for (int i = 0; i < n; ++i) out[i] = in[i] + with[i / step.count];
          break;
        case Kind::kPool:
          for (int c = 0; c < step.channels; ++c, in += step.cells) {
            out[c] = std::accumulate(in, in + step.cells, 0.0f) / step.cells;
            out[step.channels + c] = *std::max_element(in, in + step.cells);
          }
          break;
        case Kind::kPick:  // `with` has `count` indices
          for (int i = 0; i < step.count; ++i) out[i] = in[static_cast<int>(with[i])];
          break;
      }
    }
  }

  Header header;

 private:
  static constexpr int kBlock = 32;  // outputs summed at a time, in registers
  using Block = float __attribute__((vector_size(4 * kBlock), aligned(4)));

  enum class Kind : int32_t { kConvolve, kRelu, kScale, kAdd, kPool, kPick };

  // `out`, `in` and `with` are places in the array. A tensor is [channels, cells], and cells is 1
  // where it has no board.
  struct Step {
    Kind kind;
    int32_t out, in, with;
    int32_t channels, cells;  // of `in`
    int32_t count, size;      // see each kind
  };

  struct Term {
    int channel;
    float value;
  };

  // `count` outputs from a `size` x `size` window; a dense layer has one cell. `with` is
  // [blocks, 1 + size * size * channels, kBlock], the bias first.
  void convolve(const Step& step) {
    const int rows = 1 + step.channels * step.size * step.size, reach = step.size / 2;
    gather_terms(step);
    for (int first = 0; first < step.count; first += kBlock) {
      const auto* weights = reinterpret_cast<const Block*>(at(step.with + first * rows));
      for (int cell = 0; cell < step.cells; ++cell) {
        Block sum = weights[0];
        for (int tap = 0; tap < step.size * step.size; ++tap) {
          const int column = cell % columns_ + tap % step.size - reach;
          const int source = (cell / columns_ + tap / step.size - reach) * columns_ + column;
          if (column < 0 || column >= columns_ || source < 0 || source >= step.cells) continue;
          const Block* row = weights + 1 + tap * step.channels;
          for (int i = starts_[source]; i < starts_[source + 1]; ++i) {
            sum += terms_[i].value * row[terms_[i].channel];
          }
        }
        for (int i = 0; i < std::min(kBlock, step.count - first); ++i) {
          memory_[step.out + (first + i) * step.cells + cell] = sum[i];
        }
      }
    }
  }

  // Each cell's inputs that are not zero, which after a ReLU is about half of them.
  void gather_terms(const Step& step) {
    terms_.resize(step.channels * step.cells);
    starts_.assign(1, 0);
    for (int cell = 0, count = 0; cell < step.cells; ++cell) {
      for (int channel = 0; channel < step.channels; ++channel) {
        terms_[count] = {channel, memory_[step.in + channel * step.cells + cell]};
        count += terms_[count].value != 0.0f;
      }
      starts_.push_back(count);
    }
  }

  std::vector<Step> steps_;
  std::vector<float> memory_;
  int columns_;
  std::vector<Term> terms_;
  std::vector<int> starts_;
};

}  // namespace sparring::wasm
