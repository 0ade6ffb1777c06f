#pragma once

#include "games/go/counting.hpp"
#include "games/go/features.hpp"
#include "games/go/heuristics.hpp"

namespace sparring::go {
using Type = Go;
}
