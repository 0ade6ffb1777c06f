#pragma once

#include "games/chess/features.hpp"
#include "games/chess/heuristics.hpp"
#include "games/chess/notation.hpp"
#include "games/chess/textbook.hpp"
#include "games/repetition.hpp"

namespace sparring::chess {
using Type = WithRepetition<Chess>;
}
