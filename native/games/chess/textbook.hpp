// Weights for the features of features.hpp that nothing has learnt. As in Deep Blue, they are set
// from what the textbooks say: a knight is worth three pawns, and is dim on the rim.
#pragma once

#include "games/chess/features.hpp"

namespace sparring::chess {

inline std::vector<float> Terms::textbook() {
  constexpr float kPawnWorth = 0.25f;  // in a score
  std::vector<float> weights(kCount);
  // In hundredths of a pawn, in the middlegame and the endgame, for each `amount` of the feature.
  const auto set = [&](int feature, float amount, float middle, float end) {
    weights[feature] = kPawnWorth / 100 * middle / amount;
    weights[kBlended + feature] = kPawnWorth / 100 * end / amount;
  };
  for (int piece = kPawn; const float pawns : {1.0f, 3.2f, 3.3f, 5.0f, 9.5f})
    weights[2 * kBlended + piece++] = kPawnWorth * pawns;
  set(kPiece, kUsual, -10, 15);
  set(kToMove, kSlight, 12, 5);
  set(kBishopPair, kUsual, 30, 50);

  for (int rank = 0; rank < 8; ++rank) {
    for (int file = 0; file < 4; ++file) {
      const int central = 3 - from_centre(8 * rank + file), undeveloped = rank == 0;
      const auto place = [&](int piece, int middle, int end) {
        set(kOnSquare + 32 * piece + 4 * rank + file, kSlight, middle, end);
      };
      place(kPawn, (3 * file - 2) * std::min(rank - 1, 3), 2 * rank);
      place(kKnight, 8 * central - 10 * undeveloped, 7 * central);
      place(kBishop, 3 * central - 12 * undeveloped, 4 * central);
      place(kRook, 3 * file + 20 * (rank == 6), 15 * (rank == 6));
      place(kQueen, central, 5 * central);
      place(kKing, std::array{20, 35, 10, -15}[file] - 25 * rank, 11 * central);
    }
    const int advance = std::max(0, rank - 1) * std::max(0, rank - 1);
    set(kConnected + rank, kSlight, 4 + advance, 3 + advance);
    set(kPassed + rank, kUsual, 3 * advance, 8 + 5 * advance);
    set(kBlocked + rank, kUsual, 2 * advance, 4 + 2 * advance);
  }
  for (int piece = kKnight; piece < kKing; ++piece) {
    set(kMobility + piece, 1 / 8.0f, std::array{0, 5, 5, 3, 1}[piece], 4);
    set(kNearKing + piece, kSlight, piece == kQueen ? 10 : 7, 0);
  }
  for (int more = 0; more < 4; ++more) set(kAttackers + more, kUsual, 20 * (1 + more), 0);
  set(kShelter, kSlight, 14, 0);
  set(kShelter + 1, kSlight, 7, 0);
  set(kOpenKing, kUsual, -25, 0);
  set(kMayCastle, kSlight, 25, 0);
  set(kDoubled, kUsual, -10, -20);
  set(kIsolated, kUsual, -12, -12);
  set(kOwnKingAway, 1 / 16.0f, 0, -2);
  set(kOtherKingAway, 1 / 16.0f, 0, 4);
  set(kHalfOpenFile, kUsual, 12, 6);
  set(kOpenFile, kUsual, 25, 10);
  for (int threat = 0; threat < 2 * 2 * 6; ++threat) {
    const int piece = threat % 6, worth = piece == kPawn ? 8 : piece == kKing ? 0 : 30;
    set(kThreat + threat, kSlight, worth, worth);
  }
  set(kCannotMate, 1, -300, -300);
  set(kHunt, kSlight, 0, 12);
  set(kHunt + 1, kSlight, 0, -10);
  return weights;
}

}  // namespace sparring::chess
