// Standard algebraic notation. It also reads UCI's e2e4, and what people leave out or add.
#pragma once

#include "games/chess/rules.hpp"

namespace sparring {

template <>
struct Notation<chess::Chess> {
  using G = chess::Chess;
  using Written = std::string;  // without the signs that change nothing

  static std::string write(const G& before, const Turn<G>& turn) {
    const int action = turn.actions[0], from = chess::origin(action);
    const int to = chess::destination(action), piece = before.pieces().at(from);
    const char* check = !turn.after.in_check() ? "" : turn.after.margin() ? "#" : "+";
    if (const std::string castles = castling(before, action); !castles.empty())
      return castles + check;
    const std::string origin = before.square_name(from), target = before.square_name(to);
    if (piece == chess::kPawn) {
      const std::string becomes =
          before.is_promotion(action) ? "=" + letter(chess::promotion(action)) : "";
      return (from % 8 == to % 8 ? "" : origin.substr(0, 1) + "x") + target + becomes + check;
    }
    bool rival = false, on_file = false, on_rank = false;
    for (const int other : before.legal()) {
      const int at = chess::origin(other);
      if (at == from || chess::destination(other) != to || before.pieces().at(at) != piece)
        continue;
      rival = true;
      on_file |= at % 8 == from % 8;
      on_rank |= at / 8 == from / 8;
    }
    const std::string which = !rival     ? ""
                              : !on_file ? origin.substr(0, 1)
                                         : origin.substr(!on_rank);
    const bool takes = before.pieces().other & chess::only(to);
    return letter(piece) + which + (takes ? "x" : "") + target + check;
  }

  static std::optional<Written> read(std::string_view text) {
    Written bare;
    for (const char each : text) {
      if (std::string_view("xX:-=+#!?()/").find(each) == std::string_view::npos)
        bare += each == '0' ? 'O' : each;
    }
    return bare.empty() ? std::nullopt : std::optional(bare);
  }

  // Case tells the bishop from the b-pawn, and is otherwise ignored.
  static int fit(const G& before, const Turn<G>& turn, const Written& written) {
    const int action = turn.actions[0], piece = before.pieces().at(chess::origin(action));
    std::string end = before.square_name(chess::destination(action));
    // Only castling is written without its square, and that test rules out most moves.
    if (piece != chess::kKing && in_lower_case(written).find(end) == std::string::npos) return 0;
    const std::string origin = before.square_name(chess::origin(action));
    const bool is_straight = origin[0] == end[0];
    if (before.is_promotion(action)) end += letter(chess::promotion(action));
    const std::string name = piece == chess::kPawn ? "" : letter(piece);
    std::vector forms = {origin + end, name + origin + end, name + origin[0] + end};
    if (piece != chess::kPawn || is_straight) forms.push_back(name + end);
    if (piece != chess::kPawn) forms.push_back(name + origin[1] + end);
    if (const auto castles = read(castling(before, action))) forms.push_back(*castles);
    if (written == before.action_name(action)) return 3;
    if (std::ranges::count(forms, written)) return 2;
    return std::ranges::count(forms, in_lower_case(written), in_lower_case) > 0;
  }

 private:
  static std::string letter(int piece) { return {"PNBRQK"[piece]}; }

  static std::string castling(const G& before, int action) {
    const int far = chess::destination(action) - chess::origin(action);
    if (before.pieces().at(chess::origin(action)) != chess::kKing) return "";
    return far == 2 ? "O-O" : far == -2 ? "O-O-O" : "";
  }
};

}  // namespace sparring
