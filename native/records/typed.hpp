// Games as people type them, and Othello's PGN, which is the same under lines of tags. A line of
// moves is a game, unless it carries on the one above.
#pragma once

#include "records/typed_line.hpp"

namespace sparring::records::typed {

// Gives the lines without the comments and variations that may run over several. A board that is
// drawn in the text becomes the tag `fen`.
class Lines {
 public:
  Lines(const Board& board, Text text) : board_(board), text_(text) {}

  bool next(std::string& line, Tags& tags) {
    line.clear(), tags.clear();
    if (text_.empty()) return false;
    take_while(text_, is_blank);
    if (has("#%", at(text_, 0))) line = take(text_, text_.find('\n'));
    while (!text_.empty()) {
      if (take(text_, "\n")) {
        if (!breaks_a_move(line)) break;
      } else if (auto tag = take_tag(text_)) {
        tags[tag->first] = tag->second;
        line += ' ';
      } else if (take_comment() || take_variation() || (begins_word(line) && take_board(tags))) {
        line += ' ';
      } else {
        line += take(text_, 1);
      }
    }
    return true;
  }

 private:
  static constexpr size_t kLongestVariation = 2000, kShortestBoard = 25;

  static bool is_stone(char c) { return stone_of(c).has_value(); }
  static bool begins_word(Text line) {
    return line.empty() || !(is_word(line.back()) || is_stone(line.back()));
  }

  // A transcript that was wrapped between a letter and its digit.
  bool breaks_a_move(Text line) const {
    return is_digit(at(line, line.size() - 2)) && is_latin(line.back()) && is_digit(at(text_, 0)) &&
           (text_.size() == 1 || text_[1] == '\n' || starts_with_square(text_.substr(1)));
  }

  bool take_comment() {
    const size_t end = text_[0] == '{' ? text_.find_first_of("{}", 1) : kNone;
    return at(text_, end) == '}' && (take(text_, end + 1), true);
  }

  // Brackets that hold anything else need not be closed.
  bool take_variation() {
    if (text_[0] != '(' || text_.size() > unclosed_until_) return false;
    const bool is_numbered = starts_numbered_variation(text_);
    size_t size = 0;
    for (int depth = 0; size < std::min(text_.size(), kLongestVariation) && text_[size] != '[';
         ++size) {
      const char c = text_[size];
      if (!is_numbered && size && !is_digit(c) && !is_space(c) && !has(".)", c) &&
          !starts_with_square(text_.substr(size)))
        return false;
      depth += (c == '(') - (c == ')');
      if (depth == 0) return take(text_, size + 1), true;
    }
    unclosed_until_ = text_.size() - size;
    return false;
  }

  // On one line or in rows, then the side to move, and in OBF some scores, which are no moves.
  bool take_board(Tags& tags) {
    Text rest = text_;
    std::string letters(take_stones(rest));
    if (letters.size() < kShortestBoard) {
      int rows = 0;
      letters.clear(), rest = text_;
      for (Text more = rest, row;
           rows < 8 && (row = take_stones(more)).size() >= 6 && row.size() <= 8; ++rows) {
        letters += row;
        take_while(more, is_space);
        rest = more;
      }
      if (rows < 6) return false;
    }
    std::array<int, 3> counts{};
    for (const char letter : letters) counts[*stone_of(letter) + 1] += 1;
    const auto [white, empty, black] = counts;
    const bool fits =
        std::ssize(letters) == board_.cells || std::ssize(letters) == board_.cells + 1;
    if (!(black && white) && !(fits && empty && black + white))
      return false;  // a rule across the page
    tags["fen"] = letters.substr(0, 100) + take_mover(rest);
    skip_scores(rest);
    text_ = rest;
    return true;
  }

  static Text take_stones(Text& text) {
    size_t size = 0;
    while (is_stone(at(text, size)) && !starts_with_square(text.substr(size))) ++size;
    return take(text, size);
  }

  static std::string take_mover(Text& text) {
    Text rest = text;
    take_while(rest, is_blank);
    const std::string word =
        rest.starts_with('*') ? std::string(take(rest, 1)) : lower(take_while(rest, is_alnum));
    const bool is_glued = has("xo", at(word, 0)) && starts_with_square(word.substr(1));
    if (!is_glued && !is_among(word, {"x", "o", "*", "b", "w", "black", "white"})) return "";
    text.remove_prefix(text.size() - rest.size() - is_glued * (word.size() - 1));
    if (lower(text.substr(0, 8)) == " to move") take(text, 8);
    return word.substr(0, 1);
  }

  static void skip_scores(Text& text) {
    while (take_while(text, is_blank), take(text, ";")) {
      Text rest = text;
      take_while(rest, is_blank);
      if (take_while(rest, is_word).size() != 2 || !take(rest, ":")) return;
      take_while(rest, [](char c) { return has(" +-", c); });
      if (take_number(rest)) text = rest;
    }
  }

