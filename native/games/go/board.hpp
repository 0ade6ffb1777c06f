// A Go board that is changed in place and keeps track of its chains, for playouts and heuristics.
// It knows the simple ko rule, and leaves superko to the game.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "games/game.hpp"
#include "games/go/bitboard.hpp"

namespace sparring::go {

// Points number the cells with an edge all round. One column of it serves both sides.
inline constexpr int kMostPoints = (kLargest + 2) * (kLargest + 1) + 1;
inline constexpr int kNowhere = 0;  // a point off the board, which also stands for a pass

enum Colour : uint8_t { kBlack, kWhite, kEmpty, kEdge };

constexpr Colour opponent(Colour colour) { return static_cast<Colour>(1 - colour); }

template <class T>
using ByPoint = std::array<T, kMostPoints>;

class Board {
 public:
  static constexpr int kCounted = 4;  // liberties, beyond which nobody asks
  using Liberties = ActionList<kCounted>;

  explicit Board(int size) : size_(size) {
    std::fill_n(points_.begin(), points(), Point{.colour = kEdge});
    each_point([&](int point) { points_[point].colour = kEmpty; });
  }
  Board(const Board& other) : size_(other.size_), ko_(other.ko_) {
    std::copy_n(other.points_.begin(), points(), points_.begin());
  }

  int size() const { return size_; }
  int stride() const { return size_ + 1; }
  int points() const { return (size_ + 2) * stride() + 1; }
  int point_of(int cell) const { return stride() + 1 + cell + cell / size_; }
  int cell_of(int point) const { return point - stride() - point / stride(); }
  std::array<int, 4> beside(int point) const {
    return {point - stride(), point - 1, point + 1, point + stride()};
  }
  std::array<int, 4> diagonal_to(int point) const {
    return {point - stride() - 1, point - stride() + 1, point + stride() - 1, point + stride() + 1};
  }

  // In the order of the cells.
  template <class Visit>
  void each_point(Visit visit) const {
    for (int row = 1; row <= size_; ++row) {
      for (int column = 1; column <= size_; ++column) visit(row * stride() + column);
    }
  }

  Colour at(int point) const { return points_[point].colour; }
  bool has_stone(int point) const { return at(point) < kEmpty; }

  // These take any stone of a chain. Its head is one of them, which stands for it.
  int head(int stone) const { return points_[stone].head; }
  int stones(int stone) const { return chain(stone).stones; }
  // All its contacts are with one point exactly when they have no variance.
  bool in_atari(int stone) const {
    const Point& of = chain(stone);
    return uint64_t{of.contacts} * of.squares == uint64_t{of.sum} * of.sum;
  }
  int last_liberty(int stone) const { return chain(stone).sum / chain(stone).contacts; }

  template <class Visit>
  void each_stone(int stone, Visit visit) const {
    int point = stone;
    do visit(point);
    while ((point = points_[point].next) != stone);
  }

  Liberties liberties(int stone) const {
    Liberties found;
    add_liberties(stone, kNowhere, kCounted, found);
    return found;
  }

  // Whether a stone there would have only one liberty. One that captures is taken to have more.
  bool is_self_atari(int point, Colour colour) const {
    Liberties found;
    for (const int next : beside(point)) {
      if (at(next) == kEmpty) found.push_back(next);
      if (at(next) == opponent(colour) && in_atari(next)) return false;
    }
    for (const int next : beside(point)) {
      if (at(next) == colour) add_liberties(next, point, 2, found);
    }
    return found.size() < 2;
  }

  bool is_suicide(int point, Colour colour) const {
    return std::ranges::none_of(beside(point), [&](int next) {
      return at(next) == kEmpty || (has_stone(next) && in_atari(next) != (at(next) == colour));
    });
  }

  bool is_legal(int point, Colour colour) const {
    return at(point) == kEmpty && point != ko_ && !is_suicide(point, colour);
  }

  // An eye of one point that is not false, by its diagonals.
  bool is_eye(int point, Colour colour) const {
    for (const int next : beside(point)) {
      if (at(next) != colour && at(next) != kEdge) return false;
    }
    int hostile = 0, on_edge = 0;
    for (const int next : diagonal_to(point)) {
      hostile += at(next) == opponent(colour);
      on_edge |= at(next) == kEdge;
    }
    return hostile + on_edge < 2;
  }

  void ban(int point) { ko_ = point; }

  // Captures nothing.
  void place(int point, Colour colour) {
    points_[point] = {colour, static_cast<uint16_t>(point), static_cast<uint16_t>(point), 1};
    for (const int next : beside(point)) {
      if (at(next) == kEmpty) touch(point, next, +1);
      if (has_stone(next)) touch(next, point, -1);
    }
    for (const int next : beside(point)) {
      if (at(next) == colour && head(next) != head(point)) join(head(next), head(point));
    }
  }

  // The move must be legal. Calls lifted(point) for each stone that it captures.
  template <class Lifted>
  void play(int point, Colour colour, Lifted lifted) {
    place(point, colour);
    int captured = 0;
    for (const int next : beside(point)) {
      if (at(next) != opponent(colour) || chain(next).contacts) continue;
      captured += stones(ko_ = next);
      lift(next, lifted);
    }
    if (captured != 1 || stones(point) != 1 || !in_atari(point)) ko_ = kNowhere;
  }

 private:
  struct Point {
    Colour colour;
    uint16_t head = 0, next = 0;  // the stones of a chain form a ring
    // At a head. A contact is one stone's with one empty point, so a liberty may have several.
    uint16_t stones = 0, contacts = 0;
    uint32_t sum = 0, squares = 0;  // of the contacts' points
  };

  const Point& chain(int stone) const { return points_[head(stone)]; }

  void touch(int stone, int liberty, int times) {
    Point& of = points_[head(stone)];
    of.contacts += times;
    of.sum += times * liberty;
    of.squares += times * liberty * liberty;
  }

  void join(int kept, int joined) {
    if (stones(kept) < stones(joined)) std::swap(kept, joined);
    Point &to = points_[kept], &from = points_[joined];
    to.stones += from.stones;
    to.contacts += from.contacts;
    to.sum += from.sum;
    to.squares += from.squares;
    each_stone(joined, [&](int stone) { points_[stone].head = kept; });
    std::swap(to.next, from.next);
  }

  template <class Lifted>
  void lift(int first, Lifted lifted) {
    const Colour captor = opponent(at(first));
    each_stone(first, [&](int stone) {
      points_[stone].colour = kEmpty;
      for (const int next : beside(stone)) {
        if (at(next) == captor) touch(next, stone, +1);
      }
      lifted(stone);
    });
  }

  void add_liberties(int first, int except, int wanted, Liberties& found) const {
    for (int stone = first; found.size() < wanted;) {
      for (const int next : beside(stone)) {
        const bool is_new =
            at(next) == kEmpty && next != except && std::ranges::find(found, next) == found.end();
        if (is_new && found.size() < wanted) found.push_back(next);
      }
      if ((stone = points_[stone].next) == first) return;
    }
  }

  int size_, ko_ = kNowhere;
  // Only points() of them are ever written, so a small board is quick to set up and to copy.
  union {
    ByPoint<Point> points_;
  };
};

}  // namespace sparring::go
