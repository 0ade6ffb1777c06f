// The raw board, as Tesauro gave it to TD-Gammon, and then what a player would count on it.
// sparring/games/backgammon/features.py computes the same for a model file.
#pragma once

#include "games/backgammon/side.hpp"

namespace sparring {

template <>
struct Features<backgammon::Backgammon> {
  using G = backgammon::Backgammon;
  using Side = backgammon::Side;
  using Points = backgammon::Points;
  static constexpr int kPoints = backgammon::kBar - 1, kFirstAnchor = 13;

  // For each point: whether it has one checker or more, two or more, three or more, and the rest.
  static constexpr int kForAPoint = 4, kRaw = kPoints * kForAPoint + 2;

  // What is counted for each side. From kPipsToPass on, only while the sides are in contact.
  enum Counted {
    kPips,
    kPipsToHome,
    kBorneOff,                                        // one for each number, from 1
    kRearmost = kBorneOff + backgammon::kCheckers,    // one for each point, and the bar
    kPipsToPass = kRearmost + backgammon::kBar,       // the other side's rearmost checker
    kShots,                                           // rolls that hit a blot
    kDoubleShots,                                     // rolls that can hit either of two
    kCovers,                                          // rolls that reach a blot of its own at home
    kPointMakers,                                     // rolls that make a point from 3 to 8
    kClosedOut,                                       // the chance that a checker would not enter
    kStuckOnTheBar,                                   // the same, if one has to
    kRearmostStopped,                                 // rolls that it cannot play in full
    kMostStopped,                                     // the same, from the worst point
    kMostStoppedAhead,                                // and from the worst that it has yet to pass
    kAllStopped,                                      // and summed over the checkers in that half
    kBlockedFaces,                                    // of a die, with no move on the board
    kUnsafeFaces,                                     // with no safe move for a spare checker
    kAnchor,                                          // one for each point: the last that it holds
    kShotsAt = kAnchor + kPoints - kFirstAnchor + 1,  // one for each point with a blot
    kCounted = kShotsAt + kPoints
  };

  static constexpr int kLead = 1 + 2 * kRaw + 2 * kCounted, kCount = kLead + 1;
  static constexpr int kMostActive =
      2 + 2 * (2 * backgammon::kCheckers + 5 + kAnchor - kPipsToPass);

  // The last stage is the race, once the sides have passed each other. The others go by the pips.
  static int stage(const G& position, int stages) {
    constexpr int kAtTheStart = 2 * 167;
    if (stages == 1) return 0;
    if (is_race(G::rearmost(position.own()), G::rearmost(position.other()))) return stages - 1;
    if (stages == 2) return 0;
    const int pips = G::pips(position.own()) + G::pips(position.other());
    return std::max(0, kAtTheStart - pips) * (stages - 1) / (kAtTheStart + 1);
  }

  template <class Add>
  static void each(const G& position, Add add) {
    constexpr int kWorthOfTheRoll = 4;  // in pips
    const std::array sides = {Side(position.own()), Side(position.other())};
    add(0, 1);
    for (int i = 0; i < 2; ++i) {
      raw(sides[i], 1 + i * kRaw, add);
      const auto count = [&](int feature, float amount) {
        if (amount != 0) add(1 + 2 * kRaw + i * kCounted + feature, amount);
      };
      race(sides[i], count);
      if (!is_race(sides[0].rearmost, sides[1].rearmost)) contact(sides[i], sides[1 - i], count);
    }
    // The luck that is still to come grows with the root of the race's length.
    const float lead = sides[1].pips - sides[0].pips + kWorthOfTheRoll;
    add(kLead, 0.3f * lead / std::sqrt(1.0f + sides[0].pips + sides[1].pips));
  }

 private:
  static bool is_race(int rearmost, int other) { return rearmost + other < backgammon::kBar; }

  template <class Visit>
  static void each_point(Points points, Visit visit) {
    for (; points; points &= points - 1) visit(std::countr_zero(points));
  }

  template <class Add>
  static void raw(const Side& side, int first, Add add) {
    using namespace backgammon;
    const auto at = [&](int point) { return first + kForAPoint * (point - 1); };
    for (int unit = 0; unit < 3; ++unit)
      each_point(side.more_than[unit], [&](int point) { add(at(point) + unit, 1); });
    each_point(side.more_than[3],
               [&](int point) { add(at(point) + 3, (side.checkers[point] - 3) / 2.0f); });
    if (side.checkers[kBar]) add(at(kBar), side.checkers[kBar] / 2.0f);
    if (side.checkers[kOff]) add(at(kBar) + 1, side.checkers[kOff] / float{kCheckers});
  }

  // Here and below, the divisors bring an amount near 1.
  template <class Add>
  static void race(const Side& side, Add add) {
    using namespace backgammon;
    add(kPips, side.pips / 100.0f);
    add(kPipsToHome, side.pips_to(kHome) / 50.0f);
    add(kBorneOff + side.checkers[kOff] - 1, side.checkers[kOff] > 0);
    add(kRearmost + side.rearmost - 1, side.rearmost > 0);
  }

  template <class Add>
  static void contact(const Side& side, const Side& other, Add add) {
    using namespace backgammon;
    constexpr Points kToCover = 0b1111'1110, kToMake = 0b1'1111'1000;  // points 1 to 7, and 3 to 8
    constexpr float kRoll = 1 / 18.0f;
    const Points blocked = turned(other.made()), open = kOnTheBoard & ~blocked;
    const Points blots = turned(other.blots());
    const int last_in_reach = kBar - other.rearmost;
    add(kPipsToPass, side.pips_to(last_in_reach - 1) / 100.0f);

    const ByRoll reach = side.reach(open);
    add(kShots, kRoll * reach.with_one(blots));
    add(kDoubleShots, kRoll * reach.with_two(blots));
    each_point(blots, [&](int at) { add(kShotsAt + at - 1, kRoll * reach.with_one(1 << at)); });
    add(kCovers, kRoll * reach.with_one(side.blots() & kToCover));
    add(kPointMakers, kRoll * side.pairs().with_one(open & ~side.made() & kToMake));

    const int closed = std::popcount(blocked >> (kBar - kHome));
    add(kClosedOut, kRoll * (closed * closed));
    add(kStuckOnTheBar, side.checkers[kBar] ? kRoll * (closed * closed) : 0);
    int most = 0, most_ahead = 0, all = 0;
    for (int point = kFirstAnchor; point <= kBar; ++point) {
      const int stopped = rolls_stopped(point, blocked);
      most = std::max(most, stopped);
      most_ahead = point <= side.rearmost ? most : most_ahead;
      all += stopped * side.checkers[point];
    }
    add(kRearmostStopped, kRoll * rolls_stopped(side.rearmost, blocked));
    add(kMostStopped, kRoll * most);
    add(kMostStoppedAhead, kRoll * most_ahead);
    add(kAllStopped, kRoll / 3 * all);

    const Points safe = side.made() | (kOnTheBoard & ((1 << last_in_reach) - 1));
    const bool is_home = side.rearmost <= kHome;
    add(kBlockedFaces, Side::faces_without_a_move(side.held(), open, false) / 3.0f);
    add(kUnsafeFaces, Side::faces_without_a_move(side.spares(), safe, is_home) / 3.0f);
    const int anchor = std::bit_width(side.made() >> kFirstAnchor);
    add(kAnchor + anchor - 1, anchor > 0);
  }
};

}  // namespace sparring
