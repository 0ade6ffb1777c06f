// Plays Go and chess through their bots, planes and classic learners, for the sanitizers to watch.
#include <cstdio>

#include "bots/turn_bots.hpp"
#include "games/chess/game.hpp"
#include "games/go/game.hpp"
#include "models/classic/rules.hpp"
#include "models/classic/value_search.hpp"

using namespace sparring;

namespace {

// Returns the number of moves. Every `gap` of them is thought about, and the rest are random.
template <BundledGame G>
size_t play(G position, int gap, Random& random) {
  FeatureValue<G> model(2, 0);
  for (float& weight : model.weights()) weight = 0.01f * random.normal();
  std::vector<G> game = {position};
  for (; !is_over(position); game.push_back(position)) {
    std::vector<float> planes(G::kShape[0] * G::kShape[1] * G::kShape[2]);
    position.observe(planes.data());
    model.correct(position, 0, 0, 0.001f);
    int action = any_of(position.legal(), random);
    if (game.size() % gap == 0) {
      for (const auto& style : Heuristics<G>::kStyles) action = style_move(position, style, random);
      action = ValueSearch<G>(model, 3).choose(position, 0.005, random)[0];
      if constexpr (HasPlayouts<G>) action = Rave<G>(30, [] {}).move(position, random);
    }
    position = position.after(action);
  }
  Teacher<G, FeatureValue<G>> teacher(model, Rule::kTreeStrap, 1, 0);
  teacher.targets(std::span<const G>(game).last(3));
  return game.size() - 1;
}

}  // namespace

int main() {
  Random random(1);
  size_t moves = 0;
  for (const int size : {2, 3, 9, 19}) {
    go::Stones empty;
    empty.size = static_cast<uint8_t>(size);
    for (int game = 0; game < 40 / size; ++game) moves += play(go::Go(empty), 4 * size, random);
  }
  for (int game = 0; game < 4; ++game) moves += play(chess::Chess{}, 20, random);
  std::printf("%zu\n", moves);
}
