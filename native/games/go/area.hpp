// Whose each point is: as the stones stand, and for certain.
#pragma once

#include "games/go/board.hpp"

namespace sparring::go {

using Region = ActionList<kMostCells>;

// Visits each connected region of the points where inside(point).
template <class Inside, class Visit>
void each_region(const Board& board, Inside inside, Visit visit) {
  ByPoint<bool> seen{};
  board.each_point([&](int first) {
    if (seen[first] || !inside(first)) return;
    Region region;
    region.push_back(first);
    seen[first] = true;
    for (int i = 0; i < region.size(); ++i) {
      for (const int next : board.beside(region[i])) {
        if (board.at(next) != kEdge && inside(next) && !std::exchange(seen[next], true))
          region.push_back(next);
      }
    }
    visit(region);
  });
}

// +1 for Black's stones and the empty points that reach only those, and -1 for White's.
inline ByPoint<int8_t> area(const Board& board) {
  ByPoint<int8_t> owners{};
  board.each_point([&](int point) {
    if (board.has_stone(point)) owners[point] = seen_by(board.at(point), 1);
  });
  const auto is_empty = [&](int point) { return board.at(point) == kEmpty; };
  each_region(board, is_empty, [&](const Region& region) {
    std::array<bool, kEdge + 1> reaches{};
    for (const int point : region) {
      for (const int next : board.beside(point)) reaches[board.at(next)] = true;
    }
    for (const int point : region) owners[point] = reaches[kBlack] - reaches[kWhite];
  });
  return owners;
}

// The points that this colour keeps even if it always passes (Benson, 1976). A region is vital to a
// chain if all its empty points are that chain's liberties. A chain lives by two such regions, so
// long as every chain around them lives too.
inline ByPoint<bool> pass_alive(const Board& board, Colour colour) {
  struct Eye {
    std::array<int, 4> vital_to;  // heads, or kNowhere
    bool is_sound;
  };
  std::array<Eye, kMostCells / 2 + 2> eyes;
  ByPoint<uint8_t> eye_at{};  // 0 for none
  int count = 0;
  const auto touches = [&](int point, int head) {
    return std::ranges::any_of(board.beside(point), [&](int next) {
      return board.at(next) == colour && board.head(next) == head;
    });
  };
  const auto is_enclosed = [&](int point) { return board.at(point) != colour; };
  each_region(board, is_enclosed, [&](const Region& region) {
    Eye eye{};
    for (const int point : region) {
      if (board.at(point) != kEmpty) continue;
      for (int i = 0; i < 4; ++i) {
        const int next = board.beside(point)[i];
        if (eye.is_sound) {
          if (eye.vital_to[i] && !touches(point, eye.vital_to[i])) eye.vital_to[i] = kNowhere;
        } else if (board.at(next) == colour &&
                   !std::ranges::count(eye.vital_to, board.head(next))) {
          eye.vital_to[i] = board.head(next);
        }
      }
      if (std::ranges::max(eye.vital_to) == kNowhere) return;
      eye.is_sound = true;
    }
    eyes[++count] = eye;
    for (const int point : region) eye_at[point] = count;
  });

  eyes[0].is_sound = false;
  ByPoint<bool> alive{};
  for (bool changed = count >= 2; changed;) {
    changed = false;
    ByPoint<uint8_t> eyes_of{};
    for (int i = 1; i <= count; ++i) {
      for (const int head : eyes[i].vital_to) eyes_of[head] += eyes[i].is_sound;
    }
    board.each_point([&](int point) {
      if (board.at(point) != colour) {
        alive[point] = eyes[eye_at[point]].is_sound;
      } else if (!(alive[point] = eyes_of[board.head(point)] >= 2)) {
        for (const int next : board.beside(point))
          changed |= std::exchange(eyes[eye_at[next]].is_sound, false);
      }
    });
  }
  return alive;
}

}  // namespace sparring::go
