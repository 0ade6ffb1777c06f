// What a network is shown: a seat's cards with the suits renamed, what they make, and the betting.
#pragma once

#include "games/holdem/deal.hpp"

namespace sparring::holdem {

class Observation {
  static constexpr int kCounts = 6;  // from none of the board's cards to all five
  static constexpr int kPerHoleCard = kRanks + 3 * kCounts, kMaking = kCategories + 3 + kCounts;
  static constexpr int kPerRound = (kMostRaises + 1) * kMostSeats * kMoves;

 public:
  static constexpr int kSize = kMostRounds * kDeck + 2 * kPerHoleCard + 2 + 2 * kMaking +
                               kMostRounds * kPerRound + 2 * kMostSeats + kMostRounds +
                               kMostRaises + 1 + 2;

  explicit Observation(float* zeros) : next_(zeros) {}

  void write(const Deal& dealt, const History& history, const Betting& now, int seat) {
    const Deal deal = dealt.canonical(seat, now.players);
    const Cards own = deal.hole(0), board = deal.board(now.players);
    plane(own);
    for (int round = 1; round < kMostRounds; ++round)
      plane(deal.board(now.players, round) ^ deal.board(now.players, round - 1));
    if (std::popcount(own) == 2) {
      const int low = std::min(deal.card(0), deal.card(1)),
                high = deal.card(0) + deal.card(1) - low;
      hole_card(high, board);
      hole_card(low, board);
      *next_++ = rank_of(high) == rank_of(low);
      *next_++ = suit_of(high) == suit_of(low);
    } else {
      next_ += 2 * kPerHoleCard + 2;
    }
    making(own | board);
    making(board);
    betting(history, now, seat);
  }

 private:
  void one_of(int size, int which) { next_[std::min(which, size - 1)] = 1, next_ += size; }

  void plane(Cards cards) {
    for (; cards; cards &= cards - 1) {
      const int bit = std::countr_zero(cards);
      next_[bit / 16 * kRanks + bit % 16] = 1;
    }
    next_ += kDeck;
  }

  // Its rank, and how many of the board's cards are higher, of its rank, and of its suit.
  void hole_card(int card, Cards board) {
    constexpr Cards kTwos = 0x0001'0001'0001'0001;
    one_of(kRanks, rank_of(card));
    one_of(kCounts, std::popcount(ranks_in(board) >> (rank_of(card) + 1)));
    one_of(kCounts, std::popcount(board & kTwos << rank_of(card)));
    one_of(kCounts, std::popcount(in_suit(board, suit_of(card))));
  }

  // The hand so far, the ranks that would make a straight of it, and its longest suit.
  void making(Cards cards) {
    int outs = 0, longest = 0;
    for (int rank = 0; rank < kRanks; ++rank) outs += straights(ranks_in(cards) | 1 << rank) != 0;
    for (int suit = 0; suit < kSuits; ++suit)
      longest = std::max(longest, std::popcount(in_suit(cards, suit)));
    one_of(kCategories, category_of(worth_of(cards)));
    one_of(3, outs);
    one_of(kCounts, longest);
  }

  // Each move by its round, the raises before it and its maker, who counts on from this seat.
  void betting(const History& history, const Betting& now, int seat) {
    const auto from_seat = [&](int other) { return (other - seat + now.players) % now.players; };
    Betting then(now.players, now.rounds);
    for (int i = 0, moves = history.size(); i < moves; then = then.after(history[i++])) {
      const int turn = then.raises * kMostSeats + from_seat(then.mover);
      next_[then.round * kPerRound + turn * kMoves + history[i]] = 1;
    }
    next_ += kMostRounds * kPerRound;
    for (int other = 0; other < now.players; ++other) next_[from_seat(other)] = now.is_in(other);
    next_ += kMostSeats;
    one_of(kMostSeats, seat);
    one_of(kMostRounds, now.round);
    one_of(kMostRaises + 1, now.raises);
    // Both are exact in 16 bits, in which observations are stored.
    *next_++ = now.pot() / 128.0f;
    *next_++ = (now.stake() - now.spent[seat]) / 16.0f;
  }

  float* next_;
};

}  // namespace sparring::holdem
