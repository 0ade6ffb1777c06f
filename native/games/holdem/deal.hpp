// The cards that have been dealt: two for each seat in turn, and then the board.
#pragma once

#include "games/holdem/betting.hpp"

namespace sparring::holdem {

struct Deal {
  bool operator==(const Deal&) const = default;

  int card(int i) const { return places[i] - 1; }
  void set(int i, int card) { places[i] = static_cast<uint8_t>(card + 1); }
  int size() const { return static_cast<int>(std::ranges::find(places, 0) - places.begin()); }

  // Those of the places from `first` to before `end` that are filled.
  Cards between(int first, int end) const {
    Cards cards = 0;
    for (int i = first; i < end && places[i]; ++i) cards |= only(card(i));
    return cards;
  }
  Cards all() const { return between(0, places.size()); }
  Cards hole(int seat) const { return between(2 * seat, 2 * seat + 2); }
  Cards board(int players, int round = kMostRounds - 1) const {
    return between(2 * players, 2 * players + kBoardCards[round]);
  }

  Worths worths(int players) const {
    Worths each = {};
    const Cards shared = board(players);
    for (int seat = 0; seat < players; ++seat) each[seat] = worth_of(hole(seat) | shared);
    return each;
  }

  // With new cards for every seat but this one, which depend on nothing that it cannot see.
  Deal as_guessed_by(int seat, int players, Random& random) const {
    Deal guess = *this;
    Cards used = hole(seat) | board(players);
    for (int i = 0; i < 2 * players && places[i]; ++i) {
      if (i / 2 != seat) guess.set(i, draw(used, random));
    }
    return guess;
  }

  Deal completed(const Betting& betting, Random& random) const {
    Deal whole = *this;
    Cards used = all();
    const int end = 2 * betting.players + kBoardCards[betting.rounds - 1];
    for (int i = size(); i < end; ++i) whole.set(i, draw(used, random));
    return whole;
  }

  // A seat's own cards and the board, alone and as player 0 would hold them. They are sorted, and
  // the suits are renamed, so hands that differ only in those ways come out the same.
  Deal canonical(int seat, int players) const {
    const Cards own = hole(seat), flop = board(players, 1), turn = board(players, 2);
    const std::array parts = {own, flop, turn ^ flop, board(players) ^ turn};
    std::array<uint64_t, kSuits> suits = {};  // each has 16 bits for each part, the first highest
    for (int suit = 0; suit < kSuits; ++suit) {
      for (const Cards part : parts) suits[suit] = suits[suit] << 16 | in_suit(part, suit);
    }
    std::ranges::sort(suits, std::greater{});
    Deal renamed;
    for (int part = 0, count = 0; part < kMostRounds; ++part) {
      count = part == 1 ? 2 * players : count;
      for (int suit = 0; suit < kSuits; ++suit) {
        for (Ranks left = in_suit(suits[suit], 3 - part); left; left &= left - 1)
          renamed.set(count++, kSuits * std::countr_zero(left) + suit);
      }
    }
    return renamed;
  }

  std::array<uint8_t, 16> places = {};  // each is a card plus one, or 0
};

}  // namespace sparring::holdem
