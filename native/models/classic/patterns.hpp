// The features of a board of stones, as in Buro's Logistello. Each is one arrangement of stones in
// one group of cells, so each group has exactly one that is on.
#pragma once

#include <bit>
#include <stdexcept>

#include "games/built_in.hpp"
#include "games/encoder.hpp"

namespace sparring {

// There is a table for each mover. A group whose offset is table_size or more reads the other's.
template <StoneGame G>
struct Features<G> {
  static constexpr int kMostActive = 512;

  Features(const std::vector<std::vector<int>>& groups, std::vector<int32_t> offsets,
           int table_size)
      : encoder_(groups, offsets), table_size_(table_size) {
    if (table_size < 1 || table_size > INT32_MAX / 4 || groups.size() > kMostActive) {
      throw std::invalid_argument("too few or too many weights");
    }
    for (size_t group = 0; group < groups.size(); ++group) {
      int arrangements = 1;
      for (size_t i = 0; i < groups[group].size(); ++i) arrangements *= 3;
      if (offsets[group] < 0 || offsets[group] > count() - arrangements) {
        throw std::invalid_argument("a group is outside the tables");
      }
    }
  }

  int count() const { return 2 * table_size_; }
  static int stage(const G& position, int stages) {
    return std::popcount(position.stones(0) | position.stones(1)) * stages / (kCells<G> + 1);
  }

  template <class Add>
  void each(const G& position, Add add) const {
    Room room;
    for (const int feature : active(position, room)) add(feature, 1);
  }

  // In four parts, so that the additions need not wait for each other.
  float sum(const G& position, const float* weights) const {
    Room room;
    const auto on = active(position, room);
    float parts[4] = {};
    size_t i = 0;
    for (; i + 4 <= on.size(); i += 4) {
      for (int part = 0; part < 4; ++part) parts[part] += weights[on[i + part]];
    }
    for (; i < on.size(); ++i) parts[0] += weights[on[i]];
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }

 private:
  using Room = std::array<int32_t, kMostActive>;

  std::span<int32_t> active(const G& position, Room& room) const {
    const int mover = position.mover(), both = count(), shift = mover * table_size_;
    encoder_.index(position.stones(mover), position.stones(1 - mover), room.data());
    const auto on = std::span(room).first(encoder_.groups());
    for (int32_t& index : on) index += shift - (index + shift >= both ? both : 0);
    return on;
  }

  Encoder<G> encoder_;
  int table_size_;
};

}  // namespace sparring
