// The house's rules, and the cards that have been dealt under them.
#pragma once

#include <algorithm>

#include "games/blackjack/hand.hpp"

namespace sparring::blackjack {

inline constexpr int kMostHands = 4;
inline constexpr int kBet = 10;  // money is counted in tenths, so that 3:2 and 6:5 are whole

// sparring/games/blackjack/house.py checks these, and gives them in this order.
struct House {
  bool operator==(const House&) const = default;

  uint8_t decks = 6, hits_soft_17 = false, doubles_after_split = true, allows_surrender = false;
  uint8_t most_hands = kMostHands, natural_pays = 3 * kBet / 2;
  uint8_t lowest_double = 4, highest_double = kBest;  // totals
};

// Its bytes are its stored form.
struct Round {
  bool operator==(const Round&) const = default;

  int dealt(int card) const {
    int count = dealer.count(card);
    for (const Hand& hand : hands) count += hand.count(card);
    return count;
  }
  // The first that is still in play, or else hand_count().
  int current() const {
    int i = 0;
    while (i < hand_count() && !hands[i].is_in_play()) ++i;
    return i;
  }
  int hand_count() const { return 1 + splits; }
  bool has_natural() const { return !splits && hands[0].is_ace_and_ten(); }
  // The dealer peeks, and turns a natural over at once.
  bool shows_hole() const { return hole && (dealer.is_ace_and_ten() || current() == hand_count()); }

  std::array<Hand, kMostHands> hands = {};
  Hand dealer = {};  // with both of these:
  uint8_t upcard = kNoCard, hole = kNoCard;
  uint8_t splits = 0, split_card = kNoCard;
};

inline int in_shoe(const House& house, const Round& round, int card) {
  constexpr int kSuits = 4, kTensInSuit = 4;
  return house.decks * kSuits * (card == kTen ? kTensInSuit : 1) - round.dealt(card);
}

// Whether the rules can safely go on from these bytes, which may come from a damaged file.
inline bool is_sound(const House& house, const Round& round) {
  const auto is_hand = [](const Hand& hand) {
    return hand.status <= Status::kSurrendered && hand.hard_total() < kBest + kTen &&
           hand.newest <= kTen && (hand.newest ? hand.count(hand.newest) : !hand.size());
  };
  if (std::max({round.upcard, round.hole, round.split_card}) > kTen || !is_hand(round.dealer) ||
      round.hand_count() > std::min<int>(house.most_hands, kMostHands))
    return false;
  for (int i = 0; i < kMostHands; ++i) {
    const Hand& hand = round.hands[i];
    if (!is_hand(hand) || (hand.is_in_play() && hand.total() >= kBest) ||
        (hand.status == Status::kDeciding && hand.size() < 2) ||
        (i >= round.hand_count() && hand != Hand{}))
      return false;
  }
  for (int card = kAce; card <= kTen; ++card) {
    const int known = (card == round.upcard) + (card == round.hole);
    if (in_shoe(house, round, card) < 0 || round.dealer.count(card) < known) return false;
  }
  if (round.hole) return round.upcard && (round.shows_hole() || round.dealer.size() == 2);
  return !round.splits && round.dealer.size() == (round.upcard != kNoCard);
}

}  // namespace sparring::blackjack
