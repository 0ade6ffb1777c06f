// Chess as people write it: FEN, and games in PGN.
#pragma once

#include "games/chess/rules.hpp"
#include "records/pgn.hpp"

namespace sparring::records {

class ChessPgn : public Pgn {
 public:
  explicit ChessPgn(const any::Game& game) : Pgn(game, "chess", {"White", "Black"}) {}

  // Without the moves' numbers, results, and remarks on their worth or novelty.
  Words split(Text given) const override {
    const std::string text = replaced(plain(given), "e.p.", " ");
    Words moves;
    for (const Text word : bare_words(text)) {
      if (word == "--" ||
          (!trimmed(word, "-+=/").empty() && !margin_of(word) && !is_among(word, {"N", "TN"})))
        moves.emplace_back(word);
    }
    return without_bare_numbers(moves);
  }

  std::optional<std::string> spelled(Text written) const override {
    return is_null_move(written) ? std::nullopt : Pgn::spelled(written);
  }

  // EPD has operations in place of the counts.
  std::optional<Position> position(Text text) const override {
    text = trimmed(text, " \t\r\n[]\"");
    if (lower(text.substr(0, 3)) == "fen" && !is_alnum(at(text, 3)))
      text = trimmed(text.substr(3), " \t\":");
    const Text placement = take_while(text, [](char c) { return is_word(c) || c == '/'; });
    if (std::ranges::count(placement, '/') < 3 || placement[0] == '/') return {};
    Position found;
    found.problem = read_pieces(placement, found.layout);
    if (found.problem.empty()) found.problem = read_fields(trimmed(text), found.layout);
    return found;
  }

  std::optional<std::string> notation(const Layout& layout) const override {
    std::string text;
    for (int rank = 8; rank--; text += rank ? "/" : " ") {
      for (const int piece : std::span(layout).subspan(8 * rank, 8)) {
        if (piece) {
          text += (piece > 0 ? kPieces : "pnbrqk")[std::abs(piece) - 1];
        } else if (!text.empty() && is_digit(text.back())) {
          ++text.back();
        } else {
          text += '1';
        }
      }
    }
    (text += "wb"[layout[kMover]]) += layout[kRights] ? " " : " -";
    for (int i = 0; i < 4; ++i) text += kCastling.substr(i, layout[kRights] >> i & 1);
    const int passed = layout[kPassed];
    text += passed < 0 ? " -" : std::string{' ', char('a' + passed % 8), char('1' + passed / 8)};
    return text + " " + std::to_string(layout[kQuiet]) + " " + std::to_string(layout[kNumber]);
  }

  State resumed(const State& state) const override {
    Layout layout = game.layout(state);
    layout[kQuiet] %= chess::Chess::kQuietPlies;
    return start(layout);
  }

  // A finished game with only minor pieces and no mate is one in which neither side can mate.
  bool is_dead(const State& state) const override {
    const Layout layout = game.layout(state);
    const auto is_minor = [](int piece) {
      return !std::ranges::count(std::array{1, 4, 5}, std::abs(piece));
    };
    return std::all_of(&layout[0], &layout[kMover], is_minor) && resumed(state).over() &&
           !state.ask(session::Fact::kMargin);
  }

  Text suffix() const override { return ".pgn"; }

  // Othello is written in PGN too, and its moves look like those of pawns.
  Claim claim(Text, Text text) const override {
    const auto is_a_pieces = [](Text move) {
      const Text bare = trimmed(move, "+#");
      const bool has_square = has("abcdefgh", at(bare, bare.size() - 2)) && is_digit(bare.back());
      return bare.starts_with("O-O") || (has_square && bare.size() > 2 && bare.size() < 6 &&
                                         (has("NRQK", bare[0]) || has(bare, 'x')));
    };
    return best_claim(*this, text, [&](const Record& record) {
      if (!record.problem.empty() && !record.start.empty())
        return std::ranges::count(record.start, 6) ? Claim::kSure : Claim::kNo;
      const Line line = follow(*this, record.moves);
      const bool is_whole = !line.moves.empty() && line.problem.empty();
      // Othello has a count of discs for a result, and names Black first.
      const bool has_result =
          is_whole && (record.margin || text.find("[White ") < text.find("[Black "));
      if (has_result || std::ranges::count_if(record.moves, is_a_pieces) > line.moves.empty())
        return Claim::kSure;
      return is_whole || line.names > 1 ? Claim::kIfNoOther : Claim::kNo;
    });
  }

