// Numbers the positions that have the same material, without gaps. docs/formats.md has the order.
#pragma once

#include <array>
#include <vector>

#include "games/checkers/bits.hpp"

namespace sparring::checkers {

inline constexpr int kMostTablePieces = 6;

inline constexpr auto kChoose = [] {
  std::array<std::array<uint32_t, kMostTablePieces + 1>, kSquares + 1> ways{};
  for (int n = 0; n <= kSquares; ++n) {
    ways[n][0] = 1;
    for (int k = 1; n && k <= kMostTablePieces; ++k)
      ways[n][k] = ways[n - 1][k - 1] + ways[n - 1][k];
  }
  return ways;
}();

// The place of these among all the choices of as many squares from `among`.
inline uint32_t rank(Squares chosen, Squares among) {
  uint32_t place = 0;
  int count = 0;
  each_square(chosen, [&](int square) {
    place += kChoose[std::popcount(among & ((Squares{1} << square) - 1))][++count];
  });
  return place;
}

// Calls visit(chosen | squares) for each choice of `count` squares, in the order of their ranks.
template <class Visit>
void each_choice(int count, Squares among, Visit&& visit, Squares chosen = 0) {
  if (count == 0) return visit(chosen);
  each_square(among, [&](int highest) {
    const Squares square = Squares{1} << highest;
    each_choice(count - 1, among & (square - 1), visit, chosen | square);
  });
}

// The mover's men and kings, and the other side's.
struct Slice {
  static constexpr Squares kMiddle = ~kBackRow & ~kKingRow;
  int men, kings, other_men, other_kings;

  static Slice of(const Board& board) {
    const auto [own, other, crowned] = board;
    return {std::popcount(own & ~crowned), std::popcount(own & crowned),
            std::popcount(other & ~crowned), std::popcount(other & crowned)};
  }

  bool operator==(const Slice&) const = default;
  Slice turned() const { return {other_men, other_kings, men, kings}; }

  // Those that share one arrangement of the men lie together.
  size_t placings_of_kings() const {
    const int free = kSquares - men - other_men;
    return size_t{kChoose[free][kings]} * kChoose[free - kings][other_kings];
  }
  size_t size() const { return arrangements_before(men + 1) * placings_of_kings(); }

  size_t index(const Board& board) const {
    const Squares own = board.own & ~board.kings, other = board.other & ~board.kings;
    const int back = std::popcount(own & kBackRow), out = men - back;
    size_t place = rank(own & kBackRow, kBackRow) * kChoose[24][out] + rank(own & kMiddle, kMiddle);
    place = place * kChoose[28 - out][other_men] + rank(other, ~kBackRow & ~own);
    return (arrangements_before(back) + place) * placings_of_kings() + index_of_kings(board);
  }

  size_t index_of_kings(const Board& board) const {
    const Squares free = board.empty() | board.kings, own = board.own & board.kings;
    const size_t others = kChoose[kSquares - men - other_men - kings][other_kings];
    return rank(own, free) * others + rank(board.other & board.kings, free & ~own);
  }

  template <class Visit>
  void each_arrangement_of_men(Visit visit) const {
    each_choice(men, ~kKingRow, [&](Squares own) {
      each_choice(other_men, ~kBackRow & ~own, [&](Squares other) { visit(Board{own, other, 0}); });
    });
  }

  // In the order of index_of_kings().
  template <class Visit>
  void each_placing_of_kings(const Board& board, Visit visit) const {
    each_choice(kings, board.empty(), [&](Squares own) {
      each_choice(other_kings, board.empty() & ~own, [&](Squares other) {
        visit(Board{board.own | own, board.other | other, own | other});
      });
    });
  }

 private:
  // The other side's men cannot stand on the mover's back row, so how much room they have depends
  // on how many of the mover's men are still there.
  size_t arrangements_before(int on_back_row) const {
    size_t count = 0;
    for (int back = 0; back < on_back_row; ++back) {
      count +=
          size_t{kChoose[4][back]} * kChoose[24][men - back] * kChoose[28 - men + back][other_men];
    }
    return count;
  }
};

}  // namespace sparring::checkers
