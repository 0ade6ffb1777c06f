// GGF, the format of the GGS server and of NBoard: (;GM[Othello]BO[...]B[f5]W[d6];)
#pragma once

#include "records/typed.hpp"

namespace sparring::records::ggf {

using Properties = std::vector<std::pair<std::string, std::string>>;

// GGF has no property of its own for moves that the players were given, so the place tells of them.
inline constexpr Text kPlace = "Sparring", kBook = ", book ";

inline size_t find_game(Text text) {
  for (size_t i = 0; (i = text.find("(;", i)) != kNone; ++i) {
    Text rest = text.substr(i + 2);
    take_while(rest, is_space);
    if (const size_t size = take_while(rest, is_latin).size();
        size && size <= 3 && rest.starts_with('['))
      return i;
  }
  return kNone;
}

// A value has no brackets. It stops at the game's end, and says whether it found that.
inline bool take_properties(Text& text, Properties& found) {
  while (!text.empty()) {
    const Text key = take_while(text, is_latin);
    const size_t end = text.starts_with('[') ? text.find_first_of("[]", 1) : kNone;
    if (key.empty() || at(text, end) != ']') {
      take(text, size_t{key.empty()});
      continue;
    }
    found.emplace_back(upper(key), trimmed(take(text, end + 1).substr(1, end - 1)));
    Text rest = text;
    if (take_while(rest, is_space),
        take(rest, ";") && (take_while(rest, is_space), take(rest, ")")))
      return text = rest, true;
  }
  return false;
}

inline std::string mismatch(const Board& board, const Tags& values) {
  const std::string name = lower(value_of(values, "GM")), kind = lower(value_of(values, "TY"));
  if (!is_among(name, {"", "othello", "reversi"})) return other_game(name, board.name);
  std::string size;  // a number after r is that of the random discs
  for (const Text number : runs_of(kind, is_digit)) {
    if (size.empty() && at(kind, number.data() - kind.data() - 1) != 'r')
      size = number.substr(0, 3);
  }
  if (const std::string start = value_of(values, "BO"); size.empty())
    size = start.substr(0, std::min<size_t>(3, start.find_first_not_of("0123456789")));
  Words names;
  if (!size.empty() && as_number(size) != board.rows)
    names.push_back(size == "88" ? "the octagonal board" : size + "x" + size);
  if (has(kind, 'a')) names.push_back("anti-Othello");
  if (has(kind, 'k')) names.push_back("komi");
  return names.empty() ? "" : variant(joined(names, ", "));
}

inline Record as_record(const Board& board, const Properties& properties) {
  Tags values;
  Record record;
  for (const auto& [key, value] : properties) {
    values[key] = value;
    if (key == "B" || key == "W")
      record.moves.emplace_back(trimmed(Text(value).substr(0, value.find('/'))));
  }
  record.names = {values["PB"], values["PW"]};
  record.problem = mismatch(board, values);
  if (values.contains("BO")) {
    Text squares = values["BO"];
    take_while(squares, is_digit);
    Position start = board.diagram(squares);
    if (!start.problem.empty())
      start.problem = "its board, BO[...], is not " + std::to_string(board.cells) +
                      " squares and a side to move";
    record.start_from(start);
  }
  Text result = values["RE"], place = values["PC"];
  // Some programs mark an unfinished game by a lead that cannot be.
  if (const auto lead = as_decimal(take_until(result, ':'));
      lead && std::abs(*lead) <= board.cells && *lead == int(*lead)) {
    record.margin = int(*lead);
    record.ending = lower(result) == "r" ? kResignation : lower(result) == "t" ? kTime : "";
  }
  if (take(place, kPlace) && take(place, kBook)) record.book_moves = as_number(place).value_or(0);
  return record;
}

// Whatever stands outside GGF's brackets is read as typed text. False once no more games are
// wanted.
inline bool read(const Board& board, Text text, const Sink& sink) {
  if (!typed::Reader(board, sink).read(take(text, find_game(text)))) return false;
  while (take(text, "(;")) {
    Text part = take(text, find_game(text));
    Properties properties;
    const bool is_whole = take_properties(part, properties);
    if (!sink(is_whole ? as_record(board, properties) : refused("it is cut short, with no `;)`")))
      return false;
    if (!typed::Reader(board, sink).read(part)) return false;
  }
  return true;
}

inline std::string property(Text key, Text value) {
  return std::string(key) + "[" + replaced(replaced(value, "[", "{"), "]", "}") + "]";
}

inline std::string written_clock(double base, double increment) {
  const int milliseconds = static_cast<int>(1000 * base);
  const double seconds = milliseconds % 60'000 / 1000.0;
  return std::to_string(milliseconds / 60'000) + (seconds < 10 ? ":0" : ":") + decimal(seconds, 3) +
         "/" + decimal(increment, 3);
}

}  // namespace sparring::records::ggf
