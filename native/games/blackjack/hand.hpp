// The cards in front of the player or the dealer. A card is its points, from 1 for an ace to 10.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string>

namespace sparring::blackjack {

inline constexpr int kNoCard = 0, kAce = 1, kTen = 10, kRanks = 10;
inline constexpr int kBest = 21, kSoftBonus = 10;  // what one ace adds, if there is room

inline std::string card_name(int card) { return card == kAce ? "A" : std::to_string(card); }

// The first three are of a hand that is still in play.
enum class Status : uint8_t { kDrawing, kDoubling, kDeciding, kStood, kDoubled, kSurrendered };

struct Hand {
  bool operator==(const Hand&) const = default;

  int count(int card) const { return counts[card - kAce]; }
  int size() const { return std::accumulate(counts.begin(), counts.end(), 0); }
  int hard_total() const {
    int sum = 0;
    for (int card = kAce; card <= kTen; ++card) sum += card * count(card);
    return sum;
  }
  bool is_soft() const { return count(kAce) && hard_total() + kSoftBonus <= kBest; }
  int total() const { return hard_total() + kSoftBonus * is_soft(); }
  bool is_bust() const { return hard_total() > kBest; }
  bool is_ace_and_ten() const { return count(kAce) && count(kTen) && size() == 2; }
  bool is_pair() const { return count(newest) == 2 && size() == 2; }
  bool is_in_play() const { return status <= Status::kDeciding; }
  bool faces_dealer() const { return !is_bust() && status != Status::kSurrendered; }

  void add(int card) { ++counts[card - kAce], newest = static_cast<uint8_t>(card); }
  void remove(int card) { --counts[card - kAce]; }

  std::array<uint8_t, kRanks> counts = {};
  uint8_t newest = kNoCard;
  Status status = Status::kDrawing;
};

}  // namespace sparring::blackjack
