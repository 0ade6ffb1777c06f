// What playouts make of a position: a result for RAVE, and whose each point will be.
#pragma once

#include "bots/rave.hpp"
#include "games/go/rules.hpp"

namespace sparring {

template <>
struct Playouts<go::Go> {
  template <class Played>
  static float finish(const go::Go& position, Random& random, Played played) {
    go::Playout playout(position.stones());
    playout.finish(random, true, played);
    return playout.result();
  }

  // For each cell, from 1 if it always ends up Black's to -1. Each side begins half of the
  // playouts.
  static std::vector<float> territory(const go::Go& position, int playouts) {
    go::Stones stones = position.stones();
    std::vector<float> shares(stones.cells());
    uint64_t seed = 0;
    for (const int colour : {go::kBlack, go::kWhite})
      stones.held[colour].each([&](int cell) { seed ^= Random(2 * cell + colour).bits(); });
    Random random(seed);
    for (int i = 0; i < playouts; ++i, stones.turn = go::opponent(stones.turn)) {
      go::Playout playout(stones);
      playout.finish(random, true, [](int, go::Colour) {});
      go::add_owners(playout.stones(), shares.data());
    }
    for (float& share : shares) share /= playouts;
    return shares;
  }
};

}  // namespace sparring
