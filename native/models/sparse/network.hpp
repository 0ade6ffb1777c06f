// The sparse network's weights, as sparring/models/inference/sparse.py lays them out.
#pragma once

#include <cstdint>
#include <span>

#include "models/packed.hpp"

namespace sparring::sparse {

// Never changes, so threads may share it.
class Network {
 public:
  static constexpr int kTile = 128;  // units that are summed at a time, in registers
  static constexpr int kOne = 1024;  // in a sum, so that 16 bits reach to 32
  static constexpr float kDirectUnit = 1.0f / (1 << 16);

  struct Header {
    int32_t tag, width, cells, pieces, marks, actions;
    float value_unit, move_unit, value_bias;  // what 1 is worth in a dot product
  };

  explicit Network(std::span<const char> packed) : packed_(packed) {
    const Header& h = header = *packed_.next<Header>(1);
    const size_t states = (h.pieces + 1) << h.marks;
    rows = packed_.next<int16_t>(states * h.cells * h.width);
    biases = packed_.next<int16_t>(h.width);
    value = packed_.next<int16_t>(h.width);
    moves = packed_.next<int16_t>((1 + h.pieces / 2) * h.cells * h.width);
    direct = packed_.next<int32_t>(states * h.cells);
    pairs = packed_.next<float>(states * states);
    action_biases = packed_.next<float>(h.actions);
  }

  Header header;
  const int16_t* rows;            // [states, cells, width]
  const int16_t *biases, *value;  // [width]
  const int16_t* moves;           // [the origin and then each of the mover's pieces, cells, width]
  const int32_t* direct;          // [states, cells]
  const float* pairs;             // [the origin's state, the destination's]
  const float* action_biases;

 private:
  Packed packed_;
};

}  // namespace sparring::sparse
