// Plays by a learnt value: under expectimax where it has dice, and else alpha-beta.
#pragma once

#include <chrono>

#include "bots/alpha_beta.hpp"
#include "bots/expectimax.hpp"
#include "models/classic/value.hpp"

namespace sparring {

// A classic model as the searches hold it. It must outlive them.
template <Game G>
struct Borrowed {
  Borrowed(const FeatureValue<G>& model) : model(&model) {}
  operator const FeatureValue<G>&() const { return *model; }
  float score(const G& position) const { return model->score(position); }
  std::optional<int> exact(const G& position) const { return model->exact(position); }

  const FeatureValue<G>* model;
};

// Values are from -1 to 1. Not thread-safe.
template <Game G, class Model = Borrowed<G>>
class ValueSearch;

template <Game G, class Model>
  requires(!HasChance<G>)
class ValueSearch<G, Model> {
 public:
  static constexpr int kDeepest = 64;

  ValueSearch(const Model& model, int depth, void (*poll)() = nullptr)
      : search_(depth, 0, poll, {model}) {}

  void remember(std::span<const uint32_t> earlier) { search_.remember(earlier); }

  // The next actions of the turn.
  ActionList<kLongestTurn> choose(const G& position, Random& random) {
    ActionList<kLongestTurn> actions;
    actions.push_back(search_.move(position, random));
    return actions;
  }

  // Of that choice, for the mover.
  float value() const { return squash(search_.score() / Score::kUnit); }
  // For player 0.
  float value(const G& position) { return squash(search_.score(position) / Score::kUnit); }

 private:
  // In whole numbers, short of any finished game's.
  struct Score {
    static constexpr float kUnit = 1 << 13;
    Model model;

    int operator()(const G& position) const {
      constexpr float kMost = kWinScore / 2;
      return static_cast<int>(std::min(kMost, std::max(-kMost, kUnit * model.score(position))));
    }
    // Between any evaluation and a finished game.
    std::optional<int> exact(const G& position) const {
      const std::optional<int> known = model.exact(position);
      return known ? std::optional(*known * (3 * kWinScore / 4 / kTableWin)) : std::nullopt;
    }
  };

  AlphaBeta<G, Score> search_;
};

template <Game G>
  requires HasChance<G>
class ValueSearch<G> {
  struct Value {
    const FeatureValue<G>* model;
    float operator()(const G& position) const { return model->value(position); }
  };

 public:
  static constexpr int kDeepest = Expectimax<G, Value>::kDeepest;

  ValueSearch(const FeatureValue<G>& model, int depth, void (*)() = nullptr)
      : model_(model), depth_(depth), search_(depth, {&model}) {}

  // With `seconds`, the depth is only a limit.
  ActionList<kLongestTurn> choose(const G& position, Random& random, double seconds = 0) {
    constexpr double kGrowth = 100;  // in time, with each further ply at the most
    if (seconds <= 0) return search_.turn(position, random);
    for (int depth = 1;; ++depth) {
      const auto started = std::chrono::steady_clock::now();
      const auto actions = (search_ = {depth, {&model_}}).turn(position, random);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
      if (depth >= depth_ || kGrowth * taken.count() > seconds) return actions;
    }
  }

  float value() const { return search_.value(); }
  float value(const G& position) { return search_.value(position); }

 private:
  const FeatureValue<G>& model_;
  int depth_;
  Expectimax<G, Value> search_;
};

// For RAVE.
template <Game G>
struct LearntPrior {
  static constexpr float kExperience = 30;
  static constexpr float kTrust = 3;  // a move's worth shows faintly in the value after it
  const FeatureValue<G>* model;

  float operator()(const G& position, int action) const {
    return kTrust * seen_by(position.mover(), squash(model->score(position.after(action))));
  }
};

// As a network would answer, for the tree search. An action's logit comes from the best turn that
// it begins. Returns the mover's value, which is that of the best turn of all. `still` has a depth
// of 0.
template <Game G>
float answer_as_network(ValueSearch<G>& still, const G& position, float* logits) {
  constexpr float kSharpness = HasChance<G> ? 300 : 8;  // logits for each unit of value
  float best = -1;
  std::fill_n(logits, action_count(position), -2 * kSharpness);
  each_continuation(Turn<G>{position}, [&](const Turn<G>& turn) {
    if (is_mid_turn(turn.after)) return;
    const float value = seen_by(position.mover(), still.value(turn.after));
    logits[turn.actions[0]] = std::max(logits[turn.actions[0]], kSharpness * value);
    best = std::max(best, value);
  });
  return best;
}

}  // namespace sparring
