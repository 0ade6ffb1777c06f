#pragma once

#include "games/checkers/features.hpp"
#include "games/checkers/heuristics.hpp"
#include "games/checkers/notation.hpp"
#include "games/checkers/retrograde.hpp"
#include "games/repetition.hpp"

namespace sparring::checkers {
using Type = WithRepetition<Checkers>;
}
