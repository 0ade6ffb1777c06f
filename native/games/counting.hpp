// How people count a game of territory, who first take the dead stones off the board.
#pragma once

#include <vector>

namespace sparring {

// sparring/games/go/territory.py explains these.
struct Count {
  std::vector<std::vector<int>> dead;
  std::vector<float> owners, expected;
  double lead = 0;
  bool is_settled = false, accepts_pass = false;
};

// Such a game specialises this, with count(position) and without_passes(position). Its last action
// is the pass.
template <class G>
struct Counting;

template <class G>
concept HasCounting = requires { sizeof(Counting<G>); };

}  // namespace sparring
