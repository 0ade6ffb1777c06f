// Connect Four as a user's header, with the built-in game's patterns and its first five planes.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

// Bit 7 * column + height. The seventh of each column stays empty, so that no line wraps round.
struct FourInARow {
  static constexpr const char* kName = "four";
  static constexpr int kActions = 7;
  static constexpr std::array kShape = {5, 6, 7};
  static constexpr uint64_t kFloor = 0x40810204081, kBoard = kFloor * 63;

  uint64_t own = 0, other = 0;
  int turn = 0;
  bool lost = false;  // by the mover

  int mover() const { return turn; }
  double returns() const { return lost ? 2 * turn - 1 : 0; }

  std::vector<int> legal() const {
    std::vector<int> columns;
    columns.reserve(kActions);
    for (int column = 0; column < kActions && !lost; ++column) {
      if (playable() >> 7 * column & 63) columns.push_back(column);
    }
    return columns;
  }

  FourInARow after(int column) const {
    const uint64_t stone = playable() & uint64_t{63} << 7 * column;
    return {other, own | stone, 1 - turn, (threats(own) & stone) != 0};
  }

  void observe(float* out) const {
    for (uint64_t plane : {own, other, threats(own), threats(other), playable()}) {
      for (; plane; plane &= plane - 1) out[cell(std::countr_zero(plane))] = 1;
      out += 42;
    }
  }

  int winning_move() const {
    const uint64_t wins = threats(own) & playable();
    return wins ? std::countr_zero(wins) / 7 : -1;
  }

  void ownership(float* out) const {
    for (int bit = 0; bit < 49; ++bit) {
      if ((own | other) >> bit & 1) out[cell(bit)] = (own >> bit & 1) == (turn == 0) ? 1 : -1;
    }
  }

  static std::vector<std::pair<std::vector<int>, std::vector<int>>> symmetries() {
    std::vector<int> cells;
    for (int i = 0; i < 42; ++i) cells.push_back(i / 7 * 7 + 6 - i % 7);
    return {{cells, {6, 5, 4, 3, 2, 1, 0}}};
  }

  // The rows, and with their mirror images the columns and the diagonals of four or more.
  static std::vector<std::vector<int>> patterns() {
    std::vector<std::vector<int>> lines;
    const auto add = [&](int first, int step, int count) {
      auto& line = lines.emplace_back();
      for (int i = 0; i < count; ++i) line.push_back(first + i * step);
    };
    for (int row = 5; row >= 0; --row) add(7 * row, 1, 7);
    for (int column = 0; column < 4; ++column) add(35 + column, -7, 6);
    for (int row = 3; row < 6; ++row) add(7 * row, -6, row + 1);
    for (int column = 1; column < 4; ++column) add(35 + column, -6, std::min(6, 7 - column));
    return lines;
  }

  static int cell(int bit) { return (5 - bit % 7) * 7 + bit / 7; }
  uint64_t playable() const { return ((own | other) + kFloor) & kBoard; }

  // The empty cells that would make four of these.
  uint64_t threats(uint64_t stones) const {
    uint64_t found = 0;
    for (const int step : {1, 6, 7, 8}) {
      found |= stones << step & stones << 2 * step & (stones << 3 * step | stones >> step);
      found |= stones >> step & stones >> 2 * step & (stones >> 3 * step | stones << step);
    }
    return found & kBoard & ~(own | other);
  }
};