  const Board& board_;
  Text text_;
  size_t unclosed_until_ =
      kNone;  // so much of the text is left where the last search for ) gave up
};

// A diagram, or FEN as Edax writes it: the last row first, and `p` for a black disc.
inline Position start_in(const Board& board, Text fen) {
  std::string letters(fen);
  if (const auto fields = words_in(fen); has(fen, '/') && fields.size() > 1) {
    letters.clear();
    for (const Text row : parts_of(fields[0], '/')) {
      std::string cells;
      for (const char c : row)
        cells += is_digit(c) ? std::string(c - '0', '-') : c == 'p' ? "x" : c == 'P' ? "o" : "?";
      letters = cells + letters;
    }
    letters += fields[1];
  }
  Position found = board.diagram(letters);
  if (!found.problem.empty())
    found.problem =
        "its board is not " + std::to_string(board.cells) + " squares and a side to move";
  return found;
}

class Reader {
 public:
  Reader(const Board& board, const Sink& sink) : board_(board), sink_(sink) {}

  // False once no more games are wanted.
  bool read(Text text) {
    Lines lines(board_, text);
    Tags tags;
    for (std::string written; is_wanted_ && lines.next(written, tags);) {
      const TypedLine line = read_line(board_, written, tags, is_pgn(), draft_.start);
      if (begins_game(line, tags)) finish();
      after_gap_ = written.empty();
      add(line, tags);
    }
    finish();
    return is_wanted_;
  }

 private:
  static constexpr size_t kNarrowestWrap = 10;  // moves on a line

  bool is_pgn() const { return tags_.size() > tags_.count("fen"); }

  // A tag that comes twice begins the next game only after an empty line, or if it is its first or
  // its board.
  bool begins_game(const TypedLine& line, const Tags& tags) const {
    const auto is_again = [&](const auto& tag) {
      return tags_.contains(tag.first) && (after_gap_ || is_among(tag.first, {"fen", "event"}));
    };
    if (draft_.moves.empty()) return std::ranges::any_of(tags, is_again);
    return !tags.empty() || (!line.moves.empty() && !carries_on(line));
  }

  bool carries_on(const TypedLine& line) const {
    if (line.number == 1) return false;
    if (is_pgn() || (line.number && line.is_turn)) return true;
    if (!last_ || std::ssize(draft_.moves) > 2 * board_.cells) return false;
    Words both = draft_.moves;
    both.insert(both.end(), line.moves.begin(), line.moves.end());
    const size_t two = std::min<size_t>(2, line.moves.size());
    const bool is_listed = last_->is_turn && line.is_turn;
    if (is_legal(board_, Names(line.moves).first(two))) {  // it could be an opening, and may also
                                                           // come late in a game
      return is_legal(board_, both, draft_.start) && (is_listed || !is_legal(board_, line.moves));
    }
    const bool is_wrapped = last_->moves.size() >= std::max(kNarrowestWrap, line.moves.size());
    const bool has_room =
        std::ranges::count_if(both, [](Text move) { return is_digit(move.back()); }) < board_.cells;
    return is_listed || (is_wrapped && has_room) ||
           is_legal(board_, Names(both).first(draft_.moves.size() + two), draft_.start);
  }

  void add(const TypedLine& line, const Tags& tags) {
    for (const auto& [key, value] : tags) tags_[key] = value;
    draft_.moves.insert(draft_.moves.end(), line.moves.begin(), line.moves.end());
    if (!value_of(tags, "fen").empty()) draft_.start_from(start_in(board_, tags.at("fen")));
    if (!line.moves.empty() && line.opens_variation) draft_.problem = kUnclosedVariation;
    if (line.is_title) last_.reset();
    if (!line.moves.empty()) last_ = line;
    if (line.margin && has_begun()) draft_.margin = line.margin;
  }

  bool has_begun() const { return !draft_.moves.empty() || !tags_.empty(); }

  void finish() {
    // XOT's opening is among its moves.
    const std::string rules = lower(value_of(tags_, "variant"));
    if (!is_among(rules, {"", "standard", "othello", "reversi", "xot"}))
      draft_.problem = variant(rules);
    draft_.names = {value_of(tags_, "black"), value_of(tags_, "white")};
    if (has_begun() && is_wanted_) is_wanted_ = sink_(std::move(draft_));
    draft_ = {}, tags_ = {}, last_.reset();
  }

  const Board& board_;
  const Sink& sink_;
  Record draft_;
  Tags tags_;
  std::optional<TypedLine> last_;  // the draft's last line of moves, unless a title has come since
  bool is_wanted_ = true, after_gap_ = false;
};

}  // namespace sparring::records::typed
