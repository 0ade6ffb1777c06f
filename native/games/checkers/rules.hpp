// English draughts. An action is one step or one hop: 4 * square + direction, as the mover sees it.
#pragma once

#include <array>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "games/built_in.hpp"
#include "games/checkers/bits.hpp"

namespace sparring::checkers {

class Checkers {
 public:
  static constexpr const char* kName = "checkers";
  static constexpr std::array kSides = {"black", "white"};
  static constexpr int kActions = kSquares * kDirections, kMostLegal = 48;
  static constexpr int kRepetitions = 3;
  static constexpr int kQuietPlies = 80;  // with no capture and no man's move, that draw the game
  static constexpr int kPieces = 4, kMarks = 3;
  static constexpr std::array kShape = {8, 8, 4};

  Checkers() = default;
  explicit Checkers(Board board, int side = 0) : board_(board), side_(side) {}
  bool operator==(const Checkers&) const = default;

  const Board& pieces() const { return board_; }  // as the mover sees it
  int mover() const { return side_; }
  bool mid_turn() const { return hopper_ != 0; }
  bool must_capture() const { return board_.jumpers() != 0; }
  int reversible_plies() const { return quiet_; }

  ActionList<kMostLegal> legal() const {
    ActionList<kMostLegal> actions;
    if (quiet_ >= kQuietPlies) return actions;
    const Squares jumpers = hopper_ ? hopper_ : board_.jumpers();
    for (int direction = 0; direction < kDirections; ++direction) {
      each_square(jumpers ? jumpers & board_.jumpers(direction) : board_.steppers(direction),
                  [&](int square) { actions.push_back(kDirections * square + direction); });
    }
    return actions;
  }

  static Squares origin(int action) { return Squares{1} << action / kDirections; }
  // The second is the square that it steps to or jumps over, or its own if that is off the board.
  static std::array<int, 2> cells_of(int action) {
    const Squares next = step(origin(action), action % kDirections);
    return {action / kDirections, std::countr_zero(next ? next : origin(action))};
  }
  Squares taken(int action) const {
    return step(origin(action), action % kDirections) & board_.other;
  }
  Squares landing(int action) const {
    return step(taken(action) ? taken(action) : origin(action), action % kDirections);
  }

  // A piece is lifted as soon as it is jumped. The jumper could never land on its square anyway.
  Checkers after(int action) const {
    const Squares from = origin(action), over = taken(action), to = landing(action);
    const bool is_king = board_.kings & from, is_crowned = !is_king && (to & kKingRow);
    Checkers next(Board{(board_.own & ~from) | to, board_.other & ~over,
                        (board_.kings & ~from & ~over) | (is_king || is_crowned ? to : 0)},
                  side_);
    if (over && !is_crowned && (next.board_.jumpers() & to)) {
      next.hopper_ = to;
      return next;
    }
    next.board_ = next.board_.turned();
    next.side_ = 1 - side_;
    next.quiet_ = is_king && !over ? quiet_ + 1 : 0;
    return next;
  }

  // Whoever cannot move has lost.
  int margin() const { return board_.steppers() | board_.jumpers() ? 0 : seen_by(side_, -1); }

  uint64_t key() const {
    const uint64_t pieces = Random(uint64_t{board_.own} << 32 | board_.other).bits();
    return Random(pieces + side_ + (uint64_t{board_.kings} << 32 ^ uint64_t{hopper_} << 1)).bits();
  }

  // The marks are the piece that must jump on, and each side's pieces that could jump.
  std::array<Squares, kPieces + kMarks> bit_planes() const {
    const auto [own, other, kings] = board_;
    const Squares threats = turned(board_.turned().jumpers());
    return {own & ~kings, own & kings,      other & ~kings, other & kings,
            hopper_,      board_.jumpers(), threats};
  }

  // The last plane says how near the draw by lack of progress is.
  void observe(float* zeros) const {
    for (const Squares plane : bit_planes()) {
      each_square(plane, [&](int square) { zeros[square] = 1; });
      zeros += kSquares;
    }
    std::fill_n(zeros, kSquares, static_cast<float>(quiet_) / kQuietPlies);
  }

  // Each block of three rows and four columns.
  static std::vector<std::vector<int>> patterns() {
    std::vector<std::vector<int>> all;
    for (int first = 0; first + 10 <= kSquares; ++first) {
      if (first % 4 < 3)
        all.push_back({first, first + 1, first + 4, first + 5, first + 8, first + 9});
    }
    return all;
  }

  // Squares 1 to 32, with 1 for a black man, 2 for a black king and -1 and -2 for White's, and then
  // the mover.
  std::vector<int> layout() const {
    const Board black = side_ ? board_.turned() : board_;
    std::vector<int> numbers(kSquares + 1);
    each_square(black.own | black.other, [&](int square) {
      numbers[square] = (black.own >> square & 1 ? 1 : -1) * (black.kings >> square & 1 ? 2 : 1);
    });
    numbers.back() = side_;
    return numbers;
  }

  static Checkers arranged(std::span<const int> layout) {
    Board black;
    for (int square = 0; square < kSquares; ++square) {
      if (layout[square]) (layout[square] > 0 ? black.own : black.other) |= Squares{1} << square;
      if (std::abs(layout[square]) == 2) black.kings |= Squares{1} << square;
    }
    return layout[kSquares] ? Checkers(black.turned(), 1) : Checkers(black, 0);
  }

  static constexpr int kWords = 3;
  void pack(std::span<uint64_t> row) const {
    row[0] = board_.own | uint64_t{board_.other} << 32;
    row[1] = board_.kings | uint64_t{hopper_} << 32;
    row[2] = side_ | quiet_ << 8;
  }
  static Checkers unpack(std::span<const uint64_t> row) {
    Checkers made(Board{Squares(row[0]), Squares(row[0] >> 32), Squares(row[1])}, row[2] & 1);
    made.hopper_ = Squares(row[1] >> 32), made.quiet_ = row[2] >> 8 & 0x7F;
    const auto [own, other, kings] = made.board_;
    if (std::max(std::popcount(own), std::popcount(other)) > kMostLegal / kDirections ||
        own & other || kings & ~(own | other) || made.hopper_ & ~own) {
      throw std::invalid_argument("that is no position of checkers");
    }
    return made;
  }

  // The standard number of a square that the mover sees here.
  int number(Squares square) const {
    return side_ ? kSquares - std::countr_zero(square) : 1 + std::countr_zero(square);
  }

  std::string action_name(int action) const {
    return std::to_string(number(origin(action))) + (taken(action) ? "x" : "-") +
           std::to_string(number(landing(action)));
  }

 private:
  Board board_{0x00000FFF, 0xFFF00000, 0};
  Squares hopper_ = 0;  // the piece that must jump on
  uint8_t side_ = 0, quiet_ = 0;
};

}  // namespace sparring::checkers
