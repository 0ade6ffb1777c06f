// What one side's checkers can do with the 36 rolls, worked out for all of them at once.
#pragma once

#include "games/backgammon/rules.hpp"

namespace sparring::backgammon {

inline constexpr Points kOnTheBar = 1 << kBar, kOnTheBoard = kOnTheBar - 2;

// Eight rolls at a time: a die of each, or a set of points for each.
using Lanes = uint32_t __attribute__((vector_size(32)));
inline constexpr Lanes kEachFace = {1, 2, 3, 4, 5, 6, 6, 6}, kIsFace = {1, 1, 1, 1, 1, 1, 0, 0};

inline int total(Lanes lanes) {
  int sum = 0;
  for (int i = 0; i < 8; ++i) sum += lanes[i];
  return sum;
}

// A set of points for each roll.
struct ByRoll {
  // `mixed` is given the higher and the lower dice.
  template <class Mixed>
  static ByRoll of(Mixed mixed, Lanes doubles) {
    return {mixed(Lanes{2, 3, 3, 4, 4, 4, 5, 5}, Lanes{1, 1, 2, 1, 2, 3, 1, 2}),
            mixed(Lanes{5, 5, 6, 6, 6, 6, 6, 6}, Lanes{3, 4, 1, 2, 3, 4, 5, 5}), doubles};
  }

  // How many of the 36 rolls have one of these points, and how many have two or more.
  int with_one(Points points) const {
    return count([&](Lanes all) { return all & points; });
  }
  int with_two(Points points) const {
    return count([&](Lanes all) { return (all & points) & ((all & points) - 1); });
  }

  template <class Kept>
  int count(Kept kept) const {
    constexpr Lanes kWays = {2, 2, 2, 2, 2, 2, 2, 0};  // the last lane only repeats a roll
    return total((Lanes(kept(low) != 0) & 2) + (Lanes(kept(high) != 0) & kWays) +
                 (Lanes(kept(doubles) != 0) & kIsFace));
  }

  Lanes low, high, doubles;
};

// The same points, in the other side's numbers. The bar has no such number.
inline Points turned(Points points) {
  points = __builtin_bswap32(points & kOnTheBoard);  // then the bits of each byte are reversed
  points = (points & 0x0f0f0f0f) << 4 | (points >> 4 & 0x0f0f0f0f);
  points = (points & 0x33333333) << 2 | (points >> 2 & 0x33333333);
  points = (points & 0x55555555) << 1 | (points >> 1 & 0x55555555);
  return points >> (31 - kBar);
}

// How many of the 36 rolls a checker on this point cannot play both dice of.
inline int rolls_stopped(int point, Points blocked) {
  constexpr int kFurthest = 2 * kFaces;
  static const auto by_points_ahead = [] {
    std::array<uint8_t, 1 << kFurthest> counts = {};
    for (size_t ahead = 0; ahead < counts.size(); ++ahead) {
      const auto stops = [&](int pips) { return ahead >> (kFurthest - pips) & 1; };
      for (const auto [high, low] : kRolls)
        counts[ahead] += (stops(high + low) | (stops(high) & stops(low))) << (high != low);
    }
    return counts;
  }();
  return by_points_ahead[(uint64_t{blocked} << kFurthest >> point) % by_points_ahead.size()];
}

struct Side {
  explicit Side(const Checkers& all) : checkers(all), pips(Backgammon::pips(all)) {
    constexpr uint64_t kEachByte = 0x0101010101010101, kGather = 0x0102040810204080;
    std::array<uint64_t, 4> words = {};
    std::memcpy(words.data(), all.data(), sizeof all);
    for (size_t fewer = 0; fewer < more_than.size(); ++fewer) {
      for (size_t i = 0; i < words.size(); ++i) {
        // A larger count carries into its byte's top bit. The product lines those eight bits up.
        const uint64_t carries = (words[i] + kEachByte * (127 - fewer)) >> 7 & kEachByte;
        more_than[fewer] |= Points(carries * kGather >> 56) << 8 * i;
      }
      more_than[fewer] &= kOnTheBoard;
    }
    rearmost = all[kBar] ? kBar : std::bit_width(held() | 1) - 1;
  }

  Points held() const { return more_than[0]; }
  Points made() const { return more_than[1]; }
  Points blots() const { return held() & ~made(); }
  Points spares() const {
    return blots() | more_than[2];
  }  // a checker can leave and break no point

  // The pips that it takes to bring every checker to this point or past it.
  int pips_to(int goal) const {
    int sum = 0;
    for (int point = 1; point <= kBar; ++point) sum += std::max(0, point - goal) * checkers[point];
    return sum;
  }

  // Where each roll can land a checker, on the way or at its end.
  ByRoll reach(Points open) const {
    const auto in_order = [&](Lanes first, Lanes later, int moves) {
      const int waiting = checkers[kBar];
      const Lanes begun = (waiting ? kOnTheBar : held()) >> first & open;
      Lanes reached = begun;
      for (int move = 1; move < moves; ++move) {
        const Lanes free = Lanes(begun != 0) & (reached | held());
        reached |= (move < waiting ? Lanes{} + kOnTheBar : free) >> later & open;
      }
      return reached;
    };
    return ByRoll::of([&](Lanes a, Lanes b) { return in_order(a, b, 2) | in_order(b, a, 2); },
                      in_order(kEachFace, kEachFace, 4));
  }

  // Where each roll can land two checkers: spare ones, or with a double those of a made point.
  ByRoll pairs() const {
    return ByRoll::of([&](Lanes a, Lanes b) { return spares() >> a & spares() >> b; },
                      made() >> kEachFace);
  }

  // How many of a die's faces take none of these checkers to any of those points, nor off.
  static int faces_without_a_move(Points from, Points to, bool may_bear_off) {
    const Lanes off = may_bear_off ? (2 << kEachFace) - 1 : Lanes{};
    return total(Lanes((from & (to << kEachFace | off)) == 0) & kIsFace);
  }

  const Checkers& checkers;
  std::array<Points, 4> more_than = {};  // the points with more than 0, 1, 2 and 3 checkers
  int pips, rearmost;
};

}  // namespace sparring::backgammon
