// What the network sees of a Go position, after KataGo (Wu 2019, appendix A.1).
#pragma once

#include "games/go/area.hpp"
#include "games/go/ladders.hpp"
#include "games/go/stones.hpp"

namespace sparring::go {

// Where there are two of a kind, the mover's comes first.
enum Plane : int {
  kStones = 0,
  kOnBoard = 2,
  kOneLiberty = 3,  // then two, then three
  kIllegal = 9,
  kLastMoves = 10,
  kInLadder = 12,
  kStartsLadder = 13,
  kSelfAtari = 14,
  kPassAlive = 16,
  kKomi = 18,      // in the mover's favour
  kPassEnds = 19,  // 1 if a pass would win the game at once, and -1 if it would lose it
  kPlanes = 20
};

// `legal` is the position's actions, and `ending` is kPassEnds's value.
template <class Actions>
void write_planes(const Stones& stones, const Actions& legal, int ending, float* zeros) {
  constexpr float kKomiUnit = 30;  // half points
  const Board board = stones.chains();
  const int cells = stones.cells();
  const std::array sides = {stones.turn, opponent(stones.turn)};
  const std::array alive = {pass_alive(board, sides[0]), pass_alive(board, sides[1])};
  const auto mark = [&](int plane, int point) { zeros[plane * cells + board.cell_of(point)] = 1; };
  const auto describe_chain = [&](int head) {
    const int side = board.at(head) != stones.turn;
    const Board::Liberties liberties = board.liberties(head);
    bool is_caught = liberties.size() == 1 && !Ladder(board, head).escapes(board);
    for (const int move : liberties) {
      if (liberties.size() != 2 || alive[side][head] ||
          !Ladder(board, head).is_caught_by(board, move))
        continue;
      is_caught = true;
      if (side) mark(kStartsLadder, move);
    }
    board.each_stone(head, [&](int stone) {
      mark(kStones + side, stone);
      if (liberties.size() <= 3) mark(kOneLiberty + 2 * (liberties.size() - 1) + side, stone);
      if (is_caught) mark(kInLadder, stone);
    });
  };
  board.each_point([&](int point) {
    if (board.at(point) == kEmpty) mark(kIllegal, point);
    if (board.has_stone(point) && board.head(point) == point) describe_chain(point);
    for (const int side : {0, 1}) {
      if (alive[side][point]) mark(kPassAlive + side, point);
      if (board.at(point) == kEmpty && board.is_self_atari(point, sides[side]))
        mark(kSelfAtari + side, point);
    }
  });
  for (const int action : legal) {
    if (action < cells) zeros[kIllegal * cells + action] = 0;
  }
  for (const int age : {0, 1}) {
    const int action = stones.last[age];
    if (action >= 0 && action < cells) zeros[(kLastMoves + age) * cells + action] = 1;
  }
  std::fill_n(zeros + kOnBoard * cells, cells, 1.0f);
  std::fill_n(zeros + kKomi * cells, cells, seen_by(stones.turn, -stones.half_komi / kKomiUnit));
  std::fill_n(zeros + kPassEnds * cells, cells, static_cast<float>(ending));
}

}  // namespace sparring::go
