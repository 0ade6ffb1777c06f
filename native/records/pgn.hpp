// Portable Game Notation, by its import format, and PDN, which is its form for draughts. Without
// tags it is a game a line, or one in numbered moves. A line may also be a position, as in EPD.
#pragma once

#include "records/line.hpp"
#include "records/tags.hpp"

namespace sparring::records {

struct PgnToken {
  enum Kind { kEnd, kTag, kPosition, kWord, kComment, kNewLine, kBroken } kind;
  std::string text = {}, value = {};  // a tag has its key as the text
};

// It passes over variations.
class PgnTokens {
 public:
  PgnTokens(const Format& format, Text text, bool has_line_comments)
      : format_(format), text_(text), has_line_comments_(has_line_comments) {}

  PgnToken next() {
    for (int depth = 0;;) {
      take_while(text_, is_blank);
      const Text before = text_;
      PgnToken token = any_token(depth);
      if (depth && (token.kind == PgnToken::kEnd || token.kind == PgnToken::kTag)) {
        text_ = before;
        return {PgnToken::kBroken, std::string(kUnclosedVariation)};
      }
      if (token.kind == PgnToken::kWord && token.text == "(") {
        ++depth;
      } else if (depth && token.kind == PgnToken::kWord && token.text == ")") {
        --depth;
      } else if (!depth || token.kind == PgnToken::kBroken) {
        return token;
      }
    }
  }

  // Within a line of PDN, a * marks a strong move.
  bool may_end_game() const {
    Text rest = text_;
    take_while(rest, is_blank);
    return rest.empty() || has("\n[{", rest[0]) || rest.starts_with("1.");
  }

 private:
  static constexpr size_t kLongestPosition = 2000;

  PgnToken any_token(int depth) {
    if (text_.empty()) return {PgnToken::kEnd};
    const bool begins_line = std::exchange(begins_line_, text_[0] == '\n');
    if (take(text_, "\n")) return {PgnToken::kNewLine};
    if (begins_line && has("%#", text_[0])) return rest_of_line();
    if (has_line_comments_ && text_[0] == ';') return rest_of_line();
    if (auto tag = take_tag(text_)) return {PgnToken::kTag, tag->first, tag->second};
    if (take(text_, "{")) return comment();
    if (begins_line && !depth) {
      const Text line = text_.substr(0, text_.substr(0, kLongestPosition).find('\n'));
      if (format_.position(line))
        return {PgnToken::kPosition, "fen", std::string(take(text_, line.size()))};
    }
    size_t size = 1;
    while (!has("()", text_[0]) && size < text_.size() && !is_space(text_[size]) &&
           !has("()[{;", text_[size]))
      ++size;
    if (is_digit(text_[size - 1]) && at(text_, size) == '(' && has("QRBN", at(text_, size + 1)) &&
        at(text_, size + 2) == ')')
      size += 3;  // a promotion
    return {PgnToken::kWord, plain(take(text_, size))};
  }

  PgnToken rest_of_line() {
    return {PgnToken::kComment, std::string(take(text_, text_.find('\n')))};
  }

  // One that is never closed must not swallow the games after it.
  PgnToken comment() {
    size_t size = 0;
    while (size < text_.size() && text_[size] != '}' &&
           !text_.substr(size).starts_with("\n[Event \""))
      ++size;
    const Text inside = take(text_, size);
    if (!take(text_, "}")) return {PgnToken::kBroken, "a comment opens with { and is never closed"};
    return {PgnToken::kComment, std::string(trimmed(inside))};
  }

  const Format& format_;
  Text text_;
  bool has_line_comments_, begins_line_ = true;
};

class Pgn : public Format {
 public:
  // `sides` are the tags of player 0 and player 1. 1-0 is player 0's win.
  Pgn(const any::Game& game, Text name, std::array<Text, 2> sides)
      : Format(game, name), sides_(sides) {}

  void read(Text text, const Sink& sink) const override { Reader(*this, sink).run(text); }

 protected:
  virtual bool has_line_comments() const { return true; }
  // Of the words on a line.
  virtual Words moves_among(Text words) const { return split(words); }
  // Why the tags are not those of this game, if they are not.
  virtual std::string mismatch(const Tags& tags) const {
    const std::string rules = value_of(tags, "variant");
    return is_among(lower(rules), {"", name, "standard", "normal", "from position"})
               ? ""
               : variant(rules);
  }

