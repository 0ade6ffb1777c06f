// A round as people read it.
#pragma once

#include "games/blackjack/round.hpp"

namespace sparring::blackjack {

// A hand does not remember the order of its cards, so between `first` and the newest they are
// sorted.
inline std::string cards_text(Hand hand, std::initializer_list<int> first) {
  std::string text;
  for (const int card : first) {
    if (card == kNoCard || !hand.count(card)) continue;
    text += " " + card_name(card);
    hand.remove(card);
  }
  for (int i = 0; i < kRanks; ++i) {
    const int card = (hand.newest + i) % kRanks + kAce;
    for (int left = hand.count(card); left > 0; --left) text += " " + card_name(card);
  }
  return text;
}

inline std::string total_text(const Hand& hand, bool is_natural) {
  if (hand.size() < 2) return "";
  if (is_natural) return " (blackjack)";
  std::string text = (hand.is_soft() ? "soft " : "") + std::to_string(hand.total());
  if (hand.status == Status::kDoubling || hand.status == Status::kDoubled) text += ", doubled";
  if (hand.status == Status::kSurrendered) text += ", surrendered";
  return " (" + text + (hand.is_bust() ? ", bust)" : ")");
}

inline std::string round_text(const Round& round, bool shows_hole) {
  const Hand& dealer = round.dealer;
  std::string text = "Dealer:";
  if (round.hole && !shows_hole) {
    text += " " + card_name(round.upcard) + " ?";
  } else {
    text += cards_text(dealer, {round.upcard, round.hole});
    text += total_text(dealer, dealer.is_ace_and_ten());
  }
  for (int i = 0; i < round.hand_count(); ++i) {
    const Hand& hand = round.hands[i];
    text += round.splits ? "\nHand " + std::to_string(i + 1) + ":" : "\nYou:";
    text += cards_text(hand, {round.split_card}) + total_text(hand, round.has_natural());
    if (round.splits && i == round.current()) text += "  <- to play";
  }
  return text;
}

}  // namespace sparring::blackjack
