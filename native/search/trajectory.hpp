// A self-play game: how it starts, and what is kept of it.
#pragma once

#include <array>
#include <deque>
#include <stdexcept>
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
  int opening_moves = 0;  // played before the first decision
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

// Where games begin: at a position that has been queued, or else after a random opening.
template <Game G>
class Starts {
 public:
  void set_opening_moves(int most) {
    if (most < 0) throw std::invalid_argument("opening moves cannot be negative");
    max_opening_moves_ = most;
  }

  // `share` of the games take the next position from the queue, while it has one.
  void set_share(double share) { share_ = share; }

  // `moves` is how far into its game the position is.
  void push(const G& position, int moves) {
    if (position.legal().empty()) throw std::invalid_argument("the game is over");
    queue_.push_back({position, moves});
  }

  size_t queued() const { return queue_.size(); }

  G next(Random& random, int& moves) {
    if (queue_.empty() || random.uniform() >= share_) {
      return random_opening<G>(max_opening_moves_, random, moves);
    }
    const auto [position, played] = queue_.front();
    queue_.pop_front();
    moves = played;
    return position;
  }

 private:
  int max_opening_moves_ = 0;
  double share_ = 0.0;
  std::deque<std::pair<G, int>> queue_;
};

}  // namespace sparring
