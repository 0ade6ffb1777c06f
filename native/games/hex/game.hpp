#pragma once

#include "games/hex/heuristics.hpp"
#include "games/hex/playouts.hpp"
#include "games/hex/solver.hpp"

namespace sparring::hex {
using Type = Hex;
}
