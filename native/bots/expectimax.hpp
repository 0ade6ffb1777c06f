// Expectimax over whole turns, for a game in which dice come between them.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "games/turns.hpp"

namespace sparring {

// `Value` gives player 0's expectation where the dice are to be rolled, or the game is over. A
// depth of 1 is greedy over those afterstates, and each further one averages over another roll. As
// in TD-Gammon, only the turns that look best are searched deeper. Not thread-safe.
template <Game G, class Value>
class Expectimax {
 public:
  static constexpr int kDeepest = 3;

  Expectimax(int depth, Value value) : depth_(std::min(depth, kDeepest)), value_(value) {}

  // Of the last turn that it chose, for the mover.
  float value() const { return chosen_value_; }

  // For player 0, of any position.
  float value(const G& position) {
    if (position.legal().empty() || is_chance(position)) return expected(position, depth_);
    return seen_by(position.mover(), best(position, std::max(1, depth_), nullptr).value);
  }

  ActionList<kLongestTurn> turn(const G& position, Random& random) {
    const Candidate chosen = best(position, depth_, &random);
    chosen_value_ = chosen.value;
    return chosen.turn->actions;
  }

 private:
  static constexpr std::array<size_t, kDeepest> kKept = {0, 8, 3};  // after each depth, at the root

  struct Candidate {
    const Turn<G>* turn;
    float value;  // for the mover
  };

  float expected(const G& position, int depth) {
    if (depth == 0 || !is_chance(position)) return value_(position);
    float sum = 0;
    for (const int roll : position.legal()) {
      const G rolled = position.after(roll);
      sum += position.chances()[roll] * seen_by(rolled.mover(), best(rolled, depth, nullptr).value);
    }
    return sum;
  }

  // Only the root has a `random`, for its ties. Below it the greedy choice is taken on trust.
  Candidate best(const G& position, int depth, Random* random) {
    std::vector<Candidate>& candidates = candidates_[depth];
    list_turns(position, turns_[depth]);
    candidates.clear();
    for (const Turn<G>& turn : turns_[depth]) {
      candidates.push_back({&turn, seen_by(position.mover(), value_(turn.after))});
      if (random) std::swap(candidates.back(), candidates[random->below(candidates.size())]);
    }
    for (int ahead = random ? 1 : std::max(1, depth - 1); ahead < depth; ++ahead) {
      std::ranges::stable_sort(candidates, std::greater{}, &Candidate::value);
      candidates.resize(std::min(candidates.size(), random ? kKept[ahead] : 1));
      if (random && candidates.size() == 1) break;
      for (Candidate& each : candidates) {
        each.value = seen_by(position.mover(), expected(each.turn->after, ahead));
      }
    }
    return *std::ranges::max_element(candidates, {}, &Candidate::value);
  }

  int depth_;
  Value value_;
  float chosen_value_ = 0;
  std::array<std::vector<Turn<G>>, kDeepest + 1> turns_;  // scratch space, by depth
  std::array<std::vector<Candidate>, kDeepest + 1> candidates_;
};

}  // namespace sparring
