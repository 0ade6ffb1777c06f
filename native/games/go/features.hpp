// The features of the `mogo` preset: every square of one, four and nine points, as in RLGO (Silver,
// Sutton and Mueller, 2007). A shape is worth to one colour what its negative is worth to the
// other.
#pragma once

#include "games/go/rules.hpp"

namespace sparring {

template <>
struct Features<go::Go> {
  using G = go::Go;

  static constexpr int kLines = 4;  // from the edge that are told apart; the rest are as the last
  static constexpr int kPlaces = kLines * (kLines + 1) / 2;
  static constexpr int kFours = 81, kNines = 19683;  // arrangements
  static constexpr int kMostActive = 4 * go::kMostCells;
  enum : int {
    kToMove,
    kKomi,
    kOne,
    kFour = kOne + kPlaces,
    kNine = kFour + kPlaces * kFours,  // wherever it is, however it is turned
    kNineAtEdge = kNine + kNines,      // on a side, or in a corner
    kCount = kNineAtEdge + 2 * kNines
  };

  static int stage(const G& position, int stages) {
    const go::Stones& stones = position.stones();
    return (stones.held[0] | stones.held[1]).count() * stages / (stones.cells() + 1);
  }

  template <class Add>
  static void each(const G& position, Add add) {
    const go::Stones& stones = position.stones();
    add(kToMove, 1);
    add(kKomi, seen_by(stones.turn, stones.half_komi / 15.0f));
    Digits digits;
    for (int cell = 0; cell < stones.cells(); ++cell)
      digits[cell] = stones.held[stones.turn][cell] - stones.held[go::opponent(stones.turn)][cell];
    const auto add_signed = [&](int table, int shape) {
      if (shape) add(table + std::abs(shape), shape > 0 ? 1 : -1);
    };
    each_square<1>(digits, stones.size, [&](int shape, int near, int far) {
      if (shape) add(kOne + place(near, far), shape);
    });
    each_square<2>(digits, stones.size, [&](int shape, int near, int far) {
      add_signed(kFour + place(near, far) * kFours, shape);
    });
    each_square<3>(digits, stones.size, [&, &usual = usual_forms()](int shape, int near, int far) {
      add_signed(kNine, shape > 0 ? usual[shape] : -usual[-shape]);
      if (near == 0) add_signed(kNineAtEdge + (far == 0) * kNines, shape);
    });
  }

 private:
  using Digits = std::array<int8_t, go::kMostCells>;  // 1 for the mover's stone, -1 for the other's

  static int place(int near, int far) {
    far = std::min(far, kLines - 1);
    return far * (far + 1) / 2 + std::min(near, far);
  }

  // Calls visit(shape, lines to the nearest edge, lines to the next nearest). A shape is a number
  // in balanced ternary, read from the nearest corner, so that its negative has the colours
  // exchanged.
  template <int kSide, class Visit>
  static void each_square(const Digits& digits, int size, Visit visit) {
    const int last = size - kSide;
    for (int row = 0; row <= last; ++row) {
      for (int column = 0; column <= last; ++column) {
        const bool up = 2 * row > last, left = 2 * column > last;
        const int8_t* corner =
            &digits[(row + up * (kSide - 1)) * size + column + left * (kSide - 1)];
        int near = std::min(row, last - row), far = std::min(column, last - column);
        int inward = up ? -size : size, along = left ? -1 : 1, shape = 0;
        if (near > far) std::swap(near, far), std::swap(inward, along);
        for (int i = 0; i < kSide * kSide; ++i)
          shape = 3 * shape + corner[i / kSide * inward + i % kSide * along];
        visit(shape, near, far);
      }
    }
  }

  // Of each positive shape of nine, the image that is nearest to 0. It is 0 if that may be either
  // sign.
  static const std::vector<int16_t>& usual_forms() {
    static const std::vector<int16_t> forms = [] {
      std::vector<int16_t> all;
      for (int shape = 0; shape <= kNines / 2; ++shape) {
        std::array<int, 9> digits;
        for (int i = 9, rest = shape + kNines / 2; i-- > 0; rest /= 3) digits[i] = rest % 3 - 1;
        int least = shape;
        bool is_even = false;
        for (int image = 1; image < 8; ++image) {
          int turned = 0;
          for (int i = 0; i < 9; ++i) {
            const int row = image & 1 ? 2 - i / 3 : i / 3, column = image & 2 ? 2 - i % 3 : i % 3;
            turned = 3 * turned + digits[image & 4 ? 3 * column + row : 3 * row + column];
          }
          is_even |= turned == -shape;
          if (std::abs(turned) < std::abs(least)) least = turned;
        }
        all.push_back(static_cast<int16_t>(is_even ? 0 : least));
      }
      return all;
    }();
    return forms;
  }
};

}  // namespace sparring
