// Runs the sparse network. It keeps each side's last sums, and changes them by the cells that
// differ, so a search pays for about a move's worth of rows and needs no stack of its own.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "games/built_in.hpp"
#include "models/sparse/network.hpp"
#include "numeric/math.hpp"

namespace sparring::sparse {

// Each thread needs its own copy. All the sums are in integers, so the answer does not depend on
// the CPU, or on which positions came before.
template <HasMovingPieces G>
class Value {
 public:
  explicit Value(std::shared_ptr<const Network> network)
      : network_(std::move(network)),
        width_(network_->header.width),
        memory_(3 * width_ * sizeof(int16_t)) {
    const Network::Header& h = network_->header;
    if (h.cells != kCells || h.pieces != G::kPieces || h.marks != G::kMarks ||
        h.actions != G::kActions || width_ % Network::kTile) {
      throw std::invalid_argument("the packed network is for another game");
    }
  }

  // They must outlive it.
  void use(const Tables<G>* tables) { tables_ = tables; }
  std::optional<int> exact(const G& position) const { return known_score(tables_, position); }

  // For player 0, and for a search that has to make progress.
  float score(const G& position) const {
    return seen_by(position.mover(), read(position) * urgency(position));
  }

  // Calls give(action, logit) for each of these, and returns the mover's value before its tanh.
  template <class Actions, class Give>
  float evaluate(const G& position, const Actions& actions, Give give) const {
    const float score = read(position);
    const Network& network = *network_;
    const States& states = seen_[position.mover()].states;
    int last = -1, from_origin = 0;
    for (const int action : actions) {
      const auto [origin, destination] = G::cells_of(action);
      if (std::exchange(last, origin) != origin) from_origin = dot(network.moves + origin * width_);
      const int row = (states[origin] >> G::kMarks) * kCells + destination;
      const float sum = float(from_origin) + float(dot(network.moves + row * width_));
      give(action, sum * network.header.move_unit + network.action_biases[action] +
                       network.pairs[states[origin] * kStates + states[destination]]);
    }
    return score;
  }

  // As engine::Evaluate. Only the logits of legal actions are written.
  template <class Position>
  void operator()(std::span<const Position> positions, float* logits, float* values) const {
    for (const G& position : positions) {
      const auto give = [logits](int action, float logit) { logits[action] = logit; };
      *values++ = portable_tanh(evaluate(position, position.legal(), give));
      logits += G::kActions;
    }
  }

 private:
  static constexpr int kCells = G::kShape[1] * G::kShape[2];
  static constexpr int kStates = (G::kPieces + 1) << G::kMarks;
  static constexpr int kBits = std::bit_width(unsigned{kStates - 1});
  static constexpr int kLanes = 16;
  using Shorts = int16_t __attribute__((vector_size(2 * kLanes), may_alias));
  using States = std::array<uint8_t, kCells>;
  using Bits = std::array<uint64_t, kBits>;  // for each bit of a state, the cells that have it

  struct Seen {
    bool is_set = false;
    int direct = 0;
    Bits bits{};
    States states{};
  };

  static Bits bits_of(const G& position) {
    const auto planes = position.bit_planes();
    Bits bits{};
    std::copy_n(&planes[G::kPieces], G::kMarks, bits.begin());
#pragma GCC unroll 16
    for (int piece = 0; piece < G::kPieces; ++piece) {
      for (int bit = G::kMarks; bit < kBits; ++bit) {
        if ((piece + 1) >> (bit - G::kMarks) & 1) bits[bit] |= planes[piece];
      }
    }
    return bits;
  }

  static States states_of(const Bits& bits) {
    static constexpr auto kSpread = [] {  // bit i of the index is the lowest of byte i
      std::array<uint64_t, 256> all{};
      for (int byte = 1; byte < 256; ++byte) all[byte] = all[byte >> 1] << 8 | (byte & 1);
      return all;
    }();
    std::array<uint64_t, kCells / 8> words{};
    for (int word = 0; word < kCells / 8; ++word) {
      for (int bit = 0; bit < kBits; ++bit)
        words[word] |= kSpread[bits[bit] >> 8 * word & 0xFF] << bit;
    }
    return std::bit_cast<States>(words);
  }

  int16_t* sums(int side) const { return memory_.as<int16_t>() + side * width_; }
  int16_t* units() const { return sums(2); }

  float read(const G& position) const {
    const Network& network = *network_;
    Seen& seen = seen_[position.mover()];
    const Bits bits = bits_of(position);
    const States states = states_of(bits);
    uint64_t changed = 0;
    for (int bit = 0; bit < kBits; ++bit) changed |= bits[bit] ^ seen.bits[bit];
    const bool afresh = !seen.is_set || 2 * std::popcount(changed) > kCells;
    std::array<int, kCells> come, gone;
    int count = 0, direct = afresh ? 0 : seen.direct;
    for (uint64_t rest = afresh ? ~uint64_t{0} >> (64 - kCells) : changed; rest; rest &= rest - 1) {
      const int cell = std::countr_zero(rest);
      const int now = states[cell] * kCells + cell, before = seen.states[cell] * kCells + cell;
      direct += network.direct[now] - !afresh * network.direct[before];
      come[count] = now * width_, gone[count++] = before * width_;
    }
    seen = {true, direct, bits, states};

    int16_t* own = sums(position.mover());
    for (int first = 0; first < width_; first += Network::kTile) {
      constexpr int kVectors = Network::kTile / kLanes;
      const auto at = [first](const int16_t* row) {
        return reinterpret_cast<const Shorts*>(row + first);
      };
      Shorts tile[kVectors];
      for (int v = 0; v < kVectors; ++v) tile[v] = at(afresh ? network.biases : own)[v];
      for (int i = 0; i < count; ++i) {
        for (int v = 0; v < kVectors; ++v) tile[v] += at(network.rows + come[i])[v];
      }
      for (int i = 0; i < (afresh ? 0 : count); ++i) {
        for (int v = 0; v < kVectors; ++v) tile[v] -= at(network.rows + gone[i])[v];
      }
      for (int v = 0; v < kVectors; ++v) reinterpret_cast<Shorts*>(own + first)[v] = tile[v];
    }
    activate(own, units());
    return dot(network.value) * network.header.value_unit + network.header.value_bias +
           direct * Network::kDirectUnit;
  }

  // Clipped and squared, with 1024 for 1. The compiler makes vectors of these two loops.
  void activate(const int16_t* __restrict in, int16_t* __restrict out) const {
    for (int i = 0, end = whole_tiles(); i < end; ++i) {
      const int16_t clipped =
          8192 / Network::kOne * std::min<int16_t>(std::max<int16_t>(in[i], 0), Network::kOne);
      out[i] = static_cast<int16_t>(clipped * clipped >> 16);
    }
  }

  int dot(const int16_t* weights) const {
    const int16_t* x = units();
    int sum = 0;
#pragma GCC unroll 4
    for (int i = 0, end = whole_tiles(); i < end; ++i) sum += x[i] * weights[i];
    return sum;
  }

  // The width, in a form that tells the compiler that a loop has no remainder.
  int whole_tiles() const { return width_ & -Network::kTile; }

  std::shared_ptr<const Network> network_;
  int width_;
  const Tables<G>* tables_ = nullptr;
  mutable Aligned memory_;  // each side's sums, and then the units
  mutable std::array<Seen, 2> seen_;
};

}  // namespace sparring::sparse
