#pragma once

#include "games/othello/records.hpp"

namespace sparring::othello6 {
using Records = records::OthelloGgf<6>;
}
