// How people play Connect Four. Every style takes a win that it is offered.
#pragma once

#include <array>
#include <bit>
#include <cstdlib>

#include "games/connect4/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring {

template <>
struct Heuristics<Connect4> {
  // Builds its own threes, and never looks at the other side's.
  static int greedy(const Connect4& position) {
    const int moved = 1 - position.mover();
    return won(position) + seen_by(moved, std::popcount(position.threats(moved)));
  }

  // Stops a four and does not set one up for the opponent, but has no plan.
  static int blocker(const Connect4& position) {
    return won(position) + seen_by(position.mover(), kDanger * (position.winning_move() >= 0));
  }

  // A blocker that piles into the middle.
  static int centre(const Connect4& position) { return blocker(position) + middle(position); }

  // A blocker that collects threes, whichever row they are in.
  static int threats(const Connect4& position) {
    return blocker(position) + std::popcount(position.threats(0)) -
           std::popcount(position.threats(1));
  }

  static int club(const Connect4& position) {
    return middle(position) + 6 * threats(position) + lines(position) / 2;
  }

  static int evaluation(const Connect4& position) {
    constexpr Bits kOdd = Connect4::rows_of(0);
    const Bits first = position.threats(0), second = position.threats(1);
    return lines(position) + 12 * (std::popcount(first & kOdd) - std::popcount(second & ~kOdd)) +
           4 * (std::popcount(first) - std::popcount(second));
  }

  static constexpr std::array<Style<Connect4>, 4> kStyles = {
      {{"greedy", greedy}, {"blocker", blocker}, {"centre", centre}, {"threats", threats}}};

 private:
  using Board = Connect4::Board;
  static constexpr int kDanger = 100;

  static int won(const Connect4& position) { return 10 * kDanger * outcome(position); }

  static int middle(const Connect4& position) {
    int score = 0;
    for (int column = 1; column < Connect4::kColumns - 1; ++column) {
      const Bits cells = Board::column(column);
      score += (3 - std::abs(3 - column)) * (std::popcount(position.discs(0) & cells) -
                                             std::popcount(position.discs(1) & cells));
    }
    return score;
  }

  // Each stone counts once for every line of four through it that the other side has not entered.
  static int lines(const Connect4& position) {
    int score = 0;
    for (const int player : {0, 1}) {
      const Bits own = position.discs(player), open = Connect4::kAll & ~position.discs(1 - player);
      for (const int step : {1, 7, 8, 9}) {
        const Bits pairs = open & open >> step, starts = pairs & pairs >> 2 * step;
        for (int i = 0; i < 4; ++i)
          score += seen_by(player, std::popcount(starts & own >> i * step));
      }
    }
    return score;
  }
};

}  // namespace sparring
