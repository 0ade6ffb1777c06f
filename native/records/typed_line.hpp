// Picks out the moves and the result on one line that a person wrote, where moves are squares.
#pragma once

#include "records/board.hpp"
#include "records/tags.hpp"

namespace sparring::records::typed {

inline constexpr size_t kMovesInATurn = 2, kFewestMovesAmongWords = 4;

struct TypedLine {
  Words moves;                // with whatever stands among them by mistake
  std::optional<int> number;  // as in `12.`
  bool is_turn = false;       // a move or two, written apart
  bool is_title = false;
  bool opens_variation = false;  // that is never closed
  std::optional<int> margin;
};

inline bool starts_with_square(Text text) { return is_latin(at(text, 0)) && is_digit(at(text, 1)); }

// As in `(12... c4`.
inline bool starts_numbered_variation(Text text) {
  if (!take(text, "(") || (take_while(text, is_space), !take_number(text, 3))) return false;
  if (take_while(text, [](char c) { return c == '.'; }).empty()) return false;
  return take_while(text, is_space), starts_with_square(text);
}

// Hex's swap is taken up too, to be reported.
inline Text take_move(Text& text) {
  if (starts_with_square(text)) return take(text, 2 + is_digit(at(text, 2)));
  for (const Text word : {"pass", "pa", "ps", "swap"}) {
    if (take(text, word)) return word;
  }
  return {};
}

// The moves that are written together in a word, after a number or with a slip. None if it is a
// word.
inline Words moves_in(Text word) {
  Words pieces;
  size_t numbers = 0, slips = 0, squares = 0;
  while (!word.empty()) {
    const Text move = take_move(word);
    const bool is_number = move.empty() && is_digit(word[0]) && numbers == pieces.size();
    pieces.emplace_back(move.empty() ? take_letter(word) : move);
    numbers += is_number, slips += move.empty() && !is_number, squares += starts_with_square(move);
  }
  if (!slips) return {pieces.begin() + numbers, pieces.end()};
  return squares > 1 && 2 * squares > pieces.size() ? pieces : Words();
}

// R2 or T5 alone is a title.
inline bool is_near_the_board(Text word) {
  while (starts_with_square(word) && word[0] <= 'm') take_move(word);
  return word.empty() || word == "swap";
}

// Words before the first move and after the last are labels, and any between them are mistakes.
// Returns how many are labels.
inline size_t find_moves(const Board& board, const std::vector<Text>& words, const Layout& start,
                         bool is_numbered, Words& moves) {
  std::vector<Words> runs;
  size_t first = kNone, end = 0, squares = 0, found = 0;
  for (const Text word : words) {
    const Words& run = runs.emplace_back(moves_in(word));
    if (std::ranges::none_of(run, [&](Text move) { return board.action_named(move).has_value(); }))
      continue;
    end = runs.size(), first = std::min(first, end - 1), squares += run.size(), ++found;
  }
  if (!found && !std::ranges::all_of(words, is_near_the_board)) return words.size();
  // Squares off the board: where any move opens, the rest would pass for a game.
  const auto any_opens = [&] { return board.start().legal().size() == board.names.size(); };
  if (!found ||
      (first && std::none_of(&runs[0], &runs[first], std::mem_fn(&Words::empty)) && any_opens()))
    first = 0;
  while (end < words.size() && !runs[end].empty()) ++end;
  if (end + 1 == words.size() && count_letters(words[end]) <= 2 &&
      (is_numbered || !std::ranges::all_of(words[end], is_letter) ||
       board.action_named(std::string{words[end][0], '1'})))
    ++end;  // more likely a slip than a word
  for (size_t i = first; i < end; ++i) {
    if (runs[i].empty()) moves.emplace_back(words[i]);
    moves.insert(moves.end(), runs[i].begin(), runs[i].end());
  }
  const size_t labels = words.size() - (end - first);
  const bool is_game = (first == 0 && (is_numbered || !labels)) ||
                       squares >= std::max(kFewestMovesAmongWords, words.size() - found) ||
                       (squares > 1 && is_legal(board, Names(moves).first(2), start));
  if (!is_game) moves.clear();
  return is_game ? labels : words.size();
}

// Two counts of stones such as 34-30, and not a date, a time or chess's 1-0.
inline std::optional<int> margin_in(Text text, int cells) {
  const auto joins = [](char c) { return is_word(c) || has("/:-", c); };
  for (size_t i = 0; i < text.size(); ++i) {
    Text rest = text.substr(i);
    if (joins(at(text, i - 1)) || at(text, i - 1) == '.') continue;
    const auto black = take_number(rest, 2);
    if (!black || (take(rest, " "), !take(rest, "-"))) continue;
    const auto white = (take(rest, " "), take_number(rest, 2));
    if (!white || joins(at(rest, 0))) continue;
    return *black + *white > 2 && *black + *white <= cells ? std::optional(*black - *white)
                                                           : std::nullopt;
  }
  return {};
}

// `Game # 3` has none.
inline std::string without_comments(Text line, bool is_pgn) {
  line = trimmed(line);
  if (has("#%;", at(line, 0)) || line.starts_with("//")) return "";
  std::string kept;
  std::vector<size_t> brackets;  // that are open
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '#' && is_space(at(line, i - 1)) && is_space(at(line, i + 1)) &&
        !is_digit(at(trimmed(line.substr(i + 1)), 0)))
      break;
    if (line[i] == '(') brackets.push_back(kept.size());
    kept += line[i];
    if (line[i] != ')' || brackets.empty()) continue;
    kept.replace(brackets.back(), kNone, " ");
    brackets.pop_back();
  }
  return is_pgn ? kept.substr(0, kept.find(';')) : kept;
}

// `tags` stood on it. It continues a game from `start`.
inline TypedLine read_line(const Board& board, Text given, const Tags& tags, bool is_pgn,
                           const Layout& start) {
  const std::string bare =
      lower(without_comments(plain(given), is_pgn || tags.size() > tags.count("fen")));
  TypedLine line;
  Text text = trimmed(bare), rest = text;
  const auto number = take_number(rest, 3);
  take_while(rest, is_space);
  const bool is_reply = number && take(rest, "...");
  const bool is_numbered = is_reply || (number && has(".):", at(rest, 0)));
  if (is_numbered && !is_reply) line.number = number;
  if (!is_numbered) rest = text;
  if (is_numbered || (count_letters(take_while(rest, is_word)) <= 3 && rest.starts_with(':')))
    text = rest;
  std::vector<Text> words = runs_of(text, is_alnum);
  std::erase_if(words, is_number);
  const size_t labels =
      find_moves(board, words, start, is_numbered || tags.contains("fen"), line.moves);
  line.is_turn = words.size() - labels == line.moves.size() && line.moves.size() <= kMovesInATurn;
  line.is_title = labels && line.moves.empty();
  for (size_t i = 0; i < text.size(); ++i)
    line.opens_variation |= starts_numbered_variation(text.substr(i));
  line.margin = margin_in(tags.contains("result") ? plain(tags.at("result"))
                          : line.is_title         ? ""
                                                  : bare,
                          board.cells);
  return line;
}

}  // namespace sparring::records::typed
