// All the hands that are possible on a board, and what each wins against a range of the others in
// time that is linear in their number (Johanson et al. 2011).
#pragma once

#include <utility>

#include "games/holdem/boards.hpp"

namespace sparring::holdem {

struct Hand {
  uint16_t number;
  uint8_t low, high;  // its cards, or the first of their images
  uint32_t row;       // in a table; at first, its place among these hands
};

// Of a hand that stands for its images too: how many they are, and that over each card's images.
struct Copies {
  float hand, low, high;
};

// From the worst to the best. `merged` leaves out the images that the board cannot tell from an
// earlier hand, and a range must then treat them alike. Stored tables rely on this order.
class Hands {
 public:
  Hands(Cards shared, bool merged) : Hands(shared, merged, [] { return true; }) {}

  // With only those for which keeps() is true.
  template <class Keeps>
  Hands(Cards shared, bool merged, Keeps keeps) : board(shared) {
    const Pairs& pairs = Pairs::all();
    std::vector<int> symmetries = {0};
    for (int r = 1; merged && r < kRenamings; ++r) {
      if (pairs.renamed(board, r) == board) symmetries.push_back(r);
    }
    const auto least = [&](const auto& images, int of) {
      for (const int r : symmetries) of = std::min<int>(of, images[r][of]);
      return of;
    };
    std::array<uint16_t, kHands> first;
    std::array<int, kHands> hand_copies = {};
    std::vector<int> kept;
    kept.reserve(kHands);
    for (int hand = 0; hand < kHands; ++hand) {
      if (pairs.cards[hand] & board) continue;
      first[hand] = hand;
      for (const int r : symmetries) first[hand] = std::min(first[hand], pairs.images[r][hand]);
      if (!hand_copies[first[hand]]++ && keeps()) kept.push_back(hand);
    }
    sort(kept);
    if (symmetries.size() == 1) return;
    std::array<int, kDeck> card_copies = {}, first_card;
    for (int card = 0; card < kDeck; ++card)
      ++card_copies[first_card[card] = least(pairs.card_images, card)];
    for (Hand& hand : list) {
      const float count = hand_copies[hand.number];
      hand.low = first_card[hand.low], hand.high = first_card[hand.high];
      copies.push_back({count, count / card_copies[hand.low], count / card_copies[hand.high]});
    }
    for (int hand = 0; hand < kHands; ++hand) {
      if (!(pairs.cards[hand] & board)) place[hand] = place[first[hand]];
    }
  }

  int size() const { return static_cast<int>(list.size()); }
  float copies_of(int i) const { return copies.empty() ? 1 : copies[i].hand; }

  // Adds `stake` times the weight of the range's hands that share no card with each.
  template <class Number>
  void add_fold(const Number* range, Number stake, Number* values) const {
    Sums<Number> sums;
    add(sums, range, 0, size());
    for (int i = 0; i < size(); ++i) values[i] += stake * (sums.beside(list[i]) + range[i]);
  }

  // The same for those that it beats, less those that beat it: that is twice the worse ones, plus
  // the equal ones, less all.
  template <class Number>
  void add_showdown(const Number* range, Number stake, Number* values) const {
    Sums<Number> sums;
    int first = 0;
    for (const int end : ends_) {
      for (int i = first; i < end; ++i) values[i] += stake * sums.beside(list[i]);
      add(sums, range, first, end);
      for (; first < end; ++first) values[first] += stake * sums.beside(list[first]);
    }
    for (int i = 0; i < size(); ++i) values[i] -= stake * sums.beside(list[i]);
  }

  Cards board;
  std::vector<Hand> list;
  std::vector<Copies> copies;               // unless each stands for itself alone
  std::array<uint16_t, kHands> place = {};  // in the list, of each hand or of what stands for it

 private:
  template <class Number>
  struct Sums {
    Number beside(const Hand& hand) const { return all - with[hand.low] - with[hand.high]; }

    Number all = {}, with[kDeck] = {};
  };

  template <class Number>
  void add(Sums<Number>& sums, const Number* range, int first, int end) const {
    Number all = sums.all;
    if (copies.empty()) {
      for (int i = first; i < end; ++i) {
        const Number weight = range[i];
        all += weight, sums.with[list[i].low] += weight, sums.with[list[i].high] += weight;
      }
    } else if constexpr (requires { all * 0.5f; }) {
      for (int i = first; i < end; ++i) {
        const Number weight = range[i];
        all += weight * copies[i].hand;
        sums.with[list[i].low] += weight * copies[i].low;
        sums.with[list[i].high] += weight * copies[i].high;
      }
    }
    sums.all = all;
  }

  // A board has only about a hundred worths, so they are hashed, and the hands are counted out.
  void sort(const std::vector<int>& hands) {
    constexpr int kSlotBits = 10, kSlots = 1 << kSlotBits;
    const Pairs& pairs = Pairs::all();
    std::array<Worth, kSlots> worths = {};
    std::array<uint16_t, kSlots> counts = {};
    std::array<uint16_t, kHands> slots;
    std::vector<uint64_t> met;
    for (const int hand : hands) {
      const Worth worth = worth_of(board | pairs.cards[hand]);
      int slot = worth * 0x9E3779B1 >> (32 - kSlotBits);
      while (counts[slot] && worths[slot] != worth) slot = (slot + 1) % kSlots;
      if (!counts[slot]++) met.push_back(uint64_t{worths[slot] = worth} * kSlots + slot);
      slots[hand] = slot;
    }
    std::ranges::sort(met);
    int end = 0;
    for (const uint64_t each : met)
      ends_.push_back(end += std::exchange(counts[each % kSlots], end));
    list.resize(end);
    for (const int hand : hands) {
      const uint16_t i = place[hand] = counts[slots[hand]]++;
      list[i] = {static_cast<uint16_t>(hand), pairs.low[hand], pairs.high[hand], i};
    }
  }

  std::vector<int> ends_;  // of the runs of equal hands
};

}  // namespace sparring::holdem
