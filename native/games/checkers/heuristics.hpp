// How beginners play checkers. All but `greedy` see a piece that can be taken, and most have
// one idea besides.
#pragma once

#include "games/checkers/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring {

template <>
struct Heuristics<checkers::Checkers> {
  using G = checkers::Checkers;
  using Board = checkers::Board;

  static int material(const Board& board) {
    return 100 * std::popcount(board.own) + 40 * std::popcount(board.own & board.kings);
  }
  // The squares of the men's ranks, so that the one in front runs on alone.
  static int advance(const Board& board) {
    int sum = 0;
    checkers::each_square(board.own & ~board.kings, [&](int at) { sum += at / 4 * (at / 4); });
    return sum;
  }
  static int back_row(const Board& board) {
    return 10 * std::popcount(board.own & ~board.kings & checkers::kBackRow);
  }
  static int edges(const Board& board) {
    return 10 * std::popcount(board.own & (checkers::kLeftEdge | checkers::kRightEdge));
  }
  static int centre(const Board& board) { return 10 * std::popcount(board.own & 0x00666600); }
  static int threats(const Board& board) { return 60 * std::popcount(board.jumpers()); }

  template <int (*kWorth)(const Board&)>
  static int lead(const G& position) {
    const Board &own = position.pieces(), other = own.turned();
    return seen_by(position.mover(), kWorth(own) - kWorth(other));
  }
  // Only the other side's captures count, since that side moves next.
  static int cautious(const G& position) {
    return lead<material>(position) + seen_by(position.mover(), threats(position.pieces()));
  }

  template <int (*kIdea)(const Board&)>
  static int style(const G& position) {
    return cautious(position) + lead<kIdea>(position);
  }
  static int greedy(const G& position) {
    return lead<material>(position) + lead<advance>(position);
  }

  static constexpr std::array<Style<G>, 6> kStyles = {{{"greedy", greedy},
                                                       {"runner", style<advance>},
                                                       {"backrow", style<back_row>},
                                                       {"edges", style<edges>},
                                                       {"centre", style<centre>},
                                                       {"safe", cautious}}};

  static int evaluation(const G& position) {
    return lead<material>(position) + lead<back_row>(position) +
           (lead<centre>(position) + lead<advance>(position) / 2) / 2;
  }
};

}  // namespace sparring
