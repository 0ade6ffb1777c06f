// A game of placing stones on a board of up to 64 cells. Patterns, the linear model, the solvers
// and the browser's core need one.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "games/game.hpp"

namespace sparring {

// A set of cells: bit i is cell i, counted row by row.
using Cells = uint64_t;

// G{} is the start.
template <class G>
concept StoneGame =
    Game<G> && std::regular<G> &&
    requires(const G position, int action, int cell, int player, int symmetry) {
      { G::kName } -> std::convertible_to<std::string_view>;
      { G::kRows } -> std::convertible_to<int>;
      { G::kColumns } -> std::convertible_to<int>;
      { G::kActions } -> std::convertible_to<int>;
      { G::kPass } -> std::convertible_to<int>;  // the action that transcripts leave out, or -1
      {
        G::kSides[player]
      } -> std::convertible_to<std::string_view>;    // their colours, in lower case
      { G::kCounted } -> std::convertible_to<bool>;  // whether margin() is a count of stones
      { G::action_name(action) } -> std::same_as<std::string>;
      { G::action_at(cell) } -> std::same_as<int>;  // the action that puts a stone on this cell

      // In ascending order.
      { position.legal() } -> std::same_as<ActionList<G::kActions>>;
      { position.stones(player) } -> std::same_as<Cells>;
      // Player 0's lead when the game is over. Its sign is the result.
      { position.margin() } -> std::same_as<int>;

      // Symmetry 0 is the identity. Another may exchange the players as well as move the cells.
      { G::kSymmetries } -> std::convertible_to<int>;
      { G::map_cell(symmetry, cell) } -> std::same_as<int>;
      { G::map_action(symmetry, action) } -> std::same_as<int>;
      { position.transformed(symmetry) } -> std::same_as<G>;

      // Network inputs, from the mover's side. Plane 0 is the mover's stones, plane 1 the other's.
      { position.planes() } -> std::same_as<std::array<Cells, G::kPlanes>>;
      { G::cell_name(cell) } -> std::same_as<std::string>;
      { G::patterns() } -> std::same_as<std::vector<std::string>>;

      // From player 0's stones, player 1's, and the mover. A position is no more than those.
      { G::arranged(Cells{}, Cells{}, player) } -> std::same_as<G>;
    };

template <StoneGame G>
inline constexpr int kCells = G::kRows * G::kColumns;

// +1 for player 0's, -1 for player 1's, and 0 for none.
template <StoneGame G>
int stone_on(const G& position, int cell) {
  return static_cast<int>((position.stones(0) >> cell & 1) - (position.stones(1) >> cell & 1));
}

// Positions with one key have one future. A board of stones is small enough to be its own key.
template <Game G>
auto key_of(const G& position) {
  if constexpr (StoneGame<G>) {
    return std::array<uint64_t, 3>{position.stones(0), position.stones(1),
                                   static_cast<uint64_t>(position.mover())};
  } else {
    return position.key();
  }
}

template <Game G>
uint64_t hash_of(const G& position) {
  if constexpr (StoneGame<G>) {
    const auto words = key_of(position);
    return Random(Random(words[0]).bits() ^ Random(~words[1]).bits() * 3 ^ words[2]).bits();
  } else {
    return position.key();
  }
}

}  // namespace sparring
