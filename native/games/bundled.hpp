// A built-in game that is not one of placing stones. The tree search, the replay and the evaluator
// take it as a plugin, and its own bots, classic learners and notation work on it directly.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "games/turns.hpp"

namespace sparring {

// G{} is the usual start. It also has the members of a header game, which docs/own-game.md lists.
template <class G>
concept BundledGame =
    Game<G> && std::regular<G> && requires(const G position, std::span<const int> layout) {
      // The player whose turn it is, even while the dice have yet to be rolled.
      { position.side() } -> std::same_as<int>;
      { position.mid_turn() } -> std::same_as<bool>;
      // The whole position as numbers, for Python and the page.
      { position.layout() } -> std::same_as<std::vector<int>>;
      { G::arranged(layout) } -> std::same_as<G>;
    };

// Each such game specialises this, for the classic learners, with:
//   kCount, kMostActive     how many features there are, and at most in one position;
//   stage(position, stages) from 0;
//   each(position, add)     which calls add(feature, amount), as position.side() sees it.
template <class G>
struct Features;

// And this, with:
//   roll(outcome)           if it has dice;
//   write(before, turn)     the turn, or a beginning of one, as people write it;
//   Written, read(text)     what a text says, if it is a turn at all;
//   fit(before, turn, written)  0 if the text cannot mean this turn, and else higher the better.
template <class G>
struct Notation;

// And may specialise this, with score(position): for player 0 under perfect play, if it is known.
// A loss is below 0 and a win above, and of two wins the one that makes more progress is higher.
template <class G>
class Tables;

inline constexpr int kTableWin = 1000;  // the highest such score

template <class G>
concept HasTables = requires { sizeof(Tables<G>); };

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

template <BundledGame G>
std::string turn_name(const G& before, const Turn<G>& turn) {
  if constexpr (HasChance<G>) {
    if (is_chance(before)) return Notation<G>::roll(turn.actions[0]);
  }
  return Notation<G>::write(before, turn);
}

// The turns that a text stands for: none if it is illegal, and several if it is ambiguous. It is
// taken for the beginning of a turn only if it is no whole one.
template <BundledGame G>
std::vector<Turn<G>> turns_named(const G& position, std::string_view text) {
  std::vector<Turn<G>> found;
  if (is_chance(position)) {
    list_turns(position, found);
    const std::string reversed(text.rbegin(), text.rend());
    std::erase_if(found, [&](const Turn<G>& roll) {
      const std::string name = turn_name(position, roll);
      return name != text && name != reversed;
    });
  } else if (const auto written = Notation<G>::read(text)) {
    std::pair<bool, int> best;
    each_continuation(Turn<G>{position}, [&](const Turn<G>& turn) {
      const std::pair fit(!turn.after.mid_turn(), Notation<G>::fit(position, turn, *written));
      if (fit.second == 0 || fit < best) return;
      if (std::exchange(best, fit) < fit) found.clear();
      if (!std::ranges::count(found, turn.after, &Turn<G>::after)) found.push_back(turn);
    });
  }
  return found;
}

}  // namespace sparring
