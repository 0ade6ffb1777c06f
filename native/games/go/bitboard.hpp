// Sets of cells as bits. Cells are numbered row by row from the top left, and bit i is cell i.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace sparring::go {

inline constexpr int kLargest = 19, kMostCells = kLargest * kLargest;

template <int kWords>
struct Bits {
  template <class Word>
  static constexpr Bits of_words(Word word) {
    Bits made;
    for (int i = 0; i < kWords; ++i) made.words[i] = word(i);
    return made;
  }
  static constexpr Bits only(int cell) {
    return of_words([&](int i) { return uint64_t{cell >> 6 == i} << (cell & 63); });
  }
  template <int kOther>
  constexpr operator Bits<kOther>() const {
    return Bits<kOther>::of_words([&](int i) { return i < kWords ? words[i] : 0; });
  }

  constexpr Bits operator&(const Bits& other) const {
    return of_words([&](int i) { return words[i] & other.words[i]; });
  }
  constexpr Bits operator|(const Bits& other) const {
    return of_words([&](int i) { return words[i] | other.words[i]; });
  }
  constexpr Bits operator-(const Bits& other) const {
    return of_words([&](int i) { return words[i] & ~other.words[i]; });
  }
  constexpr void operator|=(const Bits& other) { *this = *this | other; }
  constexpr void operator-=(const Bits& other) { *this = *this - other; }
  constexpr void add(int cell) { words[cell >> 6] |= uint64_t{1} << (cell & 63); }
  // By 1 to 63 cells.
  Bits operator<<(int by) const {
    return of_words([&](int i) { return words[i] << by | (i ? words[i - 1] >> (64 - by) : 0); });
  }
  Bits operator>>(int by) const {
    return of_words(
        [&](int i) { return words[i] >> by | (i + 1 < kWords ? words[i + 1] << (64 - by) : 0); });
  }

  bool operator==(const Bits&) const = default;
  bool operator[](int cell) const { return words[cell >> 6] >> (cell & 63) & 1; }
  explicit operator bool() const {
    uint64_t any = 0;
    for (const uint64_t word : words) any |= word;
    return any;
  }
  int count() const {
    int sum = 0;
    for (const uint64_t word : words) sum += std::popcount(word);
    return sum;
  }

  // Its lowest cell alone: x & -x, where the carry stops at the first word that has any.
  Bits first() const {
    uint64_t carry = 1;
    return of_words([&](int i) {
      const uint64_t lowest = words[i] & (~words[i] + carry);
      carry &= !words[i];
      return lowest;
    });
  }

  template <class Visit>
  void each(Visit visit) const {
    for (int i = 0; i < kWords; ++i) {
      for (uint64_t left = words[i]; left; left &= left - 1) visit(64 * i + std::countr_zero(left));
    }
  }

  std::array<uint64_t, kWords> words{};
};

inline constexpr int kCellWords = (kMostCells + 63) / 64;
using Cells = Bits<kCellWords>;  // on a board of any size

// Which cells are neighbours, on a board whose cells fit in a Set.
template <class Set>
struct Grid {
  constexpr explicit Grid(int size = 0) : size(size) {
    for (int cell = 0; cell < size * size; ++cell) {
      all.add(cell);
      if (cell % size) off_left.add(cell);
    }
  }

  // The set moved a step each way. Some of that may be past the last cell.
  std::array<Set, 4> steps(const Set& set) const {
    return {set << 1 & off_left, (set & off_left) >> 1, set << size, set >> size};
  }
  Set beside(const Set& set) const {
    const auto [right, left, down, up] = steps(set);
    return right | left | down | up;
  }
  Set beside_two(const Set& set) const {
    const auto [right, left, down, up] = steps(set);
    return (right & left) | (down & up) | ((right | left) & (down | up));
  }

  // The connected parts of `within` that have any of the seeds.
  Set flood(const Set& seeds, const Set& within) const {
    for (Set reached = seeds & within;;) {
      const Set further = (beside(reached) & within) - reached;
      if (!further) return reached;
      reached |= further;
    }
  }

  // Visits each of those parts.
  template <class Visit>
  void each_part(const Set& seeds, const Set& within, Visit visit) const {
    for (Set left = seeds & within; left;) {
      const Set part = flood(left.first(), within);
      left -= part;
      visit(part);
    }
  }

  int size;
  Set all, off_left;
};

template <class Set, int kSizes>
inline constexpr auto kGrids = [] {
  std::array<Grid<Set>, kSizes + 1> grids;
  for (int size = 1; size <= kSizes; ++size) grids[size] = Grid<Set>(size);
  return grids;
}();

// Calls use(grid) with sets that are no wider than this size needs.
template <class Use>
auto with_grid(int size, Use use) {
  constexpr int kInTwoWords = 11;
  return size <= kInTwoWords ? use(kGrids<Bits<2>, kInTwoWords>[size])
                             : use(kGrids<Cells, kLargest>[size]);
}

}  // namespace sparring::go
