// Numbers for hands and boards. Boards that differ only in the names of their suits are one.
#pragma once

#include <numeric>
#include <vector>

#include "games/holdem/betting.hpp"

namespace sparring::holdem {

inline constexpr int kHands = kDeck * (kDeck - 1) / 2;
inline constexpr int kRenamings = 24;  // of the suits; the first changes nothing

constexpr int hand_of(int card, int other) {
  const int high = std::max(card, other);
  return high * (high - 1) / 2 + std::min(card, other);
}

struct Pairs {
  static const Pairs& all() {
    static const Pairs pairs;
    return pairs;
  }

  Cards renamed(Cards some, int renaming) const {
    Cards image = 0;
    for (int suit = 0; suit < kSuits; ++suit)
      image |= Cards{in_suit(some, suit)} << 16 * suits[renaming][suit];
    return image;
  }

  // By hand.
  std::array<uint8_t, kHands> low, high;
  std::array<Cards, kHands> cards;
  // By renaming.
  std::array<std::array<int, kSuits>, kRenamings> suits;
  std::array<std::array<uint8_t, kDeck>, kRenamings> card_images;
  std::array<std::array<uint16_t, kHands>, kRenamings> images;
  std::array<int, kRenamings> inverse;

 private:
  Pairs() {
    std::array order = {0, 1, 2, 3};
    for (int r = 0; r < kRenamings; ++r, std::ranges::next_permutation(order)) {
      suits[r] = order;
      for (int card = 0; card < kDeck; ++card) {
        card_images[r][card] = kSuits * rank_of(card) + order[suit_of(card)];
        for (int lower = 0; lower < card; ++lower) {
          const int hand = hand_of(card, lower);
          low[hand] = lower, high[hand] = card, cards[hand] = only(card) | only(lower);
          images[r][hand] = hand_of(card_images[r][card], card_images[r][lower]);
        }
      }
    }
    constexpr Cards kAllDifferent = 0x0008'0004'0002'0001;
    for (int r = 0; r < kRenamings; ++r) {
      inverse[r] = 0;
      while (renamed(renamed(kAllDifferent, r), inverse[r]) != kAllDifferent) ++inverse[r];
    }
  }
};

// Those of one round, without the order of their cards: 1, 1,755, 16,432 and 134,459.
class Boards {
 public:
  struct Place {
    int number;
    const uint16_t* images;  // where each hand goes as the board becomes the canonical one
  };

  static const Boards& of(int round) {
    return round == 0 ? made<0>() : round == 1 ? made<1>() : round == 2 ? made<2>() : made<3>();
  }

  int size() const { return static_cast<int>(canonical.size()); }
  Place find(Cards board) const {
    const uint32_t entry = entries_[colex(board)];
    return {static_cast<int>(entry / 32), pairs_.images[entry % 32].data()};
  }

  std::vector<Cards> canonical;
  std::vector<int> copies;  // the real boards that each stands for

 private:
  static constexpr uint32_t kUnmet = ~0u;
  // kChoose[k][n] is n choose k.
  static constexpr auto kChoose = [] {
    std::array<std::array<uint32_t, kDeck + 1>, kBoardCards.back() + 1> ways = {};
    ways[0].fill(1);
    for (size_t k = 1; k < ways.size(); ++k) {
      for (int n = 1; n <= kDeck; ++n) ways[k][n] = ways[k][n - 1] + ways[k - 1][n - 1];
    }
    return ways;
  }();

  template <int kRound>
  static const Boards& made() {
    static const Boards boards(kBoardCards[kRound]);
    return boards;
  }

  explicit Boards(int count) : entries_(kChoose[count][kDeck], kUnmet) { add(0, count, kDeck); }

  // Its place among all the sets of as many cards.
  static uint32_t colex(Cards cards) {
    uint32_t place = 0;
    for (int k = 1; cards; cards &= cards - 1, ++k) {
      const int bit = std::countr_zero(cards);
      place += kChoose[k][bit - (16 - kRanks) * (bit / 16)];
    }
    return place;
  }

  void add(Cards board, int missing, int below) {
    for (int card = 0; missing && card < below; ++card) add(board | only(card), missing - 1, card);
    if (missing || entries_[colex(board)] != kUnmet) return;
    copies.push_back(0);
    for (int r = 0; r < kRenamings; ++r) {
      uint32_t& entry = entries_[colex(pairs_.renamed(board, r))];
      if (entry == kUnmet) entry = 32 * size() + pairs_.inverse[r], ++copies.back();
    }
    canonical.push_back(board);
  }

  const Pairs& pairs_ = Pairs::all();
  std::vector<uint32_t> entries_;
};

}  // namespace sparring::holdem
