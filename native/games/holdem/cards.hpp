// Cards, and the worth of a poker hand. A card is four times its rank plus its suit, so 0 is the
// two of clubs and 51 the ace of spades.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "numeric/random.hpp"

namespace sparring::holdem {

inline constexpr int kRanks = 13, kSuits = 4, kDeck = kRanks * kSuits;

using Cards = uint64_t;  // 16 bits for each suit, with a bit for each rank
using Ranks = uint32_t;
using Worth = uint32_t;  // the better hand has the higher

constexpr int rank_of(int card) { return card / kSuits; }
constexpr int suit_of(int card) { return card % kSuits; }
constexpr Cards only(int card) { return Cards{1} << (16 * suit_of(card) + rank_of(card)); }
constexpr Ranks in_suit(Cards cards, int suit) { return cards >> 16 * suit & 0xFFFF; }
constexpr Ranks ranks_in(Cards cards) {
  return in_suit(cards | cards >> 16 | cards >> 32 | cards >> 48, 0);
}

inline std::string card_name(int card) {
  return {"23456789TJQKA"[rank_of(card)], "cdhs"[suit_of(card)]};
}

// A card that is not among the `used` ones, which it joins.
inline int draw(Cards& used, Random& random) {
  for (;;) {
    const int card = random.below(kDeck);
    if (!(used & only(card))) return used |= only(card), card;
  }
}

enum Category {
  kHighCard,
  kPair,
  kTwoPair,
  kTrips,
  kStraight,
  kFlush,
  kFullHouse,
  kQuads,
  kStraightFlush,
  kCategories
};

constexpr int category_of(Worth worth) { return worth >> 2 * kRanks; }

constexpr Ranks highest(Ranks ranks, int count) {
  // Each turn clears the lowest bit.
  for (int extra = std::popcount(ranks) - count; extra > 0; --extra) ranks &= ranks - 1;
  return ranks;
}

// A bit for each run of five ranks. The ace is copied in below the two.
constexpr Ranks straights(Ranks ranks) {
  const Ranks all = ranks << 1 | ranks >> (kRanks - 1);
  return all & all >> 1 & all >> 2 & all >> 3 & all >> 4;
}

// Of the best five among up to seven cards. Sets of ranks that are as large compare as numbers.
constexpr Worth worth_of(Cards cards) {
  const auto made = [](int category, Ranks main, Ranks kickers = 0) -> Worth {
    return (category << kRanks | main) << kRanks | kickers;
  };
  const Ranks c = in_suit(cards, 0), d = in_suit(cards, 1), h = in_suit(cards, 2),
              s = in_suit(cards, 3), any = c | d | h | s;
  for (const Ranks suit : {c, d, h, s}) {  // seven cards cannot hold a full house as well
    if (std::popcount(suit) < 5) continue;
    const Ranks runs = straights(suit);
    return runs ? made(kStraightFlush, std::bit_floor(runs)) : made(kFlush, highest(suit, 5));
  }
  const Ranks twice = (c & d) | (h & s) | ((c | d) & (h | s));
  const Ranks trips = std::bit_floor((c & d & (h | s)) | (h & s & (c | d)));
  if (const Ranks quads = c & d & h & s) return made(kQuads, quads, std::bit_floor(any ^ quads));
  if (trips && twice != trips) return made(kFullHouse, trips, std::bit_floor(twice ^ trips));
  if (const Ranks runs = straights(any)) return made(kStraight, std::bit_floor(runs));
  if (trips) return made(kTrips, trips, highest(any ^ trips, 2));
  const Ranks pairs = highest(twice, 2);
  const int count = std::popcount(pairs);
  return made(count, pairs, highest(any ^ pairs, 5 - 2 * count));
}

}  // namespace sparring::holdem
