// Legal moves, and their numbers as actions. These are AlphaZero's: 64 * kind + the square that the
// piece leaves, as the mover sees it. 56 kinds go in a line, 8 leap, and 9 promote to less than a
// queen. Castling is the king's move of two squares.
#pragma once

#include "games/chess/bits.hpp"

namespace sparring::chess {

inline constexpr int kFirstLeap = 56, kFirstPromotion = 64, kKinds = 73;
inline constexpr int kKingHome = 4, kLongRook = 0, kShortRook = 7;

struct Numbering {
  std::array<std::array<uint16_t, 64>, 64> action{};  // by origin and destination
  std::array<int8_t, kKinds> offset{};                // from the one to the other

  constexpr Numbering() {
    for (int kind = 0; kind < kFirstPromotion; ++kind) {
      const Step step = kind < kFirstLeap ? kDirections[kind / 7] : kLeaps[kind - kFirstLeap];
      const int far = kind < kFirstLeap ? 1 + kind % 7 : 1;
      offset[kind] = static_cast<int8_t>(far * (8 * step.ranks + step.files));
      for (int from = 0; from < 64; ++from) {
        if (const int to = stepped(from, step, far); to >= 0) action[from][to] = 64 * kind + from;
      }
    }
    for (int i = 0; i < 9; ++i) offset[kFirstPromotion + i] = static_cast<int8_t>(7 + i % 3);
  }
};
inline constexpr Numbering kNumbering;

constexpr int origin(int action) { return action % 64; }
constexpr int destination(int action) { return origin(action) + kNumbering.offset[action / 64]; }
// What a pawn becomes, if this takes it to the last rank.
constexpr int promotion(int action) {
  return action / 64 < kFirstPromotion ? kQueen : kKnight + (action / 64 - kFirstPromotion) / 3;
}

// The pawns that can legally take on this square, which an enemy pawn has just passed over.
inline Squares passing_captors(const Board& board, Squares passed) {
  Squares captors = 0;
  each_square(sideways(passed >> 8) & board.mine(kPawn), [&](int from) {
    const Squares then = board.occupied() ^ only(from) ^ passed ^ passed >> 8;
    if (!board.attackers(board.king(), then)) captors |= only(from);
  });
  return captors;
}

// Calls visit(piece, origin, destinations) until it returns true, and says whether it did. Castling
// and en passant are left out. The king comes last, since its moves cost the most to find.
template <class Visit>
bool find_plain_moves(const Board& board, Squares wanted, Visit visit) {
  const Squares occupied = board.occupied();
  const int king = board.king();
  Squares answers = ~Squares{0}, pinned = 0;  // where a move must end, to meet every check
  each_square((kGeometry.knight[king] & board.theirs(kKnight)) |
                  (sideways(only(king)) << 8 & board.theirs(kPawn)),
              [&](int checker) { answers &= only(checker); });
  for (int way = 0; way < 8; ++way) {
    const Squares sliders = board.theirs(kQueen) | board.theirs(way % 2 ? kBishop : kRook);
    if (!(kGeometry.rays[king][way] & sliders)) continue;
    const Squares line = ray(king, way, board.other), shields = line & board.own;
    if (!(line & sliders) || several(shields)) continue;
    pinned |= shields;
    if (!shields) answers &= line;
  }
  for (int piece = kPawn; piece < kKing; ++piece) {
    for (Squares rest = board.mine(piece); rest; rest &= rest - 1) {
      const int from = first_of(rest);
      Squares to;
      if (piece == kPawn) {
        const Squares ahead = only(from) << 8 & ~occupied;
        to = ahead | ((ahead & kRank1 << 16) << 8 & ~occupied) |
             (sideways(only(from)) << 8 & board.other);
        to &= wanted | kRank8;
      } else {
        to = attacks(piece, from, occupied) & ~board.own & wanted;
      }
      if (pinned & only(from)) {
        for (const Squares line : kGeometry.rays[king]) to &= line & only(from) ? line : to;
      }
      if ((to & answers) && visit(piece, from, to & answers)) return true;
    }
  }
  Squares safe = 0;
  each_square(kGeometry.king[king] & ~board.own & wanted, [&](int to) {
    if (!board.attackers(to, occupied ^ only(king))) safe |= only(to);
  });
  return safe && visit(kKing, king, safe);
}

// `rooks` are those that may still castle.
template <class Visit>
void each_castling(const Board& board, Squares rooks, Visit visit) {
  each_square(rooks & kRank1, [&](int rook) {
    const int way = rook == kShortRook ? 1 : -1;
    if (!(rook_attacks(kKingHome, board.occupied()) & only(rook))) return;
    for (int far = 0; far <= 2; ++far) {
      if (board.attackers(kKingHome + far * way, board.occupied())) return;
    }
    visit(kNumbering.action[kKingHome][kKingHome + 2 * way]);
  });
}

}  // namespace sparring::chess
