// Every game, for the Python module and for WebAssembly.
#pragma once

#include <tuple>

#include "games/othello_lore.hpp"
#include "games/othello_solver.hpp"

namespace sparring {

using Games = std::tuple<Othello>;

}  // namespace sparring
