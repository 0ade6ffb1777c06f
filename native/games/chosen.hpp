// The game that this source file is compiled for, whose folder is named by -DSPARRING_GAME.
#pragma once

#define SPARRING_QUOTE(text) #text
// clang-format off
#define SPARRING_HEADER(folder) SPARRING_QUOTE(games/folder/game.hpp)
#define SPARRING_RECORDS(folder) SPARRING_QUOTE(games/folder/records.hpp)
// clang-format on
#include SPARRING_HEADER(SPARRING_GAME)
#include "games/game.hpp"

namespace sparring {

using Chosen = SPARRING_GAME::Type;
static_assert(Game<Chosen>);

}  // namespace sparring
