// How beginners play chess. All but `greedy` see a piece that hangs, and most have one idea
// besides.
#pragma once

#include "games/chess/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring::chess {

struct Styles {
  using G = Chess;

  static constexpr std::array kWorth = {100, 300, 300, 500, 900, 0};

  template <class Worth>
  static int over_pieces(const Board& board, Worth worth) {
    int sum = 0;
    for (int piece = kPawn; piece <= kKing; ++piece)
      each_square(board.mine(piece), [&](int square) { sum += worth(piece, square); });
    return sum;
  }

  static int material(const Board& board) {
    return over_pieces(board, [](int piece, int) { return kWorth[piece]; });
  }
  static int pawns(const Board& board) {
    return over_pieces(board,
                       [](int piece, int at) { return piece == kPawn ? at / 8 * (at / 8) : 0; });
  }
  // The queen goes for the king alone.
  static int raid(const Board& board) {
    const int king = first_of(board.theirs(kKing));
    return over_pieces(board, [&](int piece, int at) {
      return piece == kQueen ? 70 - 10 * distance(at, king) : 0;
    });
  }
  static int checks(const Board& board) { return 60 * board.turned().in_check(); }
  // Pawns and minor pieces to the middle, and the king into a corner until the queens are off.
  static int development(const Board& board) {
    return over_pieces(board, [&](int piece, int at) {
      const int central = 6 - from_centre(at);
      if (piece == kKing) return (board.theirs(kQueen) ? -8 : 4) * central;
      return piece == kPawn ? central + 3 * (at / 8) : piece <= kBishop ? 6 * central : central;
    });
  }

  template <int (*kIdea)(const Board&)>
  static int lead(const G& position) {
    return seen_by(position.mover(), kIdea(position.pieces()) - kIdea(position.pieces().turned()));
  }

  // What the mover wins by its best capture, if that is answered by one capture at most.
  static int cautious(const G& position) {
    const Board& board = position.pieces();
    int best = 0;
    for (const int action : position.captures(false)) {
      const int from = origin(action), to = destination(action);
      if (board.at(to) == kNoPiece) continue;
      const bool is_defended = board.attackers(to, board.occupied() ^ only(from));
      best = std::max(best, kWorth[board.at(to)] - is_defended * kWorth[board.at(from)]);
    }
    return lead<material>(position) + seen_by(position.mover(), best);
  }

  template <int (*kIdea)(const Board&)>
  static int style(const G& position) {
    return cautious(position) + lead<kIdea>(position);
  }

  static constexpr std::array<Style<G>, 6> kStyles = {{{"greedy", lead<material>},
                                                       {"safe", cautious},
                                                       {"pusher", style<pawns>},
                                                       {"raider", style<raid>},
                                                       {"checks", style<checks>},
                                                       {"developer", style<development>}}};

  static int evaluation(const G& position) {
    return lead<material>(position) + lead<development>(position);
  }
};

}  // namespace sparring::chess

template <>
struct sparring::Heuristics<sparring::chess::Chess> : chess::Styles {};
