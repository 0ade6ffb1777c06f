// Sets of squares, and what each piece attacks. Bit 8 * rank + file is a square, so a1 is bit 0.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

namespace sparring::chess {

using Squares = uint64_t;

enum Piece : int { kPawn, kKnight, kBishop, kRook, kQueen, kKing, kNoPiece };

inline constexpr Squares kFileA = 0x0101010101010101, kFileH = kFileA << 7;
inline constexpr Squares kRank1 = 0xFF, kRank8 = kRank1 << 56, kDark = 0xAA55AA55AA55AA55;

constexpr Squares only(int square) { return Squares{1} << square; }
constexpr int first_of(Squares squares) { return std::countr_zero(squares); }
// x & (x - 1) clears the lowest set bit.
constexpr bool several(Squares squares) { return squares & (squares - 1); }
// As the other side sees them: a rank is a byte.
constexpr Squares flipped(Squares squares) { return __builtin_bswap64(squares); }
constexpr int flipped(int square) { return square ^ 56; }

template <class Visit>
constexpr void each_square(Squares squares, Visit visit) {
  for (; squares; squares &= squares - 1) visit(first_of(squares));
}

constexpr Squares sideways(Squares squares) {
  return (squares & ~kFileH) << 1 | (squares & ~kFileA) >> 1;
}

// In king's moves.
inline int distance(int one, int other) {
  return std::max(std::abs(one % 8 - other % 8), std::abs(one / 8 - other / 8));
}
// Files and ranks together, from 0 in the middle to 6 in a corner.
inline int from_centre(int square) {
  return std::abs(2 * (square % 8) - 7) / 2 + std::abs(2 * (square / 8) - 7) / 2;
}

struct Step {
  int files, ranks;
};
// Opposite directions are four apart. The even ones are a rook's.
inline constexpr std::array<Step, 8> kDirections = {
    {{0, 1}, {1, 1}, {1, 0}, {-1, 1}, {0, -1}, {-1, -1}, {-1, 0}, {1, -1}}};
inline constexpr std::array<Step, 8> kLeaps = {
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

// -1 if that is off the board.
constexpr int stepped(int square, Step step, int times = 1) {
  const int file = square % 8 + times * step.files, rank = square / 8 + times * step.ranks;
  return file < 0 || file > 7 || rank < 0 || rank > 7 ? -1 : 8 * rank + file;
}

struct Geometry {
  std::array<std::array<Squares, 8>, 64> rays{};  // by square and direction
  std::array<Squares, 64> knight{}, king{};

  constexpr Geometry() {
    for (int square = 0; square < 64; ++square) {
      for (int way = 0; way < 8; ++way) {
        for (int far = 1, to; (to = stepped(square, kDirections[way], far)) >= 0; ++far) {
          rays[square][way] |= only(to);
          if (far == 1) king[square] |= only(to);
        }
        if (const int to = stepped(square, kLeaps[way]); to >= 0) knight[square] |= only(to);
      }
    }
  }
};
inline constexpr Geometry kGeometry;

// Up to the first piece, which is included. The first four directions lead to higher squares. A
// corner stands in where nothing blocks, since no ray goes on from there.
constexpr Squares ray(int square, int way, Squares occupied) {
  const Squares all = kGeometry.rays[square][way], blockers = all & occupied;
  const int first = way < 4 ? first_of(blockers | only(63)) : std::bit_width(blockers | 1) - 1;
  return all & ~kGeometry.rays[first][way];
}

constexpr Squares rook_attacks(int at, Squares occupied) {
  return ray(at, 0, occupied) | ray(at, 2, occupied) | ray(at, 4, occupied) | ray(at, 6, occupied);
}
constexpr Squares bishop_attacks(int at, Squares occupied) {
  return ray(at, 1, occupied) | ray(at, 3, occupied) | ray(at, 5, occupied) | ray(at, 7, occupied);
}

// Of any piece but a pawn.
constexpr Squares attacks(int piece, int at, Squares occupied) {
  if (piece == kKnight) return kGeometry.knight[at];
  if (piece == kKing) return kGeometry.king[at];
  return (piece != kBishop ? rook_attacks(at, occupied) : 0) |
         (piece != kRook ? bishop_attacks(at, occupied) : 0);
}

// The pieces as one side sees them, with its own moving up the board.
struct Board {
  Squares own, other;
  std::array<Squares, 6> kinds;

  bool operator==(const Board&) const = default;

  Squares occupied() const { return own | other; }
  Squares mine(int piece) const { return own & kinds[piece]; }
  Squares theirs(int piece) const { return other & kinds[piece]; }
  // A corner stands in for a king that a damaged position has lost.
  int king() const { return first_of(mine(kKing) | only(63)); }

  int at(int square) const {
    if (!(occupied() & only(square))) return kNoPiece;
    int piece = kPawn;
    while (!(kinds[piece] & only(square))) ++piece;
    return piece;
  }

  Board turned() const {
    Board board{flipped(other), flipped(own), kinds};
    for (Squares& squares : board.kinds) squares = flipped(squares);
    return board;
  }

  // The other side's pieces that attack a square, if only those in `through` stood on the board.
  Squares attackers(int square, Squares through) const {
    return other & through &
           ((sideways(only(square)) << 8 & kinds[kPawn]) |
            (kGeometry.knight[square] & kinds[kKnight]) | (kGeometry.king[square] & kinds[kKing]) |
            (rook_attacks(square, through) & (kinds[kRook] | kinds[kQueen])) |
            (bishop_attacks(square, through) & (kinds[kBishop] | kinds[kQueen])));
  }
  bool in_check() const { return attackers(king(), occupied()); }

  // All that its own pieces attack or defend.
  Squares reach() const {
    Squares all = sideways(mine(kPawn)) << 8;
    for (int piece = kKnight; piece <= kKing; ++piece)
      each_square(mine(piece), [&](int from) { all |= attacks(piece, from, occupied()); });
    return all;
  }
};

}  // namespace sparring::chess
