// A value of a game's features: linear as in Logistello and Chinook, or through one hidden layer as
// in TD-Gammon.
#pragma once

#include <array>
#include <span>
#include <stdexcept>

#include "games/built_in.hpp"
#include "models/classic/patterns.hpp"
#include "models/packed.hpp"
#include "numeric/math.hpp"

namespace sparring {

// The result, from -1 to 1, that a score stands for: its tanh.
inline float squash(float score) {
  constexpr float kSaturated = 20;
  return static_cast<float>(
      1 - 2 / (1 + portable_exp(2.0 * std::clamp(score, -kSaturated, kSaturated))));
}

// The weights are [stages, rows, max(1, hidden)], with a row for each feature. A hidden layer is
// rectified, and has one more row for its units' weights in the score.
template <Game G>
class FeatureValue {
 public:
  static constexpr int kBlock = 32;  // hidden units that are summed at a time, in registers
  static constexpr int kMostHidden = 1024;

  FeatureValue(int stages, int hidden, Features<G> features = {})
      : features_(std::move(features)), stages_(stages), hidden_(hidden) {
    if (stages < 1 || hidden < 0 || hidden > kMostHidden || hidden % kBlock ||
        stages * stage_size() > INT32_MAX) {
      throw std::invalid_argument("no such shape");
    }
    weights_ = Aligned(stages * stage_size() * sizeof(float));
  }

  std::span<float> weights() { return {weights_.as<float>(), stages_ * stage_size()}; }

  // Calls add(feature, amount) for each that is on, with the features of all the stages numbered.
  template <class Add>
  void each_feature(const G& position, Add add) const {
    const int first = stage(position) * count();
    features_.each(position, [&](int feature, float amount) {
      add(first + feature, amount * urgency(position));
    });
  }

  // They must outlive it.
  void use(const Tables<G>* tables) { tables_ = tables; }

  std::optional<int> exact(const G& position) const { return known_score(tables_, position); }

  // For player 0. The result that it expects is the tanh of that.
  float score(const G& position) const {
    const float* weights = weights_.as<float>() + stage(position) * stage_size();
    float sum = 0;
    if (hidden_) {
      alignas(Aligned::kLine) Units units;
      sum = forward(Active(features_, position), weights, units);
    } else if constexpr (requires { features_.sum(position, weights); }) {
      sum = features_.sum(position, weights);
    } else {
      features_.each(position,
                     [&](int feature, float amount) { sum += amount * weights[feature]; });
    }
    return seen_by(side_of(position), sum * urgency(position));
  }

  // From -1 to 1, for player 0.
  float value(const G& position) const {
    if (!is_chance(position) && is_over(position)) return result(position);
    if (const auto known = exact(position)) return (*known > 0) - (*known < 0);
    return squash(score(position));
  }

  // One step of logistic regression, if the value is outside these bounds. Returns how far outside.
  float correct(const G& position, float low, float high, float rate) {
    float* weights = weights_.as<float>() + stage(position) * stage_size();
    const Active active(features_, position);
    alignas(Aligned::kLine) Units units;
    const float scale = seen_by(side_of(position), urgency(position));
    const float value = squash(hidden_ ? scale * forward(active, weights, units) : score(position));
    const float error = std::clamp(value, low, high) - value, step = rate * error * scale;
    if (!hidden_) {
      for (const auto& [feature, amount] : active) weights[feature] += step * amount;
      return error;
    }
    float* outgoing = weights + count() * hidden_;
    for (int i = 0; i < hidden_; ++i) {
      const float slope = units[i] > 0 ? step * outgoing[i] : 0;
      outgoing[i] += kOutgoingRate * step * std::exchange(units[i], slope);
    }
    const auto* slopes = reinterpret_cast<const Lanes*>(units.data());
    for (const auto [feature, amount] : active) {
      auto* row = reinterpret_cast<Lanes*>(weights + feature * hidden_);
      for (int i = 0; i < hidden_ / kLanesWide; ++i) row[i] += amount * slopes[i];
    }
    return error;
  }

 private:
  // Nearly all of them are in use at once, so their steps add up.
  static constexpr float kOutgoingRate = 0.003f;
  using Units = std::array<float, kMostHidden>;
  using Lanes = float __attribute__((vector_size(32), aligned(4)));
  static constexpr int kLanesWide = sizeof(Lanes) / sizeof(float);

  class Active {
   public:
    Active(const Features<G>& features, const G& position) {
      features.each(position,
                    [&](int feature, float amount) { on_[count_++] = {feature, amount}; });
    }
    auto begin() const { return on_.begin(); }
    auto end() const { return on_.begin() + count_; }

   private:
    struct Term {
      int feature;
      float amount;
    };
    std::array<Term, Features<G>::kMostActive> on_;
    int count_ = 0;
  };

  int count() const {
    if constexpr (requires { features_.count(); }) {
      return features_.count();
    } else {
      return Features<G>::kCount;
    }
  }
  int stage(const G& position) const { return features_.stage(position, stages_); }
  size_t stage_size() const { return (size_t(count()) + (hidden_ > 0)) * std::max(1, hidden_); }

  float forward(const Active& active, const float* weights, Units& units) const {
    constexpr int kParts = kBlock / kLanesWide;
    const auto* outgoing = reinterpret_cast<const Lanes*>(weights + count() * hidden_);
    Lanes total = {};
    for (int first = 0; first < hidden_; first += kBlock) {
      Lanes sums[kParts] = {};
      for (const auto& [feature, amount] : active) {
        const auto* row = reinterpret_cast<const Lanes*>(weights + feature * hidden_ + first);
        for (int part = 0; part < kParts; ++part) sums[part] += amount * row[part];
      }
      for (int part = 0; part < kParts; ++part) {
        const Lanes rectified = sums[part] > 0 ? sums[part] : Lanes{};
        total += rectified * *outgoing++;
        *reinterpret_cast<Lanes*>(&units[first + part * kLanesWide]) = rectified;
      }
    }
    float sum = 0;
    for (int i = 0; i < kLanesWide; ++i) sum += total[i];
    return sum;
  }

  Features<G> features_;
  int stages_, hidden_;
  Aligned weights_{0};
  const Tables<G>* tables_ = nullptr;
};

}  // namespace sparring
