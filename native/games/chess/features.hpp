// The features of the `meep` and `knightcap` presets. They say what to look at, and not what it is
// worth. Most have one weight for the middlegame and one for the endgame, blended by what is left.
#pragma once

#include "games/chess/rules.hpp"

namespace sparring::chess {

struct Terms {
  using G = Chess;

  static constexpr int kMostActive = 640;
  // A feature that counts for less is learnt more slowly, so the pieces' own worth is found first.
  static constexpr float kSlight = 0.3f, kUsual = 0.5f;
  enum : int {
    kToMove,
    kPiece,
    kBishopPair = kPiece + 6,
    kOnSquare,  // on the queen's side, or its mirror image
    kMobility = kOnSquare + 6 * 32,
    kNearKing = kMobility + 6,   // squares that a piece attacks around the other king
    kAttackers = kNearKing + 6,  // how many do so
    kShelter = kAttackers + 4,
    kOpenKing = kShelter + 2,
    kMayCastle,
    kDoubled,
    kIsolated,
    kConnected,  // these by rank
    kPassed = kConnected + 8,
    kBlocked = kPassed + 8,
    kOwnKingAway = kBlocked + 8,  // from a passed pawn
    kOtherKingAway,
    kHalfOpenFile,
    kOpenFile,
    kThreat,  // by who is to move, whether a pawn makes it, and the piece
    kCannotMate = kThreat + 2 * 2 * 6,
    kHunt,  // of a bare king: how far it is from the centre, and from the other
    kBlended = kHunt + 2,
    kCount = 2 * kBlended + kKing
  };

  static std::vector<float> textbook();

  static int stage(const G& position, int stages) {
    return (32 - std::popcount(position.pieces().occupied())) * stages / 31;
  }

  template <class Add>
  static void each(const G& position, Add add) {
    const Board &own = position.pieces(), other = own.turned();
    const float early =
        std::min(1.0f, std::popcount(own.occupied() ^ own.kinds[kPawn] ^ own.kinds[kKing]) / 12.0f);
    const auto for_side = [&](float sign) {
      return [&, middle = sign * early, end = sign * (1 - early)](int feature, float amount) {
        add(feature, middle * amount);
        add(kBlended + feature, end * amount);
      };
    };
    for_side(1)(kToMove, kSlight);
    for (int piece = kPawn; piece < kKing; ++piece) {
      const int lead = std::popcount(own.mine(piece)) - std::popcount(own.theirs(piece));
      add(2 * kBlended + piece, lead);
      for_side(1)(kPiece + piece, kUsual * lead);
    }
    const Squares rooks = position.castling_rooks();
    const Squares own_reach = of_one_side(own, rooks, for_side(1));
    const Squares other_reach = of_one_side(other, flipped(rooks), for_side(-1));
    threats(own, kThreat, own_reach & ~flipped(other_reach), for_side(1));
    threats(other, kThreat + 12, other_reach & ~flipped(own_reach), for_side(-1));
  }

 private:
  // Returns what its pieces attack.
  template <class Add>
  static Squares of_one_side(const Board& board, Squares castling_rooks, Add add) {
    static constexpr std::array kUsualMoves = {0, 4, 5, 6, 10};
    const int king = board.king(), other_king = first_of(board.theirs(kKing));
    const Squares pawns = board.mine(kPawn), around = kGeometry.king[other_king];
    const Squares free = ~board.own & ~(sideways(board.theirs(kPawn)) >> 8);
    const auto place = [&](int piece, int at) {
      add(kOnSquare + 32 * piece + at / 8 * 4 + std::min(at % 8, 7 - at % 8), kSlight);
    };
    Squares reach = sideways(pawns) << 8 | kGeometry.king[king];
    int attackers = 0;
    for (int piece = kKnight; piece < kKing; ++piece) {
      each_square(board.mine(piece), [&](int at) {
        const Squares seen = attacks(piece, at, board.occupied());
        const Squares file = kFileA << at % 8;
        reach |= seen;
        place(piece, at);
        add(kMobility + piece, (std::popcount(seen & free) - kUsualMoves[piece]) / 8.0f);
        if (seen & around) add(kNearKing + piece, kSlight * std::popcount(seen & around));
        attackers += (seen & around) != 0;
        if (piece == kRook && !(file & pawns))
          add(file & board.kinds[kPawn] ? kHalfOpenFile : kOpenFile, kUsual);
      });
    }
    each_square(pawns, [&](int at) {
      place(kPawn, at);
      of_pawn(board, at, add);
    });
    place(kKing, king);
    if (attackers > 1) add(kAttackers + std::min(attackers - 2, 3), kUsual);
    const Squares beside = only(king) | sideways(only(king));
    add(kShelter, kSlight * std::popcount(beside << 8 & pawns));
    add(kShelter + 1, kSlight * std::popcount(beside << 16 & pawns));
    if (!(kGeometry.rays[king][0] & pawns)) add(kOpenKing, kUsual);
    if (castling_rooks & kRank1) add(kMayCastle, kSlight);
    if (several(board.mine(kBishop))) add(kBishopPair, kUsual);
    const Squares heavy = board.mine(kRook) | board.mine(kQueen);
    if (!pawns && !heavy && std::popcount(board.own) == 2) add(kCannotMate, 1);
    if (!board.theirs(kPawn) &&
        std::popcount(board.other) < std::min(3, std::popcount(board.own))) {
      add(kHunt, kSlight * from_centre(other_king));
      add(kHunt + 1, kSlight * distance(king, other_king));
    }
    return reach;
  }

  template <class Add>
  static void of_pawn(const Board& board, int at, Add add) {
    const Squares pawns = board.mine(kPawn), ahead = kGeometry.rays[at][0];
    const Squares beside = sideways(only(at));
    const int rank = at / 8;
    if (ahead & pawns) add(kDoubled, kUsual);
    if (!(sideways(kFileA << at % 8) & pawns)) add(kIsolated, kUsual);
    if ((beside | beside >> 8) & pawns) add(kConnected + rank, kSlight);
    if ((ahead | sideways(ahead)) & board.theirs(kPawn)) return;
    add((only(at + 8) & board.occupied() ? kBlocked : kPassed) + rank, kUsual);
    const auto away = [&](Squares king) {
      return (distance(first_of(king), at + 8) - 3) * rank / 16.0f;
    };
    add(kOwnKingAway, away(board.mine(kKing)));
    add(kOtherKingAway, away(board.theirs(kKing)));
  }

  // `unguarded` is what this side attacks and the other does not defend.
  template <class Add>
  static void threats(const Board& board, int first, Squares unguarded, Add add) {
    const Squares by_pawns = sideways(board.mine(kPawn)) << 8;
    each_square(board.other & (by_pawns | unguarded), [&](int at) {
      add(first + (by_pawns & only(at) ? 6 : 0) + board.at(at), kSlight);
    });
  }
};

}  // namespace sparring::chess

template <>
struct sparring::Features<sparring::chess::Chess> : chess::Terms {};
