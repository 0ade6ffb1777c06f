// Filling the board never changes who has won, so a playout needs to look only once.
#pragma once

#include <utility>

#include "bots/rave.hpp"
#include "games/hex/rules.hpp"

namespace sparring {

template <>
struct Playouts<Hex> {
  template <class Played>
  static float finish(Hex position, Random& random, Played played) {
    std::array<int, Hex::kActions> empty;
    int left = 0;
    for (const int cell : position.legal()) empty[left++] = cell;
    while (left > 0) {
      const int place = random.below(left), cell = std::exchange(empty[place], empty[left - 1]);
      left -= 1;
      played(cell, position.mover());
      position = position.after(cell);
    }
    return static_cast<float>(position.margin());
  }
};

}  // namespace sparring