  static std::optional<int> margin_of(Text result) {
    if (is_among(result, {"1-0", "2-0"})) return 1;
    if (is_among(result, {"0-1", "0-2"})) return -1;
    if (is_among(result, {"1/2-1/2", "1-1"})) return 0;
    return {};
  }

  // The tags that follow a format's own, and the moves, of which the first has that number.
  std::string write_rest(const Played& played, Text termination, Text gap, int number) const {
    std::string text = tag(sides_[0], played.names[0]) + tag(sides_[1], played.names[1]) +
                       tag("Result", played.result());
    if (!played.ending.empty()) text += tag("Termination", termination);
    if (!played.start.empty())
      text += tag("SetUp", "1") + tag("FEN", *notation(game.layout(start(played.start))));
    Words pairs;
    for (const Written& turn : written(played)) {
      const bool is_first = turn.before.mover() == 0;
      if (is_first || pairs.empty())
        pairs.push_back(std::to_string(number++) + (is_first ? "." : "..."));
      pairs.back() += " " + turn.name + (turn.is_book ? " {book}" : "");
    }
    pairs.push_back(played.result());
    text += gap;
    for (size_t width = 0; const std::string& pair : pairs) {
      const bool fits = width + 1 + pair.size() <= kLineWidth;
      text += (!width ? "" : fits ? " " : "\n") + pair;
      width = pair.size() + (width && fits ? width + 1 : 0);
    }
    return text + "\n\n";
  }

  static std::string tag(Text key, Text value) {
    return "[" + std::string(key) + " \"" + replaced(replaced(value, "\"", "'"), "\\", "\\\\") +
           "\"]\n";
  }

  // Without a move's dotted number, and the signs for its worth. Nothing may be left of a word.
  static std::vector<Text> bare_words(Text text) {
    std::vector<Text> words = words_in(text, "!?*,;");
    for (Text& word : words) {
      word = word.substr(0, word.find('$'));
      if (Text rest = word; take_while(rest, is_digit), rest.starts_with('.')) word = rest;
      word = trimmed(word, ".");
    }
    return words;
  }

  // Drops the numbers of moves that have no dot, as long as they count up.
  static Words without_bare_numbers(Words words) {
    std::optional<int> last;
    std::erase_if(words, [&](const std::string& word) {
      const auto number = word[0] == '0' ? std::nullopt : as_number(word, 4);
      return number && (!last || *number == *last || *number == *last + 1) && (last = number);
    });
    return words;
  }

 private:
  static constexpr size_t kLineWidth = 80, kLongestWrapped = 400;  // letters; moves

  class Reader {
   public:
    Reader(const Pgn& format, const Sink& sink) : format_(format), sink_(sink) {}

    void run(Text text) {
      PgnTokens tokens(format_, text, format_.has_line_comments());
      for (PgnToken token; is_wanted_ && (token = tokens.next()).kind != PgnToken::kEnd;) {
        if (token.kind == PgnToken::kWord) {
          add_word(token.text, tokens.may_end_game());
        } else if (token.kind == PgnToken::kComment) {
          if (token.text != "book") continue;
          take_moves();
          draft_.book_moves += draft_.book_moves + 1 == draft_.moves.size();
        } else if (take_moves(); token.kind == PgnToken::kNewLine) {
          begins_line_ = true, is_ended_ = false, after_gap_ = new_lines_ > 0;
        } else if (token.kind == PgnToken::kBroken) {
          draft_.problem = token.text;
        } else {
          add_tag(token);
        }
        new_lines_ = token.kind == PgnToken::kNewLine ? new_lines_ + 1 : 0;
      }
      take_moves();
      finish();
    }

   private:
    // A tag that comes twice begins the next game only after an empty line, or as its first.
    void add_tag(const PgnToken& token) {
      const bool opens =
          new_lines_ > 1 || token.kind == PgnToken::kPosition || token.text == "event";
      if (!draft_.moves.empty() || (opens && tags_.contains(token.text))) finish();
      tags_[token.text] = token.value;
      is_ended_ = false;
    }

