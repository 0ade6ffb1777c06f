// A position as others see it: as a row of words, as a layout of numbers, and as an observation. A
// game of stones gets all three from its board.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "games/stones.hpp"

namespace sparring {

// Rows of kWords are stored, so a game must never change what its words mean. unpack() may be given
// any bytes. A game whose rules look back at earlier positions has longer rows, of words(), and
// takes either length.
template <Game G>
struct Packing {
  static constexpr size_t kStored = G::kWords;

  static size_t words(const G& start) {
    if constexpr (requires { start.words(); }) return start.words();
    return kStored;
  }
  static void pack(const G& position, std::span<uint64_t> row) { position.pack(row); }
  static G unpack(const G& start, std::span<const uint64_t> row) { return start.unpack(row); }
};

template <StoneGame G>
struct Packing<G> {
  static constexpr size_t kStored = 3;

  static size_t words(const G&) { return kStored; }
  static void pack(const G& position, std::span<uint64_t> row) {
    std::ranges::copy(key_of(position), row.begin());
  }
  static G unpack(const G&, std::span<const uint64_t> row) {
    return G::arranged(row[0], row[1], static_cast<int>(row[2] & 1));
  }
};

template <Game G>
std::vector<int> layout_of(const G& position) {
  if constexpr (StoneGame<G>) {
    std::vector<int> numbers;
    for (int cell = 0; cell < kCells<G>; ++cell) numbers.push_back(stone_on(position, cell));
    numbers.push_back(position.mover());
    return numbers;
  } else if constexpr (requires { position.layout(); }) {
    return position.layout();
  }
  return {};
}

template <Game G>
G arranged(std::span<const int> layout) {
  if constexpr (StoneGame<G>) {
    Cells stones[2] = {};
    for (int cell = 0; cell < kCells<G>; ++cell) {
      if (layout[cell]) stones[layout[cell] < 0] |= Cells{1} << cell;
    }
    return G::arranged(stones[0], stones[1], layout[kCells<G>] != 0);
  } else if constexpr (requires { G::arranged(layout); }) {
    return G::arranged(layout);
  }
  throw std::invalid_argument("this game's positions cannot be set up");
}

// Planes, rows and columns, or fewer.
template <Game G>
std::vector<int> shape_of(const G& start) {
  if constexpr (StoneGame<G>) {
    return {G::kPlanes, G::kRows, G::kColumns};
  } else if constexpr (requires { start.shape(); }) {
    const auto shape = start.shape();
    return {shape.begin(), shape.end()};
  } else {
    return {G::kShape.begin(), G::kShape.end()};
  }
}

template <Game G>
int observation_size(const G& start) {
  int numbers = 1;
  for (const int size : shape_of(start)) numbers *= size;
  return numbers;
}

// Where nothing is hidden, every player is shown the mover's observation.
template <Game G, class Number>
void observe(const G& position, Number* zeros, int player = -1) {
  if constexpr (StoneGame<G>) {
    // kExpanded[b][i] is bit i of b.
    static constexpr auto kExpanded = [] {
      std::array<std::array<Number, 8>, 256> all{};
      for (int b = 0; b < 256; ++b) {
        for (int i = 0; i < 8; ++i) all[b][i] = b >> i & 1;
      }
      return all;
    }();
    for (const Cells plane : position.planes()) {
      for (int cell = 0; cell < kCells<G>; cell += 8) {
        const size_t count = std::min(8, kCells<G> - cell);
        std::memcpy(zeros + cell, kExpanded[plane >> cell & 0xFF].data(), count * sizeof(Number));
      }
      zeros += kCells<G>;
    }
  } else if constexpr (requires { position.observe(zeros, player); }) {
    position.observe(zeros, player < 0 ? position.mover() : player);
  } else {
    position.observe(zeros);
  }
}

}  // namespace sparring
