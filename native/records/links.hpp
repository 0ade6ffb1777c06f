// Links that hold a whole game: HexWorld's, and those of the Connect Four solver sites.
#pragma once

#include "records/board.hpp"
#include "records/tags.hpp"

namespace sparring::records::links {

// After its #: the size, options for display, and the moves before and after its cursor.
inline Record hexworld(const Board& board, Text link) {
  if (board.name != "hex") return refused(other_game("hex", board.name));
  const std::string across(take_while(link, is_digit));
  const std::string down = at(link, 0) == 'x' && is_digit(at(link, 1))
                               ? std::string((take(link, 1), take_while(link, is_digit)))
                               : across;
  if (as_number(across) != board.rows || as_number(down) != board.rows)
    return refused(variant(across + "x" + down));
  take_while(link, is_word);
  std::string written;
  for (int part = 0; part < 2 && take(link, ","); ++part)
    written += take_while(link, [](char c) { return is_word(c) || c == ':'; });
  if (has(written, ":s")) return refused(variant("the swap rule"));
  Record record;
  for (Text rest = written; !rest.empty();) {
    if (is_among(rest.substr(0, rest.size() - rest.ends_with(':')), {":rb", ":rw", ":fb", ":fw"})) {
      record.margin = rest[2] == 'w' ? 1 : -1;
      record.ending = rest[1] == 'r' ? kResignation : kTime;
      break;
    }
    std::string& move = record.moves.emplace_back(take_letter(rest));
    move += move == ":" ? take_letter(rest) : is_lower(move[0]) ? take_while(rest, is_digit) : "";
  }
  return record;
}

inline Record solver(const Board& board, Text link) {
  if (board.name != "connect4") return refused(other_game("connect4", board.name));
  Record record;
  while (is_word(at(link, 0)) || link.starts_with(',')) {
    if (!take(link, ",")) record.moves.emplace_back(take_letter(link));
  }
  return record;
}

inline std::vector<Record> games_in(const Board& board, Text line) {
  std::vector<Record> found;
  if ((!has(line, '#') && !has(line, '=')) || trimmed(line).starts_with('#') ||
      without_tags(line) != line)
    return found;
  const std::string text = replaced(replaced(lower(line), "%2c", ","), "%3a", ":");
  // Many other sites have a pos= in their addresses.
  const bool may_be_solver = has(board.name + text, "connect4");
  for (Text rest = text; !rest.empty();) {
    if (take(rest, "hexworld.org/board")) {
      if ((take(rest, "/"), take(rest, "#")) && is_digit(at(rest, 0)))
        found.push_back(hexworld(board, rest));
    } else if (may_be_solver && (take(rest, "?pos=") || take(rest, "&pos="))) {
      found.push_back(solver(board, rest));
    } else {
      take(rest, 1);
    }
  }
  return found;
}

}  // namespace sparring::records::links
