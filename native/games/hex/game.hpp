#pragma once

#include "games/hex/lore.hpp"
#include "games/hex/solver.hpp"

namespace sparring::hex {
using Type = Hex;
}
