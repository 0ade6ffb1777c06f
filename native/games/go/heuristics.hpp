// How beginners play Go. All but `greedy` see an atari, and each has one idea besides.
#pragma once

#include "games/go/rules.hpp"
#include "games/heuristics.hpp"

namespace sparring {

template <>
struct Heuristics<go::Go> {
  using G = go::Go;
  using Board = go::Board;

  static constexpr int kStone = 20;

  // Sums worth(head) over the chains, for Black.
  template <class Worth>
  static int over_chains(const Board& board, Worth worth) {
    int sum = 0;
    board.each_point([&](int point) {
      if (board.has_stone(point) && board.head(point) == point)
        sum += seen_by(board.at(point), worth(point));
    });
    return sum;
  }

  static int greedy(const G& position) {
    const auto& [black, white] = position.stones().held;
    return kStone * (black.count() - white.count());
  }

  // A chain in atari is as good as lost if the other side is to move, and else hardly in danger.
  static int ataris(const G& position, const Board& board) {
    return over_chains(board, [&](int head) {
      if (!board.in_atari(head)) return 0;
      return board.at(head) == position.mover() ? -2 : -kStone * board.stones(head) - kStone / 2;
    });
  }

  // It takes liberties from the other side's chains, and the more so the fewer they have.
  static int chase(const G& position, const Board& board) {
    return over_chains(board, [&](int head) {
      return board.at(head) == position.mover() ? -8 / board.liberties(head).size() : 0;
    });
  }

  static int connection(const G&, const Board& board) {
    return over_chains(board, [&](int head) { return board.liberties(head).size() - 8; });
  }

  // A stone claims the points around it, and a point is theirs who claim it more.
  static int territory(const G&, const Board& board) {
    go::ByPoint<int16_t> claims{}, spread{};
    board.each_point([&](int point) {
      if (board.has_stone(point)) claims[point] = spread[point] = seen_by(board.at(point), 64);
    });
    for (int step = 0; step < 3; ++step, claims = spread) {
      board.each_point([&](int point) {
        if (board.has_stone(point)) return;
        int sum = 0;
        for (const int next : board.beside(point)) sum += claims[next];
        spread[point] = static_cast<int16_t>(sum / 4);
      });
    }
    int sum = 0;
    board.each_point([&](int point) { sum += std::clamp<int>(claims[point], -8, 8); });
    return sum / 8;
  }

  // It answers each stone with the one opposite, for whoever has just moved.
  static int mirror(const G& position, const Board& board) {
    const go::Stones& stones = position.stones();
    const bool is_copy =
        stones.last[1] >= 0 && stones.last[0] + stones.last[1] == stones.cells() - 1;
    return seen_by(position.mover(), -kStone * is_copy) + territory(position, board) / 2;
  }

  template <int (*kIdea)(const G&, const Board&)>
  static int style(const G& position) {
    const Board board = position.stones().chains();
    return greedy(position) + ataris(position, board) + kIdea(position, board);
  }

  static constexpr std::array<Style<G>, 5> kStyles = {{{"greedy", greedy},
                                                       {"chaser", style<chase>},
                                                       {"connector", style<connection>},
                                                       {"mirror", style<mirror>},
                                                       {"territory", style<territory>}}};

  static int balance(const G& position, const Board& board) {
    return 2 * territory(position, board) + connection(position, board) / 2;
  }
  static int evaluation(const G& position) { return style<balance>(position); }
};

}  // namespace sparring