    void add_word(Text word, bool is_last) {
      if (is_ended_ && !word.starts_with("1.")) return;
      is_ended_ = false;
      for (const Text result : {"1-0", "0-1", "1/2-1/2", "2-0", "0-2", "1-1", "*"}) {
        const size_t rest = word.size() - result.size();
        const bool is_apart = result == "*"
                                  ? !rest && is_last
                                  : !is_word(at(word, rest - 1)) && at(word, rest - 1) != '-';
        if (!word.ends_with(result) || !is_apart) continue;
        (words_ += " ") += word.substr(0, rest);
        take_moves();
        if (has_begun() && !margin_of(plain(value_of(tags_, "result")))) tags_["result"] = result;
        finish();
        is_ended_ = true;
        return;
      }
      (words_ += " ") += word;
    }

    void take_moves() {
      const std::string words = std::exchange(words_, {});
      const Words moves = words.empty() ? Words() : format_.moves_among(words);
      // Words outside any game are a title.
      const auto is_plain = [&](Text word) {
        return std::ranges::none_of(word, is_digit) && !format_.action_named(word);
      };
      if (moves.empty() || (!has_begun() && std::ranges::all_of(moves, is_plain))) return;
      if (std::exchange(begins_line_, false) && !draft_.moves.empty() &&
          opens_game(trimmed(words), moves))
        finish();
      draft_.moves.insert(draft_.moves.end(), moves.begin(), moves.end());
    }

    // A line without a number may also be the rest of a game that was wrapped.
    bool opens_game(Text words, const Words& moves) const {
      const auto number = take_number(words, 4);
      if (number && has(". ", at(words, 0)) && !has("-xX", at(words, 1)))
        return number == 1 && !has(words.substr(0, 6), "..");
      if (!tags_.empty() || !is_legal(format_, Names(moves).first(1))) return false;
      Words both = draft_.moves;
      both.insert(both.end(), moves.begin(), moves.end());
      if (draft_.moves.size() > kLongestWrapped || !is_legal(format_, both)) return true;
      return after_gap_ && moves.size() > 1 && is_legal(format_, moves);
    }

    bool has_begun() const {
      return !draft_.moves.empty() || !tags_.empty() || !draft_.problem.empty();
    }

    void finish() {
      if (has_begun() && is_wanted_)
        is_wanted_ = sink_(format_.described(std::move(draft_), tags_));
      draft_ = {}, tags_ = {};
    }

    const Pgn& format_;
    const Sink& sink_;
    Tags tags_;
    Record draft_;
    std::string words_;        // that have not been split into moves yet
    bool begins_line_ = true;  // no move has come on this line
    bool is_ended_ = false;    // by a result on this line, after which only a new game counts
    bool after_gap_ = false;   // an empty line came before this one
    bool is_wanted_ = true;
    int new_lines_ = 0;  // in a row
  };

  Record described(Record record, const Tags& tags) const {
    const std::string fen = value_of(tags, tags.contains("fen") ? "fen" : "position");
    if (const std::string problem = mismatch(tags); !problem.empty()) {
      record.problem = problem;
    } else if (!fen.empty()) {
      record.start_from(position(fen).value_or(
          Position{{}, "its FEN, " + quoted(fen, 40) + ", is no position of " + name}));
    }
    std::string ending = value_of(tags, "termination");
    for (const int player : {0, 1}) {
      const std::string key = lower(sides_[player]);
      std::string& person = record.names[player] =
          value_of(tags, key == "black" && !tags.contains(key) ? "red" : key);
      if (person == "?") person.clear();
      if (!person.empty() && ending.starts_with(person + " ")) ending.erase(0, person.size());
    }
    record.margin = margin_of(plain(value_of(tags, "result")));
    ending = " " + joined(runs_of(lower(ending), is_word), " ") + " ";
    for (const Text word : {" resign ", " resigns ", " resigned ", " resignation "}) {
      if (has(ending, word)) record.ending = kResignation;
    }
    // Lichess calls both a mate and a resignation normal.
    const bool is_mate = !record.moves.empty() && record.moves.back().ends_with('#');
    if (ending == " normal " && record.margin.value_or(0) && !is_mate) record.ending = kResignation;
    if (ending.starts_with(" time ") || has(ending, " on time ")) record.ending = kTime;
    return record;
  }

  std::array<Text, 2> sides_;
};

}  // namespace sparring::records
