// Runs the pattern network on a game's positions.
#pragma once

#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "games/encoder.hpp"
#include "games/positions.hpp"
#include "models/pattern/batch.hpp"

namespace sparring::pattern {

// Each thread needs its own copy.
template <Game G>
class Evaluator {
 public:
  Evaluator(std::shared_ptr<const Network> network, const G& start)
      : network_(std::move(network)), batch_(*network_), observation_(network_->header.numbers) {
    require_fit(network_->header, observation_size(start), action_count(start), value_count(start));
    if constexpr (StoneGame<G>) {
      const int32_t* offsets = network_->group_offsets;
      encoder_ = std::make_shared<Encoder<G>>(
          network_->groups(), std::vector(offsets, offsets + network_->header.groups));
    }
  }

  // logits: [positions, actions]; values: [positions, values].
  void operator()(std::span<const G> positions, float* logits, float* values) {
    const auto each = [&](size_t i, auto... out) { read(positions[i], out...); };
    batch_.run(positions.size(), each, logits, values);
  }

 private:
  void read(const G& position, int32_t* rows, float* inputs) {
    if constexpr (StoneGame<G>) {  // the same, but straight from its bits
      const auto planes = position.planes();
      static_cast<const Encoder<G>*>(encoder_.get())->index(planes[0], planes[1], rows);
      batch_.prefetch(rows);
      const float one = network_->header.one;
      for (int plane = 0; plane < G::kPlanes; ++plane) {
        const int32_t* slots = network_->input_slots + plane * kCells<G>;
        for (Cells rest = planes[plane]; rest; rest &= rest - 1) {
          inputs[slots[std::countr_zero(rest)]] = one;
        }
      }
    } else {
      std::ranges::fill(observation_, 0.0f);
      observe(position, observation_.data());
      batch_.read(observation_.data(), rows, inputs);
    }
  }

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const void> encoder_;  // only a game of stones has an Encoder
  Batch batch_;
  std::vector<float> observation_;
};

}  // namespace sparring::pattern
