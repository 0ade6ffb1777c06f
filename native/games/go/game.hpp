#pragma once

#include "games/go/features.hpp"
#include "games/go/heuristics.hpp"
#include "games/go/territory.hpp"

namespace sparring::go {
using Type = Go;
}