  std::string write(const Played& played) const override {
    const Text termination = played.ending == kTime      ? "time forfeit"
                             : played.ending == kForfeit ? "rules infraction"
                                                         : Text(played.ending);
    // PGN requires these four.
    const std::string unknown =
        tag("Event", "?") + tag("Site", "?") + tag("Date", "????.??.??") + tag("Round", "?");
    return unknown +
           write_rest(played, termination, "\n", played.start.empty() ? 1 : played.start[kNumber]);
  }

 private:
  enum { kMover = 64, kRights, kPassed, kQuiet, kNumber };  // in a layout, after the squares
  static constexpr Text kPieces = "PNBRQK", kCastling = "KQkq";

  // Both of these give the problem, if there is one.
  static std::string read_pieces(Text placement, Layout& layout) {
    const auto ranks = parts_of(placement, '/');
    if (ranks.size() != 8)
      return "the FEN has " + std::to_string(ranks.size()) + " ranks, and not 8";
    for (int rank = 8; rank > 0; --rank) {
      Layout row;
      for (const char c : ranks[8 - rank]) {
        const size_t piece = kPieces.find(upper({&c, 1}));
        row.resize(row.size() + (piece != kNone ? 1 : c >= '1' && c <= '8' ? c - '0' : 9));
        if (piece != kNone) row.back() = (is_upper(c) ? 1 : -1) * int(piece + 1);
      }
      if (row.size() != 8)
        return "rank " + std::to_string(rank) +
               " of the FEN is not 8 squares with pieces from PNBRQK";
      layout.insert(layout.begin(), row.begin(), row.end());
    }
    if (has(lower(ranks[0]) + lower(ranks[7]), 'p'))
      return "the FEN has a pawn on the first or the last rank";
    for (const int sign : {1, -1}) {
      const auto count = [&](int piece) { return int(std::ranges::count(layout, sign * piece)); };
      const std::string gives = std::string("the FEN gives ") + (sign > 0 ? "white " : "black ");
      if (count(6) != 1) return gives + std::to_string(count(6)) + " kings";
      int pawns = count(1);
      for (int piece = 2; piece <= 5; ++piece)
        pawns += std::max(0, count(piece) - (piece == 5 ? 1 : 2));
      if (pawns > 8) return gives + "more pieces than its pawns could have become";
    }
    return "";
  }

  static std::string read_fields(Text text, Layout& layout) {
    layout.insert(layout.end(), {0, 0, -1, 0, 1});
    const auto fields = words_in(text.substr(0, text.find(';')));
    int field = kMover;
    for (const Text word : fields) {
      if (field > kPassed && is_lower(word[0]) && has(text, ';')) break;  // an operation
      if (const auto value =
              field_value(field, field == kRights ? std::string(word) : lower(word))) {
        layout[field++] = *value;
        continue;
      }
      return "after its pieces a FEN has the mover, castling, en passant and two counts, as in w "
             "KQkq - 0 1, and not " +
             quoted(joined(words_in(text), " "), 40);
    }
    layout[kNumber] = std::max(1, layout[kNumber]);
    Layout turned = layout;
    turned[kMover] ^= 1, turned[kPassed] = -1;
    if (!chess::Chess::arranged(turned).in_check()) return "";
    return std::string("in the FEN ") + (layout[kMover] ? "black" : "white") +
           " could take the king";
  }

  static std::optional<int> field_value(int field, Text word) {
    if (field == kMover) return word == "w" ? 0 : word == "b" ? std::optional(1) : std::nullopt;
    if (field > kPassed)
      return field > kNumber ? std::nullopt : as_number(word, field == kQuiet ? 3 : 4);
    if (word == "-") return field == kRights ? 0 : -1;
    if (field == kPassed) {
      const bool is_square =
          word.size() == 2 && word[0] >= 'a' && word[0] <= 'h' && has("36", word[1]);
      return is_square ? std::optional(word[0] - 'a' + 8 * (word[1] - '1')) : std::nullopt;
    }
    int rights = 0;
    for (const char letter : word) {
      if (!has(kCastling, letter)) return {};
      rights |= 1 << kCastling.find(letter);
    }
    return rights;
  }
};

}  // namespace sparring::records

namespace sparring::chess {
using Records = records::ChessPgn;
}
