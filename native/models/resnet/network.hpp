// A packed ResNet, and one position's way through it. Nothing here knows the game.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/packed.hpp"
#include "models/resnet/steps.hpp"
#include "numeric/math.hpp"

namespace sparring::resnet {

// Never changes, so threads may share it.
class Network : Packed {
 public:
  struct Header {
    char tag[4];
    int32_t numbers, actions;  // in an observation, and in the policy
    int32_t values;
    int32_t steps, playing_steps;      // all, and those that the policy and the value need
    int32_t floats, bytes;             // of working memory, whose floats start with the observation
    int32_t policy, value, ownership;  // places among the floats
  };

  Network(std::span<const char> packed, Forward* forward)
      : Packed(packed), forward(forward), header(*next<Header>(1)) {
    for (int i = 0; i < header.steps; ++i) {
      const Wiring wiring = *next<Wiring>(1);
      const int32_t* sizes = next<int32_t>(4);
      steps.push_back({wiring, next<int8_t>(sizes[0]), next<int32_t>(sizes[1]),
                       next<float>(sizes[2]), next<float>(sizes[3])});
    }
  }

  Forward* forward;
  Header header;
  std::vector<Step> steps;
};

// It holds the working memory, so each thread needs its own.
class Pass {
 public:
  explicit Pass(const Network& network)
      : network_(network), memory_(network.header.floats * sizeof(float) + network.header.bytes) {}

  // To be filled before each of the calls below.
  float* blank_observation() {
    std::fill_n(memory_.as<float>(), network_.header.numbers, 0.0f);
    return memory_.as<float>();
  }

  void evaluate(float* logits, float* values) {
    const Network::Header& h = network_.header;
    const float* floats = run(h.playing_steps);
    std::copy_n(floats + h.policy, h.actions, logits);
    for (int i = 0; i < h.values; ++i) values[i] = portable_tanh(floats[h.value + i]);
  }

  // For each cell, x such that tanh(x) is the mover's expected share. The network must have that
  // head.
  const float* ownership() { return run(network_.header.steps) + network_.header.ownership; }

 private:
  const float* run(int steps) {
    float* floats = memory_.as<float>();
    auto* bytes = reinterpret_cast<uint8_t*>(floats + network_.header.floats);
    network_.forward(network_.steps.data(), steps, floats, bytes);
    return floats;
  }

  const Network& network_;
  Aligned memory_;
};

inline void evaluate(const Network& network, const float* observations, size_t count, float* logits,
                     float* values) {
  const Network::Header& h = network.header;
  Pass pass(network);
  for (size_t i = 0; i < count; ++i) {
    std::copy_n(observations + i * h.numbers, h.numbers, pass.blank_observation());
    pass.evaluate(logits + i * h.actions, values + i * h.values);
  }
}

}  // namespace sparring::resnet
