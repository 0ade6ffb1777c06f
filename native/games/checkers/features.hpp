// The features of the `chinook` preset. They say what to look at, and not what it is worth.
#pragma once

#include "games/checkers/rules.hpp"

namespace sparring {

template <>
struct Features<checkers::Checkers> {
  using G = checkers::Checkers;
  using Board = checkers::Board;
  using Squares = checkers::Squares;

  static constexpr int kMostActive = 128;
  static constexpr int kMostLead = 4, kMostMoves = 15, kFewPieces = 10;
  static constexpr int kBlocks = 6, kArrangements = 6561;  // of the men on a block's 8 squares
  enum : int {
    kToMove,
    kThreatened,
    kMan,
    kKing,
    kAnyKing,
    kRunaway,
    kManOn,
    kKingOn = kManOn + 32,
    kBackRow = kKingOn + 32,
    kSafeMoves = kBackRow + 16,
    kLead = kSafeMoves + kMostMoves + 1,    // by how many pieces are left, so that it trades
    kKingAgainst = kLead + kMostLead * 25,  // a king's square with that of an enemy man, or king
    kBlock = kKingAgainst + 2 * 32 * 32,
    kCount = kBlock + kBlocks * kArrangements
  };

  static int stage(const G& position, int stages) {
    const int pieces = std::popcount(~position.pieces().empty());
    return std::max(0, 24 - pieces) * stages / 24;
  }

  // All but the first two count for the mover, and as much against it for the other side.
  template <class Add>
  static void each(const G& position, Add add) {
    const Board &own = position.pieces(), other = own.turned();
    add(kToMove, 1);
    if (other.jumpers()) add(kThreatened, 1);
    of_one_side(own, [&](int feature, float amount) { add(feature, amount); });
    of_one_side(other, [&](int feature, float amount) { add(feature, -amount); });
  }

 private:
  template <class Add>
  static void of_one_side(const Board& board, Add add) {
    using namespace checkers;
    const Squares men = board.own & ~board.kings, kings = board.own & board.kings;
    const int pieces = std::popcount(~board.empty());
    add(kMan, std::popcount(men));
    each_square(men, [&](int square) { add(kManOn + square, 1); });
    if (kings) {
      add(kKing, std::popcount(kings));
      add(kAnyKing, 1);
    }
    each_square(kings, [&](int square) {
      add(kKingOn + square, 1);
      each_square(pieces <= kFewPieces ? board.other : 0, [&](int enemy) {
        add(kKingAgainst + ((board.kings >> enemy & 1) * 32 + square) * 32 + enemy, 1);
      });
    });
    add(kBackRow + (men & checkers::kBackRow), 1);
    if (const int lead = 2 * std::popcount(board.own) - pieces; lead > 0) {
      add(kLead + (std::min(lead, kMostLead) - 1) * 25 + pieces, 1);
    }
    add(kSafeMoves + std::min(kMostMoves, safe_moves(board)), 1);
    if (const int count = std::popcount(runaways(board))) add(kRunaway, count);
    for (int block = 0; block < kBlocks; ++block) {
      const int corner = 8 * (block / 3) + block % 3;
      const int arrangement =
          in_base3(men >> corner) + 2 * in_base3((board.other & ~board.kings) >> corner);
      add(kBlock + block * kArrangements + arrangement, 1);
    }
  }

  // Steps after which the piece cannot be jumped at once.
  static int safe_moves(const Board& board) {
    using namespace checkers;
    Squares attacked[kDirections], exposed = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      attacked[direction] =
          step(board.other & (direction < kForwards ? board.kings : ~0u), direction);
      exposed |= attacked[direction] & step_back(board.empty(), direction);
    }
    int count = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      const Squares head_on = attacked[3 - direction];  // it would land where this piece was
      count += std::popcount(step(board.steppers(direction), direction) & ~exposed & ~head_on);
    }
    return count;
  }

  // Men with a path to the king row that no enemy piece stands on or in front of.
  static Squares runaways(const Board& board) {
    using namespace checkers;
    const Squares open = board.empty() & ~step_back(board.other, 0) & ~step_back(board.other, 1);
    Squares goals = kKingRow & open, starts = 0;
    for (int moves = 0; moves < 3; ++moves) {
      starts |= step_back(goals, 0) | step_back(goals, 1);
      goals = starts & open;
    }
    return starts & board.own & ~board.kings;
  }

  // The two lowest squares of each of the four lowest rows, squeezed into a byte and looked up.
  static int in_base3(Squares squares) {
    static constexpr auto kNumbers = [] {
      std::array<uint16_t, 256> numbers{};
      for (int bits = 1; bits < 256; ++bits) numbers[bits] = 3 * numbers[bits >> 1] + (bits & 1);
      return numbers;
    }();
    squares &= 0x3333;
    squares = (squares | squares >> 2) & 0x0F0F;
    return kNumbers[(squares | squares >> 4) & 0xFF];
  }
};

}  // namespace sparring
