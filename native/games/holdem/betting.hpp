// Fixed-limit betting, as in the Annual Computer Poker Competition. Nobody runs out of chips.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>

#include "games/holdem/cards.hpp"

namespace sparring::holdem {

enum Move { kFold, kCall, kRaise, kMoves };  // a check is a call, and a bet a raise

inline constexpr int kMostSeats = 3, kMostRounds = 4, kMostRaises = 4;
inline constexpr int kSmallBlind = 5, kBigBlind = 10;
inline constexpr std::array kBoardCards = {0, 3, 4, 5};  // by round

using Worths = std::array<Worth, kMostSeats>;

// With two players seat 0 has the big blind. With three it has the small one.
struct Betting {
  Betting(int seats = 2, int round_count = kMostRounds)
      : players(seats), rounds(round_count), mover(seats - 1), waiting(seats) {
    if (seats < 2 || seats > kMostSeats || (round_count != 2 && round_count != kMostRounds))
      throw std::invalid_argument("that is no position of holdem");
    spent[players == 2] = kSmallBlind;
    spent[players != 2] = kBigBlind;
  }
  bool operator==(const Betting&) const = default;

  bool is_in(int seat) const { return !(folded >> seat & 1); }
  int in_hand() const { return players - std::popcount(folded); }
  bool is_showdown() const { return round == rounds; }
  bool over() const { return is_showdown() || in_hand() == 1; }
  int stake() const { return std::ranges::max(spent); }
  int pot() const { return spent[0] + spent[1] + spent[2]; }
  int to_call() const { return stake() - spent[mover]; }

  static int bet_size(int in_round) { return in_round < 2 ? kBigBlind : 2 * kBigBlind; }
  // The big blind takes the place of the first bet. Flop hold'em has three in both its rounds.
  int cap(int in_round) const { return kMostRaises - (in_round == 0 || rounds == 2); }
  // By how much the stake can still rise.
  int headroom() const {
    int chips = -raises * bet_size(round);
    for (int later = round; later < rounds; ++later) chips += cap(later) * bet_size(later);
    return chips;
  }

  // The legal moves run from the first to the last.
  int first_move() const { return to_call() ? kFold : kCall; }
  int last_move() const { return raises < cap(round) ? kRaise : kCall; }

  Betting after(int move) const {
    Betting next = *this;
    if (move == kFold) next.folded |= 1 << mover;
    if (move != kFold) next.spent[mover] = stake() + (move == kRaise) * bet_size(round);
    next.raises += move == kRaise;
    next.waiting = (move == kRaise ? in_hand() : waiting) - 1;
    if (next.in_hand() == 1) return next;
    if (!next.waiting) {
      ++next.round;
      next.raises = 0, next.waiting = next.in_hand(), next.mover = players - 1;
    }
    do {
      next.mover = next.mover + 1 == players ? 0 : next.mover + 1;
    } while (!next.is_in(next.mover));
    return next;
  }

  // A seat's share of the pot if the cards are shown now.
  double share(int seat, const Worths& worths) const {
    int winners = 0;
    bool wins = is_in(seat);
    for (int other = 0; other < players; ++other) {
      winners += is_in(other) && worths[other] == worths[seat];
      wins &= !is_in(other) || worths[other] <= worths[seat];
    }
    return wins ? 1.0 / winners : 0;
  }
  double payoff(int seat, const Worths& worths) const {
    return share(seat, worths) * pot() - spent[seat];
  }

  uint8_t players, rounds, round = 0, raises = 0, mover;
  uint8_t waiting;     // the players who have yet to answer the last raise
  uint8_t folded = 0;  // a bit for each seat
  std::array<uint8_t, kMostSeats> spent = {};
};

// The moves so far, two bits each. They are stored plus one, so that 0 is the end.
struct History {
  bool operator==(const History&) const = default;

  int size() const {
    return (std::bit_width(words[0]) + 1) / 2 + (std::bit_width(words[1]) + 1) / 2;
  }
  int operator[](int i) const { return static_cast<int>(words[i / 32] >> i % 32 * 2 & 3) - 1; }
  History then(int move) const {
    History longer = *this;
    longer.words[size() / 32] |= uint64_t(move + 1) << size() % 32 * 2;
    return longer;
  }

  std::array<uint64_t, 2> words = {};
};

}  // namespace sparring::holdem
