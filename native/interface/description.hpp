// What a game's type says of itself, as the attributes of sparring/games/game.py.
#pragma once

#include "bots/rave.hpp"
#include "games/positions.hpp"
#include "interface/game.hpp"
#include "models/classic/value_search.hpp"
#include "plugin/json.hpp"

namespace sparring::any {

template <class G>
concept HasSymmetries = requires { G::kSymmetries; };

// Each of `count` things, by its number.
template <class Name>
auto listed(int count, Name name) {
  std::vector<decltype(name(0))> all;
  for (int i = 0; i < count; ++i) all.push_back(name(i));
  return all;
}

template <class G>
std::vector<std::string_view> style_names(const G& start) {
  std::vector<std::string_view> names = {"random"};
  if constexpr (HasHeuristics<G>) {
    for (const Style<G>& style : Heuristics<G>::kStyles) names.push_back(style.name);
  } else if (!hides(start)) {
    names.push_back("greedy");
  }
  return names;
}

template <class G>
void describe_board(const G& start, const Game& game, plugin::JsonObject& all) {
  const int cells = game.grid[1] * game.grid[2];
  if constexpr (HasSymmetries<G>) {
    all.add("cell_images", listed(G::kSymmetries, [&](int symmetry) {
              return listed(cells, [&](int cell) { return start.map_cell(symmetry, cell); });
            }));
    all.add("action_images", listed(G::kSymmetries, [&](int symmetry) {
              return listed(game.actions, [&](int i) { return start.map_action(symmetry, i); });
            }));
  }
  if constexpr (requires { G::patterns(); }) all.add("patterns", G::patterns());
  if constexpr (requires { G::kPieces; }) all.add("pieces", G::kPieces);
  if constexpr (HasMovingPieces<G>) {
    all.add("marks", G::kMarks);
    all.add("action_cells", listed(G::kActions, G::cells_of));
  }
  if constexpr (StoneGame<G>) {
    all.add("cell_names", listed(cells, G::cell_name));
    all.add("cell_actions", listed(cells, G::action_at));
    all.add("action_names", listed(G::kActions, G::action_name));
    all.add("pass_action", G::kPass);
    all.add("counted", G::kCounted);
  }
  all.add("has_ownership", StoneGame<G> || requires(float* out) { start.ownership(out); });
}

template <class G>
std::string describe(const G& start, const Game& game) {
  using B = Bare<G>;
  plugin::JsonObject all;
  std::vector<std::string_view> bots = {"club", "minimax"};
  if constexpr (StoneGame<G> && HasHeuristics<G>) bots.push_back("expectimax");
  bots.insert(bots.end(), {"alphabeta", "uct"});
  if constexpr (HasPlayouts<B>) bots.push_back("rave");
  if (!is_duel(start)) bots = {"uct"};
  if (hides(start)) bots = {"pimc", "ismcts"};
  all.add("bots", bots);
  all.add("styles", style_names<B>(start));
  if constexpr (requires { G::kName; }) {  // a plugin describes the rest itself
    all.add("name", G::kName);
    all.add("sides", G::kSides);
    all.add("shape", shape_of(start));
    all.add("has_chance", HasChance<G>);
    all.add("position_bytes", sizeof(G));
    all.add("deepest", ValueSearch<B>::kDeepest);
    if constexpr (requires { G::kMaxReturn; }) all.add("max_return", G::kMaxReturn);
    if constexpr (requires { start.max_return(); }) all.add("max_return", start.max_return());
    if constexpr (requires { Features<B>::kCount; })
      all.add("feature_count", int{Features<B>::kCount});
    if constexpr (requires { Features<B>::textbook(); })
      all.add("textbook_weights", Features<B>::textbook());
    if constexpr (HasTables<B>) all.add("most_table_pieces", sparring::Tables<B>::kMostPieces);
    if constexpr (HasSolver<G>) {
      all.add("solver", std::array{Solver<G>::kMaxEmpties, Solver<G>::kQuickEmpties});
    }
    describe_board(start, game, all);
  }
  return all.text();
}

}  // namespace sparring::any
