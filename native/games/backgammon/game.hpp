#pragma once

#include "games/backgammon/features.hpp"
#include "games/backgammon/heuristics.hpp"
#include "games/backgammon/notation.hpp"

namespace sparring::backgammon {
using Type = Backgammon;
}
