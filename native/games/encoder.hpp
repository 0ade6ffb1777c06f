// Reads the patterns of a board of stones.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include "games/stones.hpp"

namespace sparring {

inline constexpr int kMaxPatternCells = 10;  // 3^10 fits 16 bits

// A group of cells reads as a base-3 number, first cell lowest: 0 is empty, 1 the mover's stone
// and 2 the other's. Its index is that number plus the group's offset. Thread-safe.
template <StoneGame G>
class Encoder {
 public:
  Encoder(const std::vector<std::vector<int>>& groups, std::vector<int32_t> offsets)
      : offsets_(std::move(offsets)), blocks_((groups.size() + kBlock - 1) / kBlock) {
    if (groups.size() != offsets_.size()) throw std::invalid_argument("one offset for each group");
    for (size_t group = 0; group < groups.size(); ++group) {
      if (groups[group].size() > kMaxPatternCells) throw std::invalid_argument("group too large");
      uint16_t power = 1;
      for (const int cell : groups[group]) {
        if (cell < 0 || cell >= kCells<G>) throw std::invalid_argument("no such cell");
        auto& sums = blocks_[group / kBlock].sums[cell / 4];
        for (int nibble = 0; nibble < 16; ++nibble) {
          if (nibble >> (cell % 4) & 1) sums[nibble][group % kBlock] += power;
        }
        power *= 3;
      }
    }
  }

  int groups() const { return static_cast<int>(offsets_.size()); }

  // indices: [groups()], from the mover's stones and the other's.
  void index(Cells own_stones, Cells other_stones, int32_t* indices) const {
    for (int first = 0; first < groups(); first += kBlock) {
      const Block& block = blocks_[first / kBlock];
      Lanes own = {}, other = {};
      for (int n = 0; n < kNibbles; ++n) {
        own += block.sums[n][own_stones >> (4 * n) & 0xF];
        other += block.sums[n][other_stones >> (4 * n) & 0xF];
      }
      const Lanes number = own + other + other;
      const int count = std::min(kBlock, groups() - first);
      for (int i = 0; i < count; ++i) indices[first + i] = offsets_[first + i] + number[i];
    }
  }

 private:
  static constexpr int kBlock = 16;
  static constexpr int kNibbles = (kCells<G> + 3) / 4;
  using Lanes = uint16_t __attribute__((vector_size(2 * kBlock)));

  // sums[n][bits]: what stones on those of cells 4n to 4n + 3 add to each of 16 groups.
  struct Block {
    Lanes sums[kNibbles][16] = {};
  };

  std::vector<int32_t> offsets_;
  std::vector<Block> blocks_;
};

}  // namespace sparring
