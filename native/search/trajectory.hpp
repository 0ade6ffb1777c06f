// A self-play game: how it starts, and what is kept of it.
#pragma once

#include <array>
#include <vector>

#include "games/game.hpp"
#include "numeric/random.hpp"

namespace sparring {

template <Game G>
struct Decision {
  G position;
  std::array<float, G::kActions> policy{};  // the training target
  std::array<int32_t, G::kActions> visits{};
  float value = 0.0f;  // for the mover
  int action = 0;
};

template <Game G>
struct Trajectory {
  int opening_moves = 0;  // random, and not among the decisions
  std::vector<Decision<G>> decisions;
  std::vector<int32_t> versions;  // of the weights that evaluated each decision's root
  G last;
};

// The position after 0 to `most` random moves, drawn again if they end the game. Sets `moves`.
template <Game G>
G random_opening(int most, Random& random, int& moves) {
  G position;
  do {
    position = G{};
    moves = random.below(most + 1);
    for (int move = 0; move < moves; ++move) {
      const auto actions = position.legal();
      if (actions.empty()) break;
      position = position.after(actions[random.below(actions.size())]);
    }
  } while (position.legal().empty());
  return position;
}

}  // namespace sparring
