// What a search that deepens against the clock is given, and what it tells of itself as it goes.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/analysis.hpp"

namespace sparring {

struct Deepening {
  double usual, most;  // seconds; a hard move takes longer than usual, and an easy one less
  int depth;           // at most
  Analysis analysis = {};
};

struct SearchInfo {
  int depth = 0;
  int64_t nodes = 0;
  std::vector<Variation> variations;  // the best first
};

// Is told again and again, and returns false to end the search.
using SearchListener = std::function<bool(const SearchInfo&)>;

}  // namespace sparring
