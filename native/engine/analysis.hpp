// What a program that shows a search asks of it, and the lines that it is given.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

namespace sparring {

struct Analysis {
  std::vector<int> among;   // the legal actions to choose from; with none, all
  int lines = 0;            // for so many of the best actions
  bool exhaustive = false;  // alpha-beta tries every move at every ply, so it misses no mate

  bool allows(int action) const { return among.empty() || std::ranges::count(among, action); }
};

struct Variation {
  std::vector<int> line;          // an action, and what is expected to follow
  float score = 0;                // for the mover, whose expected result is the tanh of it
  std::optional<int> plies_left;  // until the game is won or lost, where it has found that
  int visits = 0;                 // of the action, in a tree search
  float prior = 0;
};

}  // namespace sparring
