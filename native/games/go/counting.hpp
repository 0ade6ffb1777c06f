// Playouts decide which stones are dead, so the count depends on the stones and the komi alone, and
// not on who is playing.
#pragma once

#include <algorithm>
#include <numeric>

#include "games/counting.hpp"
#include "games/go/territory.hpp"

namespace sparring {

template <>
struct Counting<go::Go> {
  using Go = go::Go;

  static Go without_passes(const Go& position) {
    if (position.stones().passes == 0) return position;
    std::vector<int> layout = position.layout();
    layout.back() = 0;
    Go resumed = Go::arranged(layout);
    resumed.take_history(position);
    return resumed;
  }

  static Count count(const Go& position) {
    go::Stones stones{.held = position.stones().held, .size = position.stones().size};
    Count found;
    found.expected = Playouts<Go>::territory(stones, kPlayouts);
    found.dead = take_off_dead(stones, found.expected);
    found.owners.resize(stones.cells());
    go::add_owners(stones, found.owners.data());
    const double komi = position.stones().half_komi / 2.0;
    found.lead = std::accumulate(found.owners.begin(), found.owners.end(), -komi);
    double in_doubt = 0;
    for (size_t i = 0; i < found.owners.size(); ++i)
      in_doubt += !(found.owners[i] * found.expected[i] > kPlain);
    found.is_settled = in_doubt / found.owners.size() <= kMostInDoubt;
    if (!found.is_settled || !position.stones().passes || position.over()) return found;
    const int mover = position.mover();
    const double hoped = std::accumulate(found.expected.begin(), found.expected.end(), -komi);
    found.accepts_pass = seen_by(mover, found.lead) > 0 ? seen_by(mover, position.margin()) > 0
                                                        : seen_by(mover, hoped) < 0;
    return found;
  }

 private:
  using Cells = go::Cells;
  static constexpr int kPlayouts = 600;
  static constexpr double kSafe = 0.7, kClearlyHealthier = 0.1;
  static constexpr double kPlain = 0.5;         // a point's expected owner
  static constexpr double kMostInDoubt = 0.15;  // the share of points that fall short of that

  // Gives the cells of each dead chain, the weakest first.
  static std::vector<std::vector<int>> take_off_dead(go::Stones& stones,
                                                     const std::vector<float>& expected) {
    const auto& grid = go::grid_of<Cells>(stones.size);
    // From 1, if these stones live in every playout, to -1.
    const auto health = [&](const Cells& some) {
      double sum = 0;
      some.each([&](int cell) { sum += seen_by(stones.held[go::kWhite][cell], expected[cell]); });
      return sum / some.count();
    };
    // Whether it has no eye, inside a wall of healthier stones. Playouts defend a territory so
    // badly that such a stone often lives in them, and people take it off all the same.
    const auto is_stranded = [&](const Cells& chain, int colour) {
      const Cells inside = grid.flood(chain, grid.all - stones.held[1 - colour]);
      const Cells eyes = inside - stones.held[colour] - go::reached(stones)[1 - colour];
      const Cells walls = grid.beside(inside) & stones.held[1 - colour];
      return !eyes && walls && health(walls) > health(chain) + kClearlyHealthier;
    };
    std::vector<std::pair<Cells, int>> chains;
    for (const int colour : {go::kBlack, go::kWhite}) {
      for (Cells left = stones.held[colour]; left; left -= chains.back().first)
        chains.emplace_back(grid.flood(left.first(), left), colour);
    }
    std::ranges::stable_sort(chains, {}, [&](const auto& each) { return health(each.first); });
    std::vector<std::vector<int>> dead;
    for (const auto& [chain, colour] : chains) {
      if (health(chain) >= 0 && (health(chain) >= kSafe || !is_stranded(chain, colour))) continue;
      stones.held[colour] -= chain;
      dead.emplace_back();
      chain.each([&](int cell) { dead.back().push_back(cell); });
    }
    return dead;
  }
};

}  // namespace sparring
