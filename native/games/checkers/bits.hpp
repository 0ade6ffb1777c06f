// Sets of checkers squares. Bit i is square i + 1, as seen by the side whose men start on 1 to 12.
#pragma once

#include <bit>
#include <cstdint>

namespace sparring::checkers {

using Squares = uint32_t;

inline constexpr int kSquares = 32;
inline constexpr Squares kBackRow = 0x0000000F, kKingRow = 0xF0000000;
inline constexpr Squares kEvenRows = 0x0F0F0F0F, kOddRows = ~kEvenRows;
inline constexpr Squares kLeftEdge = 0x10101010, kRightEdge = 0x08080808;

// Men take the first two, which lead forwards. 3 - d is the opposite of d.
inline constexpr int kDirections = 4, kForwards = 2;

// Rows are staggered, so a diagonal step is a different shift from an even row and an odd one.
constexpr Squares step(Squares from, int direction) {
  const Squares even = from & kEvenRows, odd = from & kOddRows;
  switch (direction) {
    case 0:
      return even << 4 | (odd & ~kLeftEdge) << 3;
    case 1:
      return (even & ~kRightEdge) << 5 | odd << 4;
    case 2:
      return even >> 4 | (odd & ~kLeftEdge) >> 5;
    default:
      return (even & ~kRightEdge) >> 3 | odd >> 4;
  }
}

// Those from which a step leads to one of these.
constexpr Squares step_back(Squares to, int direction) { return step(to, 3 - direction); }

// As the other side sees them, which reverses the bits: the bytes, then within each byte.
constexpr Squares turned(Squares squares) {
  squares = __builtin_bswap32(squares);
  squares = (squares & 0x0F0F0F0F) << 4 | (squares >> 4 & 0x0F0F0F0F);
  squares = (squares & 0x33333333) << 2 | (squares >> 2 & 0x33333333);
  return (squares & 0x55555555) << 1 | (squares >> 1 & 0x55555555);
}

template <class Visit>
constexpr void each_square(Squares squares, Visit visit) {
  for (; squares; squares &= squares - 1) visit(std::countr_zero(squares));
}

// The pieces, as one side sees them.
struct Board {
  Squares own = 0, other = 0, kings = 0;

  bool operator==(const Board&) const = default;
  Board turned() const {
    return {checkers::turned(other), checkers::turned(own), checkers::turned(kings)};
  }
  Squares empty() const { return ~(own | other); }
  Squares able(int direction) const { return direction < kForwards ? own : own & kings; }
  Squares steppers(int direction) const { return able(direction) & step_back(empty(), direction); }
  Squares jumpers(int direction) const {
    return able(direction) & step_back(other & step_back(empty(), direction), direction);
  }
  Squares jumpers() const { return jumpers(0) | jumpers(1) | jumpers(2) | jumpers(3); }
  Squares steppers() const { return steppers(0) | steppers(1) | steppers(2) | steppers(3); }
};

}  // namespace sparring::checkers
