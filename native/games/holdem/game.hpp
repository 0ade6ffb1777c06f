#pragma once

#include "games/holdem/rules.hpp"

namespace sparring::holdem {
using Type = Holdem;
}
