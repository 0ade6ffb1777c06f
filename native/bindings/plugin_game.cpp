#include "bindings/handles.hpp"
#include "interface/compiled.hpp"

namespace sparring {

std::unique_ptr<any::Game> plugin_game(plugin::Position start) {
  auto game = std::make_unique<any::Compiled<plugin::Position>>(start);
  game->has_handles = true;
  if (start.game().is_python) game->most_threads = 1;
  return game;
}

const plugin::Position& start_of(const any::Game& plugin) {
  if (!plugin.has_handles) throw std::invalid_argument("only a plugin has that");
  return static_cast<const any::Typed<plugin::Position>&>(plugin).first;
}

}  // namespace sparring
