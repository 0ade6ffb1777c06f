// The records of a game of stones, whose players use many formats.
#pragma once

#include <cmath>

#include "records/ggf.hpp"
#include "records/links.hpp"
#include "records/quest.hpp"
#include "records/sgf.hpp"

namespace sparring::records {

class Stones : public Board {
 public:
  using Board::Board;

  void read(Text text, const Sink& sink) const override {
    if (quest::is_quest(text)) return quest::read(text, sink);
    if (sgf::root_of(text))
      return sgf::read(text, sink, [&](const sgf::Nodes& nodes) { return from_sgf(nodes); });
    for (Text rest = text; !rest.empty();) {
      const size_t before = text.size() - rest.size();
      const std::vector<Record> linked = links::games_in(*this, take_until(rest, '\n'));
      if (linked.empty()) continue;
      if (!between_links(text.substr(0, before), sink) || !std::ranges::all_of(linked, sink))
        return;
      text = rest;
    }
    between_links(text, sink);
  }

 protected:
  // False once no more games are wanted.
  virtual bool between_links(Text text, const Sink& sink) const {
    return ggf::read(*this, text, sink);
  }

 private:
  // As HexGui and Little Golem write it.
  Record from_sgf(const sgf::Nodes& nodes) const {
    const sgf::Node& root = nodes[0];
    Record record = refused(mismatch(root));
    record.names = {root["PB"], root["PW"]};
    const sgf::Result result(root);
    const int lead =
        is_counted ? int(result.points.value_or(result.ending.empty() ? 0 : cells)) : 1;
    if (result.sign && lead) record.margin = *result.sign * lead;
    record.ending = result.ending;
    Layout board = game.layout(start());
    std::string colours;
    for (const sgf::Node& node : nodes) {
      if (node.sets_up() && !colours.empty()) return refused(variant("stones set up later"));
      if (node.sets_up() && record.problem.empty() && !sgf::set_up(node, rows, board, in_letters))
        record.problem = sgf::kUnreadable;
      if (node.has("PL") && colours.empty()) board[cells] = upper(node["PL"]) == "W";
      const std::string move = lower(node[node.has("B") ? "B" : "W"]);
      if (move == "resign") record.ending = kResignation;
      if (move.starts_with("swap") && record.problem.empty())
        record.problem = variant("the swap rule");
      if (!node.moves() || is_among(move, {"resign", "forfeit"})) continue;
      colours += node.has("B") ? 'B' : 'W';
      record.moves.push_back(square(move));
      if (node.is_book()) record.book_moves = record.moves.size();
    }
    if (std::ranges::any_of(nodes, &sgf::Node::sets_up) && !colours.empty())
      board[cells] = colours[0] == 'W';
    if (board != game.layout(start())) record.start = board;
    // With no passes the rules cannot tell who moved. Little Golem calls the first player W.
    const size_t first = board[cells] + has(root["SO"], "littlegolem");
    for (size_t i = 0; i < colours.size() && !has_pass && record.problem.empty(); ++i) {
      if (colours[i] != "BW"[(first + i) % 2])
        record.problem = "the two sides do not take turns, with Black first";
    }
    return record;
  }

  std::string mismatch(const sgf::Node& root) const {
    if (const Text kind = sgf::game_named(root["GM"]); root.has("GM") && !name.starts_with(kind))
      return other_game(kind, name);
    const std::string size = root["SZ"];
    const auto sides = parts_of(size, ':');
    const bool fits = size.empty() || (as_number(sides[0]) == rows &&
                                       as_number(sides.back()) == rows && cells == rows * rows);
    return fits ? "" : variant(std::string(sides[0]) + "x" + std::string(sides.back()));
  }

  // Some programs write the row as a number, and some as a letter.
  static std::string square(Text move) {
    if (is_among(move, {"", "tt", "pa"})) return std::string(kPass);
    return move.size() == 2 && std::ranges::all_of(move, is_lower)
               ? move[0] + std::to_string(move[1] - 'a' + 1)
               : std::string(move);
  }
  static std::string in_letters(Text point) {
    const auto row = as_number(point.substr(!point.empty()), 1);
    return lower(row ? std::string{point[0], char('a' + *row - 1)} : point);
  }
};

}  // namespace sparring::records
