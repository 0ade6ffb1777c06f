// Sets of cells as bits. Cells are numbered row by row from the top left, and bit i is cell i.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace sparring::go {

inline constexpr int kLargest = 19, kMostCells = kLargest * kLargest;

// Its words go in pairs, to fit the 128-bit vectors of x86, Arm and WebAssembly. GCC judges the
// shifts too large to inline before it has folded them, and so is told to.
template <int kPairs>
class Bits {
 public:
  static constexpr int kWords = 2 * kPairs;

  template <class Word>
  static Bits of_words(Word word) {
    return of_pairs([&](int i) { return Pair{word(2 * i), word(2 * i + 1)}; });
  }
  static Bits only(int cell) {
    return of_words([&](int i) { return uint64_t{cell >> 6 == i} << (cell & 63); });
  }
  template <int kOther>
  operator Bits<kOther>() const {
    return Bits<kOther>::of_words([&](int i) { return word(i); });
  }

  Bits operator&(const Bits& other) const {
    return of_pairs([&](int i) { return pairs_[i] & other.pairs_[i]; });
  }
  Bits operator|(const Bits& other) const {
    return of_pairs([&](int i) { return pairs_[i] | other.pairs_[i]; });
  }
  Bits operator-(const Bits& other) const {
    return of_pairs([&](int i) { return pairs_[i] & ~other.pairs_[i]; });
  }
  void operator|=(const Bits& other) { *this = *this | other; }
  void operator-=(const Bits& other) { *this = *this - other; }
  void add(int cell) { *this |= only(cell); }
  // Itself or nothing, without a branch.
  Bits when(bool is) const {
    return of_pairs([&](int i) { return pairs_[i] & -uint64_t{is}; });
  }
  // By 1 to 63 cells.
  [[gnu::always_inline]] Bits operator<<(int by) const {
    return of_pairs([&](int i) { return pairs_[i] << by | astride(i - 1) >> (64 - by); });
  }
  [[gnu::always_inline]] Bits operator>>(int by) const {
    return of_pairs([&](int i) { return pairs_[i] >> by | astride(i) << (64 - by); });
  }

  uint64_t word(int i) const { return i < kWords ? pairs_[i / 2][i % 2] : 0; }
  bool operator[](int cell) const { return word(cell >> 6) >> (cell & 63) & 1; }
  bool operator==(const Bits& other) const { return !((*this - other) | (other - *this)); }
  explicit operator bool() const {
    Pair any = {};
    for (int i = 0; i < kPairs; ++i) any |= pairs_[i];
    return any[0] | any[1];
  }
  int count() const {
    int sum = 0;
    for (int i = 0; i < kWords; ++i) sum += std::popcount(word(i));
    return sum;
  }

  // Its lowest cell alone: x & -x, where the carry stops at the first word that has any.
  Bits first() const {
    Pair carry = ~Pair{};
    return of_pairs([&](int i) {
      const Pair none = Pair(pairs_[i] == 0);
      const Pair lowest = pairs_[i] & -pairs_[i] & carry & Pair{carry[1], none[0]};
      carry &= none & Pair{none[1], none[0]};
      return lowest;
    });
  }

  template <class Visit>
  void each(Visit visit) const {
    for (int i = 0; i < kWords; ++i) {
      for (uint64_t left = word(i); left; left &= left - 1) visit(64 * i + std::countr_zero(left));
    }
  }

 private:
  // Clang lowers an alignment only in a typedef, and a range-for or `auto&` forgets that it was.
  typedef uint64_t Pair __attribute__((vector_size(16), aligned(8)));

  template <class Make>
  [[gnu::always_inline]] static Bits of_pairs(Make make) {
    Bits made;
    for (int i = 0; i < kPairs; ++i) made.pairs_[i] = make(i);
    return made;
  }

  // The high word of pair i and the low word of the next.
  Pair astride(int i) const {
    const Pair low = i < 0 ? Pair{} : pairs_[i], high = i + 1 < kPairs ? pairs_[i + 1] : Pair{};
    return Pair{low[1], high[0]};
  }

  Pair pairs_[kPairs] = {};
};

using Cells = Bits<(kMostCells + 127) / 128>;  // on a board of any size

// Which cells are neighbours, on a board whose cells fit in a Set.
template <class Set>
struct Grid {
  explicit Grid(int size = 0) : size(size) {
    for (int cell = 0; cell < size * size; ++cell) {
      all.add(cell);
      if (cell % size) off_left.add(cell);
    }
  }

  // Entry i has the cells with more than i neighbours in the set, and some past the board's end.
  [[gnu::always_inline]] std::array<Set, 4> touching(const Set& set) const {
    const Set right = set << 1 & off_left, left = (set & off_left) >> 1;
    const Set down = set << size, up = set >> size;
    const Set row = right | left, column = down | up, across = right & left, along = down & up;
    return {row | column, across | along | (row & column), (across & column) | (along & row),
            across & along};
  }
  [[gnu::always_inline]] Set beside(const Set& set) const { return touching(set)[0]; }

  // The connected parts of `within` that have any of the seeds.
  Set flood(const Set& seeds, const Set& within) const {
    for (Set reached = seeds & within;;) {
      const Set further = (beside(reached) & within) - reached;
      if (!further) return reached;
      reached |= further;
    }
  }

  int size;
  Set all, off_left;  // the board, and the board without its first column
};

template <class Set>
const Grid<Set>& grid_of(int size) {
  static const auto grids = [] {
    std::array<Grid<Set>, kLargest + 1> all;
    for (int size = 1; size <= kLargest; ++size) all[size] = Grid<Set>(size);
    return all;
  }();
  return grids[size];
}

// Calls use(grid) with sets that are no wider than this size needs.
template <class Use>
auto with_grid(int size, Use use) {
  return size * size <= 128 ? use(grid_of<Bits<1>>(size)) : use(grid_of<Cells>(size));
}

}  // namespace sparring::go
