// Static exchange evaluation: the captures on one square, with pins left out of account.
#pragma once

#include "games/chess/bits.hpp"

namespace sparring::chess {

// Whether the move wins at least so many hundredths of a pawn. Each side takes with its least
// piece, and stops when it has no need to go on.
inline bool exchange_gains(const Board& board, int from, int to, int least) {
  static constexpr std::array kWorth = {100, 300, 300, 500, 900, 20'000, 0};
  int spare = kWorth[board.at(to)] - least;  // what the side that took last can afford to lose
  int standing = board.at(from);
  if (spare < 0 || spare >= kWorth[standing]) return spare >= 0;
  const auto& kinds = board.kinds;
  const Squares beside = sideways(only(to));
  const Squares steppers =
      (((beside << 8 & board.other) | (beside >> 8 & board.own)) & kinds[kPawn]) |
      (kGeometry.knight[to] & kinds[kKnight]) | (kGeometry.king[to] & kinds[kKing]);
  Squares occupied = board.occupied() ^ only(from);
  for (bool mover_took = true;; mover_took = !mover_took) {
    const Squares side = occupied & (mover_took ? board.other : board.own) & ~only(to);
    const Squares takers =
        side & (steppers | (rook_attacks(to, occupied) & (kinds[kRook] | kinds[kQueen])) |
                (bishop_attacks(to, occupied) & (kinds[kBishop] | kinds[kQueen])));
    if (!takers) return mover_took;
    spare = kWorth[standing] - spare - 1;
    for (standing = kPawn; !(takers & kinds[standing]);) ++standing;
    if (spare >= kWorth[standing]) return !mover_took;
    occupied ^= only(first_of(takers & kinds[standing]));
  }
}

}  // namespace sparring::chess
