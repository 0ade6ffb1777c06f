// Checkers as people write it: square numbers, FEN, and games in PDN.
#pragma once

#include "records/pgn.hpp"

namespace sparring::records {

class Pdn : public Pgn {
 public:
  explicit Pdn(const any::Game& game) : Pgn(game, "checkers", {"Black", "White"}) {}

  // Without the moves' numbers, results, and remarks on their worth. A move may have spaces in it.
  Words split(Text given) const override {
    const std::string text = plain(given);
    Words moves;
    for (const Text word : bare_words(text)) {
      if (word.empty() || margin_of(word) || word == "0-0") continue;
      const char last = moves.empty() ? ' ' : moves.back().back();
      const bool goes_on =
          (is_digit(last) && has("-xX", word[0]) && (word.size() == 1 || is_digit(word[1]))) ||
          (has("-xX", last) && is_digit(word[0]));
      (goes_on ? moves.back() : moves.emplace_back()) += word;
    }
    return without_bare_numbers(moves);
  }

  // A layout has 1 for Black's man and 2 for its king, and White's are negative.
  std::optional<Position> position(Text given) const override {
    const std::string whole = upper(without_spaces(given));
    Text text = trimmed(whole, ".\"]");
    take(text, "[FEN"), take(text, "\"");
    if (!sign_of(at(text, 0)) || at(text, 1) != ':') return {};
    Position found{Layout(kSquares)};
    found.problem = read_pieces(text.substr(2), found.layout);
    found.layout.push_back(text[0] == 'W');
    return found;
  }

  std::optional<std::string> notation(const Layout& layout) const override {
    std::array<Words, 2> sides;
    for (int i = 0; i < kSquares; ++i) {
      if (layout[i])
        sides[layout[i] < 0].push_back((std::abs(layout[i]) == 2 ? "K" : "") +
                                       std::to_string(i + 1));
    }
    return (layout[kSquares] ? "W:W" : "B:W") + joined(sides[1], ",") + ":B" +
           joined(sides[0], ",");
  }

  State resumed(const State& state) const override { return start(game.layout(state)); }

  Text suffix() const override { return ".pdn"; }

  Claim claim(Text suffix, Text text) const override {
    if (suffix == this->suffix()) return Claim::kSure;
    return best_claim(*this, text, [&](const Record& record) {
      return follow(*this, record.moves).names > 1 ? Claim::kSure : Claim::kNo;
    });
  }

  std::string write(const Played& played) const override {
    return tag("GameType", kEnglish) + write_rest(played, played.ending, "", 1);
  }

 private:
  static constexpr int kSquares = 32, kMostPieces = 12;
  static constexpr Text kEnglish = "21";  // its GameType

  bool has_line_comments() const override { return false; }

  // Its moves are numbers, so any word is a remark that has lost its braces.
  Words moves_among(Text words) const override {
    std::string kept;
    while (!words.empty()) {
      const Text letters = take_while(words, is_letter);
      kept += count_letters(letters) >= 3 ? " " : letters.empty() ? take(words, 1) : letters;
    }
    return split(kept);
  }

  std::string mismatch(const Tags& tags) const override {
    const std::string type = value_of(tags, "gametype"), rules = lower(value_of(tags, "variant"));
    const Text kind = trimmed(parts_of(type, ',')[0]);
    if (!kind.empty() && kind != kEnglish) return variant("GameType " + std::string(kind));
    return is_among(rules, {"english", "american", "english draughts", "american checkers"})
               ? ""
               : Pgn::mismatch(tags);
  }

  static int sign_of(char side) {
    return has("BR", side) - (side == 'W');
  }  // Black is also called Red

  // Both of these give the problem, if there is one.
  static std::string read_pieces(Text text, Layout& squares) {
    std::vector<Text> lists = parts_of(text, ':');
    // PDN 3 counts the moves too.
    std::erase_if(lists, [](Text list) { return has("HF", at(list, 0)); });
    if (lists.size() != 2 || sign_of(at(lists[0], 0)) * sign_of(at(lists[1], 0)) != -1)
      return "a FEN has the side to move and both sides' pieces, as in B:W21,K22:B1";
    for (const Text list : lists) {
      const int sign = sign_of(list[0]);
      for (const Text item : words_in(list.substr(1), ",")) {
        if (const std::string problem = place(item, sign, squares); !problem.empty())
          return problem;
      }
      if (std::ranges::count_if(squares, [&](int piece) { return piece * sign > 0; }) > kMostPieces)
        return std::string("the FEN gives ") + (sign > 0 ? "black" : "white") +
               " more than 12 pieces";
    }
    return "";
  }

  static std::string place(Text item, int sign, Layout& squares) {
    Text rest = item;
    const bool is_king = take(rest, "K");
    const int first = take_number(rest, 2).value_or(0),
              last = take(rest, "-") ? take_number(rest, 2).value_or(0) : first;
    if (!rest.empty() || first < 1 || first > last || last > kSquares)
      return quoted(item) + " in the FEN is no square from 1 to 32";
    for (int square = first; square <= last; ++square) {
      const std::string number = std::to_string(square);
      if (std::exchange(squares[square - 1], sign * (1 + is_king)))
        return "the FEN has two pieces on square " + number;
      if (!is_king && (sign > 0 ? square > kSquares - 4 : square <= 4))
        return "the FEN has a man on " + number + ", where it would be a king: K" + number;
    }
    return "";
  }
};

}  // namespace sparring::records

namespace sparring::checkers {
using Records = records::Pdn;
}
