// What the games of placing stones on a small board share: their moves' names, and their diagrams.
#pragma once

#include "records/line.hpp"

namespace sparring::records {

// 1 for player 0's stone, -1 for player 1's and 0 for none.
inline std::optional<int> stone_of(char letter) {
  if (has("xX*bB", letter)) return 1;
  if (has("oOwW", letter)) return -1;
  return has("-.", letter) ? std::optional(0) : std::nullopt;
}

class Board : public Format {
 public:
  template <class G>
  Board(const any::Game& game, std::type_identity<G>)
      : Format(game, G::kName),
        rows(G::kRows),
        cells(G::kRows * G::kColumns),
        has_pass(G::kPass >= 0),
        is_counted(G::kCounted) {
    for (int action = 0; action < G::kActions; ++action) names.push_back(G::action_name(action));
  }

  // A move's name, longest first, or else whatever stands before the next separator.
  Words split(Text given) const override {
    const std::string lowered = lower(given);
    Words moves;
    for (Text word : words_in(lowered, ",;\"-")) {
      while (!word.empty()) {
        size_t size = std::min(word.size(), kPass.size());
        while (size && !action_named(word.substr(0, size)) && !is_pass(word.substr(0, size)))
          --size;
        moves.emplace_back(take(word, size ? size : kNone));
      }
    }
    return moves;
  }

  std::optional<int> action_named(Text written) const override {
    const std::string name = lower(written);
    const auto found = std::ranges::find(names, is_pass(name) ? kPass : Text(name));
    return found == names.end() ? std::nullopt : std::optional<int>(found - names.begin());
  }
  std::optional<std::string> spelled(Text written) const override {
    const auto action = action_named(written);
    return action ? std::optional(names[*action]) : std::nullopt;
  }
  bool may_hide_pass(Text) const override { return has_pass; }
  Text separator() const override { return " "; }

  // As OBF and GGF write one: the squares from a1 on, and then the side to move.
  std::optional<Position> position(Text text) const override {
    const std::string letters = without_spaces(text.substr(0, text.find(';')));
    const auto is_stone = [](char c) { return stone_of(c).has_value(); };
    if (std::ssize(text) <= cells || !std::ranges::all_of(letters.substr(0, 8), is_stone))
      return {};
    return diagram(letters);
  }

  Position diagram(Text given) const {
    const std::string letters = without_spaces(given);
    Layout layout;
    for (Text rest = letters; !rest.empty();) {
      const Text letter = take_letter(rest);
      if (const auto stone = stone_of(letter[0])) {
        layout.push_back(*stone);
        continue;
      }
      return {{},
              quoted(lower(letter)) + " is not a square of " + name +
                  "; write a board as X, O and - and then the side to move. `analyze` takes moves, "
                  "and --game chooses another game"};
    }
    if (std::ssize(layout) != cells + 1 || !layout.back()) {
      return {{},
              "expected " + std::to_string(cells) + " squares and then X or O to move for " + name +
                  ", but found " + std::to_string(layout.size()) + " letters ending in " +
                  upper(letters.substr(letters.size() - !letters.empty()))};
    }
    layout.back() = layout.back() < 0;
    return {layout};
  }

  std::optional<std::string> notation(const Layout& layout) const override {
    std::string text;
    for (int cell = 0; cell < cells; ++cell) text += "O-X"[layout[cell] + 1];
    return text + "XO"[layout[cells]];
  }

  const int rows, cells;
  const bool has_pass, is_counted;
  Words names;  // of the actions

 private:
  static bool is_pass(Text name) { return is_among(name, {kPass, "pa", "ps"}); }
};

}  // namespace sparring::records
