// How beginners play backgammon. `greedy` only races. The others make points and cover blots a
// little, and each overdoes one idea.
#pragma once

#include "games/backgammon/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring {

template <>
struct Heuristics<backgammon::Backgammon> {
  using G = backgammon::Backgammon;
  using Checkers = backgammon::Checkers;

  // Each is what one side has achieved, given the other side's checkers.
  static int bearing_off(const Checkers& own, const Checkers&) {
    int outside = 0;
    for (int point = 7; point <= backgammon::kBar; ++point) outside += (point - 6) * own[point];
    return 8 * own[backgammon::kOff] - outside / 2;
  }
  static int race(const Checkers& own, const Checkers&) { return -G::pips(own); }
  static int running(const Checkers& own, const Checkers&) {
    int sum = 0;
    for (int point = 1; point <= backgammon::kBar; ++point) sum -= point * point * own[point];
    return sum / 4;
  }
  static int hits(const Checkers&, const Checkers& other) { return 40 * other[backgammon::kBar]; }
  static int safety(const Checkers& own, const Checkers& other) {
    int blots = 0;
    for (int point = first_in_reach(other); point < backgammon::kBar; ++point)
      blots += own[point] == 1;
    return -20 * blots;
  }
  // Points in front of the other side, the more so near one's own bar and next to each other.
  static int blocks(const Checkers& own, const Checkers& other) {
    int sum = 0;
    for (int point = first_in_reach(other), run = 0; point < backgammon::kBar; ++point) {
      run = own[point] > 1 ? run + 1 : 0;
      if (run) sum += std::max(4, 16 - 3 * std::abs(point - 6)) + 4 * (run - 1);
    }
    return sum;
  }

  template <int (*kWorth)(const Checkers&, const Checkers&)>
  static int lead(const G& position) {
    const Checkers &own = position.own(), &other = position.other();
    return seen_by(position.side(), kWorth(own, other) - kWorth(other, own));
  }
  template <int (*kIdea)(const Checkers&, const Checkers&)>
  static int style(const G& position) {
    const int habits = (lead<blocks>(position) + lead<safety>(position)) / 3;
    return lead<bearing_off>(position) + habits + lead<kIdea>(position);
  }
  static int greedy(const G& position) {
    return lead<bearing_off>(position) + lead<race>(position);
  }

  static constexpr std::array<Style<G>, 5> kStyles = {{{"greedy", greedy},
                                                       {"runner", style<running>},
                                                       {"hitter", style<hits>},
                                                       {"safe", style<safety>},
                                                       {"blocker", style<blocks>}}};

  static int evaluation(const G& position) {
    return greedy(position) + lead<blocks>(position) + lead<safety>(position) / 2 +
           lead<hits>(position) / 3;
  }

 private:
  // The lowest of one's own points that the other side has still to pass.
  static int first_in_reach(const Checkers& other) {
    return backgammon::kBar - G::rearmost(other) + 1;
  }
};

}  // namespace sparring
