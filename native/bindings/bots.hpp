// The bots, each choosing moves for a whole array of positions.
#pragma once

#include "bindings/rules.hpp"
#include "bots/alpha_beta.hpp"
#include "bots/one_ply.hpp"

namespace sparring::bindings {

template <Game G, class Bot>
Array<int64_t> bot_moves(const Array<uint64_t>& states, uint64_t seed, Bot bot) {
  const auto positions = unpack_all<G>(states);
  Random random(seed);
  return column<int64_t>(positions.size(), [&](size_t i) {
    if (positions[i].legal().empty()) throw std::invalid_argument("the game is over");
    return bot(positions[i], random);
  });
}

template <Game G>
void bind_bots(py::class_<Rules<G>>& game) {
  const auto simple = [&](const char* name, int (*bot)(const G&, Random&)) {
    game.def(name, [bot](const Rules<G>&, const Array<uint64_t>& states, uint64_t seed) {
      return bot_moves<G>(states, seed, bot);
    });
  };
  simple("random_moves", random_move<G>);
  simple("greedy_moves", greedy_move<G>);
  simple("positional_moves", positional_move<G>);
  game.def("alpha_beta_moves",
           [](const Rules<G>&, const Array<uint64_t>& states, uint64_t seed, int depth) {
             return bot_moves<G>(states, seed, [depth](const G& position, Random& random) {
               return alpha_beta_move(position, depth, random);
             });
           });
}

}  // namespace sparring::bindings
