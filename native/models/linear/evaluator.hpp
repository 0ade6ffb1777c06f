// A value that is linear in binary features, as in Buro's Logistello.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "games/encoder.hpp"
#include "numeric/math.hpp"

namespace sparring {

// The result, from -1 to 1, that a score stands for: its tanh.
inline float squash(float score) {
  constexpr float kSaturated = 20;
  return static_cast<float>(
      1 - 2 / (1 + portable_exp(2.0 * std::clamp(score, -kSaturated, kSaturated))));
}

// A feature is one arrangement of stones in one group of cells, so each group has exactly one that
// is on. The weights are [stages, 2, table_size]: a table for each stage of the game and each
// mover. A group whose offset is table_size or more reads the other mover's table.
template <Game G>
class Linear {
 public:
  static constexpr int kMaxGroups = 512;
  using Features = std::array<int32_t, kMaxGroups>;

  Linear(const std::vector<std::vector<int>>& groups, std::vector<int32_t> offsets, int table_size,
         int stages)
      : encoder_(groups, offsets), table_size_(table_size), stages_(stages) {
    if (table_size < 1 || stages < 1 || 2LL * table_size * stages > INT32_MAX ||
        groups.size() > kMaxGroups) {
      throw std::invalid_argument("too few or too many weights");
    }
    for (size_t group = 0; group < groups.size(); ++group) {
      int arrangements = 1;
      for (size_t i = 0; i < groups[group].size(); ++i) arrangements *= 3;
      if (offsets[group] < 0 || offsets[group] > 2 * table_size - arrangements) {
        throw std::invalid_argument("a group is outside the tables");
      }
    }
    weights_.resize(size_t{2} * table_size * stages);
  }

  std::span<float> weights() { return weights_; }
  int groups() const { return encoder_.groups(); }

  // The places among the weights of those that are on.
  std::span<int32_t> features(const G& position, Features& room) const {
    const Cells own = position.stones(position.mover());
    const Cells other = position.stones(1 - position.mover());
    encoder_.index(own, other, room.data());
    const int both = 2 * table_size_, shift = position.mover() * table_size_;
    const int stage = both * (std::popcount(own | other) * stages_ / (kCells<G> + 1));
    const auto on = std::span(room).first(groups());
    for (int32_t& index : on) index += stage + shift - (index + shift >= both ? both : 0);
    return on;
  }

  // The sum of their weights, for player 0. The result that it expects is the tanh of that.
  float score(const G& position) const {
    Features room;
    return seen_by(position.mover(), sum(features(position, room)));
  }

  // From -1 to 1, for player 0. A finished game has its result.
  float value(const G& position) const {
    return position.legal().empty() ? outcome(position) : squash(score(position));
  }

  // One step of logistic regression on an unfinished position, if its value is outside these
  // bounds. Returns how far outside.
  float correct(const G& position, float low, float high, float rate) {
    Features room;
    const auto on = features(position, room);
    const float value = seen_by(position.mover(), squash(sum(on)));
    const float error = std::clamp(value, low, high) - value;
    const float step = seen_by(position.mover(), rate * error);
    if (step != 0) {
      for (const int32_t index : on) weights_[index] += step;
    }
    return error;
  }

 private:
  // In four parts, so that the additions need not wait for each other.
  float sum(std::span<const int32_t> on) const {
    float parts[4] = {};
    size_t i = 0;
    for (; i + 4 <= on.size(); i += 4) {
      for (int part = 0; part < 4; ++part) parts[part] += weights_[on[i + part]];
    }
    for (; i < on.size(); ++i) parts[0] += weights_[on[i]];
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
  }

  Encoder<G> encoder_;
  int table_size_;
  int stages_;
  std::vector<float> weights_;
};

}  // namespace sparring
