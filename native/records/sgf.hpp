// The Smart Game Format. Only a game's main line is read.
#pragma once

#include <map>
#include <span>

#include "records/record.hpp"

namespace sparring::records::sgf {

struct Node {
  bool has(const std::string& key) const { return values.contains(key); }
  const Words& all(const std::string& key) const {
    static const Words kNothing;
    return has(key) ? values.at(key) : kNothing;
  }
  // On one line.
  std::string operator[](const std::string& key) const {
    return has(key) ? std::string(trimmed(replaced(all(key)[0], "\n", " "))) : "";
  }
  size_t moves() const { return all("B").size() + all("W").size(); }
  bool sets_up() const { return has("AB") || has("AW") || has("AE"); }
  bool is_book() const { return (*this)["C"] == "book"; }

  std::map<std::string, Words> values;
};
using Nodes = std::vector<Node>;

inline constexpr Text kUnreadable =
    "it is not valid SGF: a size, a point or a value cannot be read";

// Old files spell keys out, as in SiZe and Black, and only their capitals count.
inline std::string take_key(Text& text) {
  std::string key(take_while(text, is_latin));
  std::erase_if(key, is_lower);
  return key;
}

// After its opening bracket. Nothing if it is never closed.
inline std::optional<std::string> take_value(Text& text) {
  for (std::string value;;) {
    value += take(text, text.find_first_of("\\]"));
    if (text.empty()) return {};
    if (take(text, "]")) return value;
    if (take(text, "\\") && !take(text, "\n")) value += take(text, 1);
  }
}

// Moves on to the next game's bracket. Some files have no ; before their first node.
inline bool find_game(Text& text) {
  for (; take(text, text.find('(')), !text.empty(); take(text, 1)) {
    Text rest = text.substr(1);
    take_while(rest, is_space);
    if (rest.starts_with(';') || (!take_key(rest).empty() && rest.starts_with('['))) return true;
  }
  return false;
}

// Whether a game begins here, and not a variation.
inline bool is_root(Text text) {
  return take(text, "(;") && is_among(text.substr(0, 3), {"FF[", "GM[", "CA[", "SZ["});
}

// The main line is all that comes before the first closing bracket. Gives the problem, if there is
// one.
inline Text take_game(Text& text, Nodes& nodes) {
  std::string key;
  for (int depth = 0, is_main = true; !text.empty() && !(depth && is_root(text));) {
    if (take(text, "\\r") || take(text, "\\n")) continue;  // as Fox's server ends its lines
    if (is_latin(text[0])) {
      key = take_key(text);
    } else if (const char sign = take(text, 1)[0]; sign == '[') {
      auto value = take_value(text);
      if (!value || !is_main) continue;
      if (nodes.empty()) nodes.emplace_back();
      nodes[is_among(key, {"PB", "PW", "KM", "HA", "RE", "RU"}) ? 0 : nodes.size() - 1]
          .values[key]
          .push_back(std::move(*value));
    } else if (sign == ';') {
      if (is_main) nodes.emplace_back();
    } else if (sign == '(') {
      ++depth;
    } else if (sign == ')') {
      is_main = false;
      if (--depth == 0) return "";
    } else if (is_main && !is_space(sign)) {
      while (!text.empty() && !is_root(text)) take(text, 1);
      return "it is not valid SGF: there is text outside its brackets, perhaps after a ] in a "
             "comment";
    }
  }
  return "it is not valid SGF; it may have been cut short";
}

// The first node of the first game, if the text is SGF. GGF looks much the same, but names its
// game.
inline std::optional<Node> root_of(Text text) {
  Nodes nodes;
  if (!find_game(text) || (take_game(text, nodes), nodes.empty())) return {};
  const Node& root = nodes[0];
  if (root.has("BO") || is_latin(at(root["GM"], 0))) return {};
  const auto numbered = [&](const char* key) { return is_digit(at(root[key], 0)); };
  const bool has_moves =
      std::any_of(nodes.begin() + 1, nodes.end(), [](const Node& node) { return node.moves(); });
  return numbered("FF") || numbered("GM") || numbered("SZ") || has_moves ? std::optional(root)
                                                                         : std::nullopt;
}

// as_record(nodes) reads each game that is whole.
template <class AsRecord>
void read(Text text, const Sink& sink, AsRecord as_record) {
  for (bool is_wanted = true; is_wanted && find_game(text);) {
    Nodes nodes;
    if (const Text problem = take_game(text, nodes); !problem.empty()) {
      is_wanted = sink(refused(std::string(problem)));
    } else if (std::ranges::any_of(nodes, [](const Node& node) { return node.moves() > 1; })) {
      is_wanted = sink(refused("it is not valid SGF: two moves have no ; between them"));
    } else {
      is_wanted = sink(as_record(nodes));
    }
  }
}

inline Text game_named(Text number) {
  static const std::map<Text, Text> kGames = {
      {"1", "go"}, {"2", "othello"}, {"3", "chess"}, {"6", "backgammon"}, {"11", "hex"}};
  return kGames.contains(number) ? kGames.at(number) : "another kind";
}

// What RE says, as in B+3.5 or W+Resign.
struct Result {
  explicit Result(const Node& root) {
    const std::string text = upper(root["RE"]);
    Text rest = text;
    if (is_among(text, {"0", "DRAW", "JIGO"})) sign = 0;
    if (!take(rest, "B+") && !take(rest, "W+")) return;
    sign = text[0] == 'B' ? 1 : -1;
    points = as_decimal(take_while(rest, [](char c) { return is_digit(c) || has(".,", c); }));
    if (points > 100'000) points.reset();
    ending = rest.starts_with('R') ? kResignation : rest.starts_with('T') ? kTime : "";
  }

  std::optional<int> sign;  // Black's
  std::optional<double> points;
  Text ending;
};

// The columns and rows of a point such as cd, or of a rectangle such as cd:ef. Nothing if it is
// neither.
inline std::optional<std::vector<std::array<int, 2>>> points_in(Text value, int size) {
  const std::string whole =
      value.size() == 2 ? std::string(value) + ":" + std::string(value) : std::string(value);
  const auto is_inside = [&](int i) { return whole[i] >= 'a' && whole[i] < 'a' + size; };
  if (whole.size() != 5 || whole[2] != ':' ||
      !std::ranges::all_of(std::array{0, 1, 3, 4}, is_inside))
    return {};
  std::vector<std::array<int, 2>> points;
  for (char column = whole[0]; column <= whole[3]; ++column) {
    for (char row = whole[1]; row <= whole[4]; ++row) points.push_back({column - 'a', row - 'a'});
  }
  return points;
}

// Puts a node's stones on a square board, with 1 for Black. False if a point cannot be read.
template <class Spell>
bool set_up(const Node& node, int size, Layout& cells, Spell spell) {
  for (const auto& [key, stone] : {std::pair{"AE", 0}, {"AB", 1}, {"AW", -1}}) {
    for (const std::string& value : node.all(key)) {
      const auto points = points_in(spell(trimmed(value)), size);
      if (!points && !trimmed(value).empty()) return false;
      for (const auto& [column, row] : points.value_or(std::vector<std::array<int, 2>>()))
        cells[row * size + column] = stone;
    }
  }
  return true;
}

inline std::string property(Text key, Text value) {
  return std::string(key) + "[" + replaced(replaced(value, "\\", "\\\\"), "]", "\\]") + "]";
}

// AB, AW and PL for a board's cells. name(cell) gives a point.
template <class Name>
std::string written_set_up(std::span<const int> cells, int mover, Name name) {
  std::string text;
  for (const auto& [key, stone] : {std::pair{"AB", 1}, {"AW", -1}}) {
    for (size_t cell = 0, count = 0; cell < cells.size(); ++cell) {
      if (cells[cell] == stone) text += property(count++ ? "" : key, name(int(cell)));
    }
  }
  return text + property("PL", mover ? "W" : "B");
}

// `lead` follows the winner's letter in a game that was played out.
inline std::string written_result(const Played& played, Text lead) {
  if (!played.margin) return "";
  const Text how = played.ending == kTime      ? "Time"
                   : played.ending == kForfeit ? "Forfeit"
                   : played.ending.empty()     ? lead
                                               : "Resign";
  return property("RE",
                  *played.margin ? (*played.margin > 0 ? "B+" : "W+") + std::string(how) : "0");
}

inline std::string written_move(int mover, Text point, bool is_book) {
  return ";" + property(mover ? "W" : "B", point) + (is_book ? "C[book]" : "");
}

}  // namespace sparring::records::sgf
