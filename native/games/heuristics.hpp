// What people know about a game beyond its rules. Bots play by it, and no network sees it.
#pragma once

#include <string_view>

#include "games/stones.hpp"

namespace sparring {

// One way of judging a position, higher when player 0 stands better.
template <Game G>
struct Style {
  std::string_view name;
  int (*score)(const G&);
};

// A game may specialise this, with:
//   kStyles       an array of Style<G>, each of which becomes a bot of that name;
//   evaluation()  the best of its opinions, for the searching bots;
//   club()        in a stone game, a mixture of the styles, faults included, for the club player.
template <Game G>
struct Heuristics;

template <class G>
concept HasHeuristics = requires { sizeof(Heuristics<G>); };

struct Solution {
  int action;  // -1 if the game is over
  int margin;  // the mover's final lead under perfect play
};

// A game of stones may specialise this too, with:
//   Solver(poll)   which takes a function to call now and then, that may throw to end a search;
//   solve()        which gives a position's Solution;
//   kMaxEmpties    the most empty cells that users may ask it to solve;
//   kQuickEmpties  how many it solves in a few hundredths of a second.
// and optionally, so that the engine can use it against the clock:
//   bound(position, alpha)  a lower bound on the mover's final lead that is above alpha, or else an
//                           upper bound that is not;
//   kGrowth                 how many times as long each further empty cell takes;
//   kAloneEmpties           with more than these, the network should order the moves.
template <StoneGame G>
class Solver;

template <class G>
concept HasSolver = StoneGame<G> && requires { sizeof(Solver<G>); };

template <class G>
concept HasTimedSolver =
    StoneGame<G> && requires(Solver<G> solver, const G position) { solver.bound(position, 0); };

}  // namespace sparring
