// The pattern network's weights, as sparring/models/inference/packing.py lays them out.
#pragma once

#include <span>
#include <vector>

#include "models/packed.hpp"
#include "models/pattern/layer.hpp"

namespace sparring::pattern {

// Never changes, so threads may share it.
class Network : Packed {
 public:
  static constexpr int kGroups = 16;  // whose numbers are added up together
  using Numbers = uint16_t __attribute__((vector_size(2 * kGroups), aligned(2)));
  struct Worth {
    Numbers lanes;
  };

  struct Header {
    int32_t parts, blocks;
    int32_t groups, embedding, table_rows;
    int32_t run;  // a row's numbers go to the first layer so many at a time, side by side
    int32_t numbers, ramps, actions;  // in an observation, made from it, and in the policy
    int32_t values;
    int32_t pieces, cells, longest;  // the planes that patterns read, their size, and a group's
    float one;                       // what an input of 1 counts as, beside the table's integers
  };

  Network(std::span<const char> packed, Forward* forward) : Packed(packed), forward(forward) {
    const Header& h = header = *next<Header>(1);
    table = next<int16_t>(size_t(h.table_rows) * h.embedding);
    row_slots = next<int32_t>(h.groups * h.embedding / h.run);
    group_cells = next<int32_t>(h.groups * h.longest);
    group_offsets = next<int32_t>(h.groups);
    group_lasts = next<int32_t>(h.groups);
    scales = next<float>(h.numbers);
    first_terms = next<int32_t>(h.numbers + 1);
    term_ramps = next<int32_t>(first_terms[h.numbers]);
    term_slopes = next<float>(first_terms[h.numbers]);
    ramp_biases = next<float>(h.ramps);
    input_slots = next<int32_t>(h.numbers + h.ramps);
    output_slots = next<int32_t>(h.actions + h.values);
    for (int i = 0; i < h.blocks + 2; ++i) {
      const int32_t* shape = next<int32_t>(2);
      const size_t outputs = h.parts * shape[1];
      const bool hidden = i <= h.blocks;
      layers.push_back({h.parts, shape[0], shape[1], hidden, hidden && i > 0,
                        next<int8_t>(outputs * shape[0]), next<int32_t>(outputs),
                        next<float>(outputs), next<float>(shape[1])});
    }
    worth.resize((h.groups + kGroups - 1) / kGroups * h.cells);
    for (int group = 0; const auto& cells : groups()) {
      for (int power = 1; const int cell : cells) {
        worth[group / kGroups * h.cells + cell].lanes[group % kGroups] = power;
        power *= h.pieces + 1;
      }
      ++group;
    }
  }

  std::vector<std::vector<int>> groups() const {
    std::vector<std::vector<int>> all(header.groups);
    for (int i = 0; i < header.groups * header.longest; ++i) {
      if (group_cells[i] < header.cells) all[i / header.longest].push_back(group_cells[i]);
    }
    return all;
  }

  Forward* forward;
  Header header;
  const int16_t* table;        // [table_rows, embedding]
  const int32_t* group_cells;  // [groups, longest], filled up with a cell that is always empty
  const int32_t *group_offsets, *group_lasts;  // of its table, and its last row within that
  std::vector<Worth> worth;  // [groups / kGroups, cells]: what a digit of 1 adds to each number
  const float* scales;       // [numbers]
  // Number i feeds the ramps of the terms from first_terms[i] up to first_terms[i + 1].
  const int32_t *first_terms, *term_ramps;
  const float *term_slopes, *ramp_biases;
  // Places among a position's numbers, before the first layer and after the last.
  const int32_t *row_slots, *input_slots;
  const int32_t* output_slots;  // the actions, and then the values
  std::vector<Layer> layers;    // the stem, the blocks and the heads
};

// In observations.cpp. The bindings are built for any CPU, so they must not hold a copy of Batch's
// code: the linker would keep that one for the games too.
void evaluate(const Network& network, const float* observations, size_t count, float* logits,
              float* values);

}  // namespace sparring::pattern
