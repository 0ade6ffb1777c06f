// What the engine is given for a move, and what it gives back.
#pragma once

#include <optional>
#include <vector>

#include "engine/analysis.hpp"

namespace sparring::engine {

struct Limits {
  double usual, most;  // seconds; a hard move takes longer than usual, and an easy one less
  int simulations;
  Analysis analysis = {};
};

struct SearchResult {
  std::vector<int> line;  // the move, and what is expected to follow
  float value = 0;        // for the mover
  bool proven = false;
  std::optional<int> margin;                // the mover's final lead, if that is solved
  std::vector<std::pair<int, int>> visits;  // of each move that is not proven worse than another
  int simulations = 0;
  std::vector<Variation> variations = {};  // the best first
};

}  // namespace sparring::engine
