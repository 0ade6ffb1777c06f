// What a built-in game may have beyond its rules. docs/architecture.md says how to add one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/turns.hpp"

namespace sparring {

// The classic learners need this, unless they can read patterns of stones. It has:
//   kCount, kMostActive     how many features there are, and at most in one position;
//   stage(position, stages) from 0;
//   each(position, add)     which calls add(feature, amount), as the side to move sees it.
template <class G>
struct Features;

template <class G>
concept HasFeatures = requires { sizeof(Features<G>); };

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

// How people write a turn. A game specialises this if that is more than its actions' names.
template <class G>
struct Notation {
  using Written = std::string;  // what a text says

  // Also of the beginning of a turn.
  static std::string write(G position, const Turn<G>& turn) {
    std::string text;
    for (const int action : turn.actions) {
      text += (text.empty() ? "" : " ") + position.action_name(action);
      position = position.after(action);
    }
    return text;
  }
  // Nothing if it is no turn at all.
  static std::optional<Written> read(std::string_view text) { return in_lower_case(text); }
  // 0 if the text cannot mean this turn, and otherwise higher the better it fits.
  static int fit(const G& before, const Turn<G>& turn, const Written& written) {
    return in_lower_case(write(before, turn)) == written;
  }
};

// Endgame tables have score(position): for player 0 under perfect play, if it is known. A loss is
// below 0 and a win above, and of two wins the one that makes more progress is higher.
template <class G>
class Tables;

inline constexpr int kTableWin = 1000;  // the highest such score

template <class G>
concept HasTables = requires { sizeof(Tables<G>); };

template <Game G>
std::optional<int> known_score(const Tables<G>* tables, const G& position) {
  if constexpr (HasTables<G>) return tables ? tables->score(position) : std::nullopt;
  return std::nullopt;
}

// A lead fades by this factor as a draw by lack of progress comes near, so the side that has it
// makes progress.
template <Game G>
float urgency(const G& position) {
  if constexpr (requires { G::kQuietPlies; }) {
    return 1 - position.reversible_plies() / (2.0f * G::kQuietPlies);
  }
  return 1;
}

// The sparse network needs this, on a board of up to 64 cells:
//   bit_planes()      the first planes of the observation, as bits: kPieces with the mover's pieces
//                     and then the other side's, and kMarks that say more of a cell;
//   cells_of(action)  where it takes a piece from, and to.
template <class G>
concept HasMovingPieces = requires(const G position) {
  position.bit_planes();
  G::cells_of(0);
};

template <Game G>
std::string turn_name(const G& before, const Turn<G>& turn) {
  return is_chance(before) ? before.action_name(turn.actions[0]) : Notation<G>::write(before, turn);
}

// The turns that a text stands for: none if it is illegal, and several if it is ambiguous. It is
// taken for the beginning of a turn only if it is no whole one.
template <Game G>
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
      const std::pair fit(!is_mid_turn(turn.after), Notation<G>::fit(position, turn, *written));
      if (fit.second == 0 || fit < best) return;
      if (std::exchange(best, fit) < fit) found.clear();
      if (!std::ranges::count(found, turn.after, &Turn<G>::after)) found.push_back(turn);
    });
  }
  return found;
}

}  // namespace sparring
