// A stone game's bots and solver, each over a whole array of positions.
#pragma once

#include <string>

#include "bindings/rules.hpp"
#include "bots/alpha_beta.hpp"
#include "bots/minimax.hpp"
#include "bots/mix.hpp"
#include "bots/rave.hpp"

namespace sparring::bindings {

// "random" is the absence of a style.
template <Game G>
const Style<G>* find_style(const std::string& name) {
  for (const Style<G>& style : Heuristics<G>::kStyles) {
    if (style.name == name) return &style;
  }
  if (name != "random") throw std::invalid_argument("no style named " + name);
  return nullptr;
}

template <StoneGame G>
void bind_bots(py::class_<Rules<G>>& game) {
  using Self = const Rules<G>&;
  using States = const Array<uint64_t>&;
  py::list styles;
  styles.append("random");
  for (const Style<G>& style : Heuristics<G>::kStyles) styles.append(style.name);
  game.attr("styles") = py::tuple(styles);

  game.def("style_moves", [](Self, States states, uint64_t seed, const std::string& name) {
    return bot_moves(unpack_all<G>(states), seed,
                     [style = find_style<G>(name)](const G& at, Random& random) {
                       return any_of(liked_moves(at, style), random);
                     });
  });
  game.def("club_moves", [](Self, States states, uint64_t seed, int depth, double blunders) {
    return bot_moves(unpack_all<G>(states), seed, [&](const G& at, Random& random) {
      return club_move(at, depth, blunders, random);
    });
  });
  game.def("minimax_moves", [](Self, States states, uint64_t seed, int depth) {
    return bot_moves(unpack_all<G>(states), seed,
                     [&](const G& at, Random& random) { return minimax_move(at, depth, random); });
  });
  game.def("expectimax_moves",
           [](Self, States states, uint64_t seed, int depth, const std::string& opponent) {
             const Style<G>* style = find_style<G>(opponent);
             return bot_moves(unpack_all<G>(states), seed, [&](const G& at, Random& random) {
               return expectimax_move(at, depth, style, random);
             });
           });
  game.def("alpha_beta_moves", [](Self, States states, uint64_t seed, int depth, int width) {
    AlphaBeta<G> bot(depth, width, poll_signals);
    return bot_moves(unpack_all<G>(states), seed,
                     [&](const G& at, Random& random) { return bot.move(at, random); });
  });
  if constexpr (HasPlayouts<G>) {
    game.def("rave_moves", [](Self, States states, uint64_t seed, int simulations) {
      Rave<G> bot(simulations, poll_signals);
      return bot_moves(unpack_all<G>(states), seed,
                       [&](const G& at, Random& random) { return bot.move(at, random); });
    });
  }
  game.def("heuristics", [](Self, States states) {
    const auto positions = unpack_all<G>(states);
    return tabulate<G, int32_t>(positions.size(), {Mix<G>::kHeuristics},
                                [&](size_t i, int32_t* out) {
                                  for (const Style<G>& style : Heuristics<G>::kStyles)
                                    *out++ = style.score(positions[i]);
                                });
  });
  game.def("mix_moves", [](Self, States states, uint64_t seed, const Array<float>& weights,
                           const Array<int>& depths) {
    require_shape(weights, {states.ndim() ? states.shape(0) : 0, Mix<G>::kWeights}, "weights");
    require_shape(depths, {weights.shape(0)}, "depths");
    return bot_moves(
        unpack_all<G>(states), seed, [&, row = size_t{0}](const G& at, Random& random) mutable {
          const size_t i = row++;
          return mix_move(at, weights.data() + i * Mix<G>::kWeights, depths.data()[i], random);
        });
  });
}

template <StoneGame G>
void bind_solver(py::class_<Rules<G>>& game) {
  game.attr("max_solve_empties") = Solver<G>::kMaxEmpties;
  game.attr("quick_solve_empties") = Solver<G>::kQuickEmpties;
  game.def("solve", [](const Rules<G>&, const Array<uint64_t>& states) {
    const auto positions = unpack_all<G>(states);
    Solver<G> solver(poll_signals);
    return tabulate<G, int64_t>(positions.size(), {2}, [&](size_t i, int64_t* out) {
      const Solution solution = solver.solve(positions[i]);
      out[0] = solution.action;
      out[1] = solution.margin;
    });
  });
}

}  // namespace sparring::bindings
