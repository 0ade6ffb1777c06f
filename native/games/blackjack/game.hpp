#pragma once

#include "games/blackjack/rules.hpp"
#include "games/built_in.hpp"

namespace sparring::blackjack {
using Type = Blackjack;
}
