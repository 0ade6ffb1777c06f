// Gomoku on 9x9: five or more in a line win. Try: sparring train --game examples/gomoku.hpp
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

struct Gomoku {
  static constexpr int kSize = 9, kCells = kSize * kSize;

  // What every game needs. A value of the type is a position, and Gomoku{} is the start.
  static constexpr const char* kName = "gomoku";
  static constexpr int kActions = kCells;                  // action i puts a stone on cell i
  static constexpr std::array kShape = {2, kSize, kSize};  // of an observation

  std::array<signed char, kCells> stones{};  // 1 for player 0, -1 for player 1
  int played = 0, winner = 0;

  int mover() const { return played % 2; }

  std::vector<int> legal() const {
    std::vector<int> empty;
    empty.reserve(kCells - played);
    for (int cell = 0; cell < kCells && !winner; ++cell) {
      if (!stones[cell]) empty.push_back(cell);
    }
    return empty;
  }

  Gomoku after(int cell) const {
    Gomoku next = *this;
    next.stones[cell] = own();
    next.played += 1;
    if (makes_five(cell)) next.winner = own();
    return next;
  }

  double returns() const { return winner; }  // for player 0

  // `out` starts as zeros. The first plane has the mover's stones, and the second the other's.
  void observe(float* out) const {
    for (int cell = 0; cell < kCells; ++cell) {
      if (stones[cell]) out[(stones[cell] == own() ? 0 : kCells) + cell] = 1;
    }
  }

  // The rest is optional.
  static constexpr std::array kSides = {"black", "white"};

  // Where a mirror and a transposition send each cell and each action. Together they make all 8.
  static std::vector<std::pair<std::vector<int>, std::vector<int>>> symmetries() {
    std::vector<int> mirrored, transposed;
    for (int cell = 0; cell < kCells; ++cell) {
      const int row = cell / kSize, column = cell % kSize;
      mirrored.push_back(row * kSize + kSize - 1 - column);
      transposed.push_back(column * kSize + row);
    }
    return {{mirrored, mirrored}, {transposed, transposed}};
  }

  // With this, the search never overlooks a five, whatever the network thinks.
  int winning_move() const {
    for (int cell = 0; cell < kCells; ++cell) {
      if (!stones[cell] && makes_five(cell)) return cell;
    }
    return -1;
  }

  std::string action_name(int cell) const {
    return static_cast<char>('a' + cell % kSize) + std::to_string(cell / kSize + 1);
  }

  std::vector<std::vector<std::string>> board() const {
    std::vector<std::vector<std::string>> rows(kSize);
    for (int cell = 0; cell < kCells; ++cell) {
      rows[cell / kSize].push_back(stones[cell] > 0 ? "X" : stones[cell] < 0 ? "O" : "");
    }
    return rows;
  }

 private:
  signed char own() const { return mover() == 0 ? 1 : -1; }

  bool makes_five(int cell) const {
    for (const auto& [down, right] : {std::pair{0, 1}, {1, 0}, {1, 1}, {1, -1}}) {
      if (run(cell, down, right) + run(cell, -down, -right) >= 4) return true;
    }
    return false;
  }

  // The mover's stones in a line from this cell, which is not counted.
  int run(int cell, int down, int right) const {
    int count = 0, row = cell / kSize + down, column = cell % kSize + right;
    for (; row >= 0 && row < kSize && column >= 0 && column < kSize; row += down, column += right) {
      if (stones[row * kSize + column] != own()) break;
      ++count;
    }
    return count;
  }
};
