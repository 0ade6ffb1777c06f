// What a search that deepens against the clock is given, and what it tells of itself as it goes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace sparring {

struct Deepening {
  double usual, most;  // seconds; a hard move takes longer than usual, and an easy one less
  int depth;           // at most
};

struct SearchInfo {
  int depth = 0;
  float score = 0;                // for the mover
  std::optional<int> plies_left;  // until the game is won or lost, where it has found that
  int64_t nodes = 0;
  std::vector<int> line;
};

// Is told again and again, and returns false to end the search.
using SearchListener = std::function<bool(const SearchInfo&)>;

}  // namespace sparring
