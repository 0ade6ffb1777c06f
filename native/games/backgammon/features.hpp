// The raw board, as Tesauro gave it to TD-Gammon.
#pragma once

#include "games/backgammon/rules.hpp"

namespace sparring {

template <>
struct Features<backgammon::Backgammon> {
  using G = backgammon::Backgammon;

  // For each point: whether it has one checker or more, two or more, three or more, and the rest.
  static constexpr int kForAPoint = 4, kForASide = 24 * kForAPoint + 2;
  static constexpr int kCount = 1 + 2 * kForASide, kMostActive = 1 + 2 * backgammon::kCheckers;

  // The last stage is the race, once the sides have passed each other. The others go by the pips.
  static int stage(const G& position, int stages) {
    constexpr int kAtTheStart = 2 * 167;
    if (stages == 1) return 0;
    if (G::rearmost(position.own()) + G::rearmost(position.other()) < backgammon::kBar)
      return stages - 1;
    if (stages == 2) return 0;
    const int pips = G::pips(position.own()) + G::pips(position.other());
    return std::max(0, kAtTheStart - pips) * (stages - 1) / (kAtTheStart + 1);
  }

  template <class Add>
  static void each(const G& position, Add add) {
    add(0, 1);
    of_one_side(position.own(), 1, add);
    of_one_side(position.other(), 1 + kForASide, add);
  }

 private:
  template <class Add>
  static void of_one_side(const backgammon::Checkers& checkers, int first, Add add) {
    using namespace backgammon;
    for (int point = 1; point < kBar; ++point, first += kForAPoint) {
      const int count = checkers[point];
      for (int unit = 0; unit < std::min(count, 3); ++unit) add(first + unit, 1);
      if (count > 3) add(first + 3, (count - 3) / 2.0f);
    }
    if (checkers[kBar]) add(first, checkers[kBar] / 2.0f);
    if (checkers[kOff]) add(first + 1, checkers[kOff] / float{kCheckers});
  }
};

}  // namespace sparring
