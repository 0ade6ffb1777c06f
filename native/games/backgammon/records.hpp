// Backgammon's files: the .mat text of Jellyfish and most servers, and GNU Backgammon's SGF.
// Whoever moves first is player 0. Doubles are passed over, and a dropped one is a resignation.
#pragma once

#include "games/backgammon/ids.hpp"
#include "records/format.hpp"
#include "records/sgf.hpp"
#include "records/tags.hpp"

namespace sparring::records {

class Matches : public Format {
 public:
  explicit Matches(const any::Game& game) : Format(game, "backgammon") {}

  // Rolls, and the plays between them. A roll may be written 3-1 if a colon follows.
  Words split(Text given) const override {
    std::string text = lower(plain(given));
    for (const Text nothing : {"can't move", "cannot move", "no play"})
      text = replaced(text, nothing, " ");
    Words parts;
    bool is_in_play = false;
    for (Text word : words_in(text = replaced(replaced(text, " :", ":"), ":", ": "), "!?,;")) {
      if (Text rest = word; take_number(rest) && has(".)", at(rest, 0))) word = rest.substr(1);
      if (word.empty()) continue;
      const std::string roll =
          word.ends_with(':') ? replaced(trimmed(word, ":"), "-", "") : std::string(word);
      const bool goes_on = std::exchange(is_in_play, !is_roll(roll)) && is_in_play;
      (goes_on ? parts.back() += " " : parts.emplace_back()) += is_in_play ? word : roll;
    }
    return parts;
  }

  bool may_hide_pass(Text name) const override { return is_number(name); }

  std::optional<Position> position(Text text) const override {
    const auto found = ids::read_xg(text);
    return found ? found : ids::read_gnu(text);
  }
  std::optional<std::string> notation(const Layout& layout) const override {
    return ids::position_id(layout);
  }
  std::optional<std::string> whole_notation(const Layout& layout) const override {
    return ids::position_id(layout) + ":" + ids::match_id(layout);
  }

  Text suffix() const override { return ".mat"; }
  // A money session, where gammons count.
  Text match_header() const override { return "; [Jacoby \"Off\"]\n\n 0 point match\n\n"; }

  Claim claim(Text suffix, Text text) const override {
    const auto root = sgf::root_of(text);
    const auto is_numbered_roll = [](Text line) {
      return line.starts_with("1)") && !entries_in(line).empty();
    };
    const bool is_match = trimmed(text).starts_with("XGID=") ||
                          (has_line(text, is_heading) && has_line(text, is_numbered_roll));
    return suffix == this->suffix() || (root ? (*root)["GM"] == "6" : is_match) ? Claim::kSure
                                                                                : Claim::kNo;
  }

  void read(Text text, const Sink& sink) const override {
    if (sgf::root_of(text))
      return sgf::read(text, sink, [&](const sgf::Nodes& nodes) { return from_sgf(nodes); });
    has_line(text, is_heading) ? read_match(text, sink) : read_typed(text, sink);
  }

  // A player keeps its column all through a file, whichever side moves first. Each die has its own
  // entry, with 25 for the bar and 0 for off.
  std::string write(const Played& played) const override {
    Words turns(played.is_swapped);
    size_t book = 0;
    for (const Written& turn : written(played)) {
      book += turn.is_book && turn.name != kPass;
      if (turn.before.rolls() || turns.size() == played.is_swapped)
        turns.push_back(dice_of(turn) + ":");
      for (State state = turn.before; const int action : turn.actions) {
        const std::string step = game.action_name(state, action);
        if (!state.rolls() && step != kPass)
          turns.back() +=
              " " + replaced(replaced(step.substr(0, step.find('[')), "bar", "25"), "off", "0");
        state = state.after(action);
      }
    }
    const auto player = [&](int i) {
      return replaced(played.names[i], ":", " ") + " : " + std::to_string(played.points[i]);
    };
    std::string text = " Game " + std::to_string(played.number) + "\n" +
                       row(" " + player(played.is_swapped), player(!played.is_swapped));
    if (!played.start.empty()) text += "; Set Pos=" + ids::position_id(played.start) + "\n";
    turns.resize(turns.size() + turns.size() % 2);
    for (size_t i = 0; i < turns.size(); i += 2) {
      const std::string number = std::to_string(1 + i / 2);
      text +=
          row(std::string(3 - std::min<size_t>(3, number.size()), ' ') + number + ") " + turns[i],
              turns[i + 1]);
    }
    if (const int points = std::abs(played.margin.value_or(0))) {
      // GNU Backgammon takes a remark within a game only at the end of this line.
      std::string won = " Wins " + std::to_string(points) + (points > 1 ? " points" : " point");
      if (played.ending == kResignation) won += " ; resigned";
      if (book) won += std::string(kBook) + std::to_string(book);
      text += (*played.margin > 0) != played.is_swapped ? row("     " + won, "") : row("", won);
    }
    return text + "\n";
  }

 private:
  // Where the second player's entries begin, and where at the earliest.
  static constexpr size_t kRightColumn = 33, kMiddle = 20;
  static constexpr Text kBook = " ; book ", kSetUp = "it starts from a position that was set up";

  // By the file's two players: the left one and the right one, or White and Black.
  struct Draft {
    void add(int player, Text roll, const std::string& play) {
      first = first.value_or(player);
      record.moves.emplace_back(roll);
      if (!play.empty()) record.moves.push_back(play);
    }
    Record finished() {
      if (first == 1) std::swap(record.names[0], record.names[1]);
      if (first == 1 && record.margin) record.margin = -*record.margin;
      return std::move(record);
    }

    Record record;
    std::optional<int> first;
  };

  static bool is_roll(Text word) {
    return word.size() == 2 && has("123456", word[0]) && has("123456", word[1]);
  }

  static bool is_heading(Text line) {
    return lower(take(line, 4)) == "game" && is_blank(at(line, 0)) && is_number(trimmed(line));
  }

  template <class Test>
  static bool has_line(Text text, Test test) {
    while (!text.empty()) {
      if (test(trimmed(take_until(text, '\n')))) return true;
    }
    return false;
  }

  // A position that was set up may have its dice already.
  std::string dice_of(const Written& turn) const {
    if (turn.before.rolls()) return turn.name;
    const Layout layout = game.layout(turn.before);
    return std::to_string(10 * layout[2 * ids::kPlaces + 1] + layout[2 * ids::kPlaces + 2]);
  }

  static std::string row(std::string left, Text right) {
    left.append(kRightColumn - std::min(count_letters(left), kRightColumn - 1), ' ') += right;
    return left.erase(left.find_last_not_of(' ') + 1) + "\n";
  }

  // A game a line, which may follow a line with its position. Lines of one or two turns each are a
  // single game.
  void read_typed(Text text, const Sink& sink) const {
    bool are_turns = true;
    for (Text rest = text; are_turns && !rest.empty();)
      are_turns = moves_on(take_until(rest, '\n')).size() <= 4;
    for (std::optional<Record> draft;;) {
      const bool is_end = text.empty();
      const Text line = take_until(text, '\n');
      const auto start = position(line);
      const Words moves = start ? Words() : moves_on(line);
      const bool begins =
          start || (!moves.empty() && (!draft || (!are_turns && !draft->moves.empty())));
      if (((begins || is_end) && draft && !sink(std::move(*draft))) || is_end) return;
      if (begins) draft.emplace().start_from(start.value_or(Position()));
      if (draft) draft->moves.insert(draft->moves.end(), moves.begin(), moves.end());
    }
  }

  Words moves_on(Text line) const {
    const Words moves = split(line.substr(0, line.find_first_of("#%")));
    // A position may have its dice already, so that a play comes first.
    const auto is_part = [](Text part) { return is_roll(part) || part.find('/') <= 3; };
    return !position(line) && std::ranges::any_of(moves, is_part) ? moves : Words();
  }

  void read_match(Text text, const Sink& sink) const {
    std::optional<Draft> draft;
    std::string problem;  // with all its games
    while (!text.empty()) {
      const Text line = take_until(text, '\n');
      if (Text rest = trimmed(line); is_heading(rest)) {
        if (draft && !sink(draft->finished())) return;
        draft.emplace().record.problem = problem;
      } else if (!has(";#", at(rest, 0))) {
        if (draft) read_row(line, *draft);
      } else if (rest = trimmed(rest.substr(1)); draft && take(rest, "Set Pos=")) {
        draft->record.start_from(ids::read_gnu(rest).value_or(Position{{}, std::string(kSetUp)}));
      } else if (const auto tag = take_tag(rest); tag && tag->first == "variation") {
        problem = lower(tag->second) == name ? "" : variant(tag->second);
      }
    }
    sink(draft->finished());
  }

  // The words with which its entries begin.
  static std::vector<Text> entries_in(Text line) {
    std::vector<Text> entries;
    for (const Text word : words_in(line, ")")) {
      const std::string said = lower(word);
      if ((has(word, ':') && is_roll(replaced(word.substr(0, word.find(':')), "-", ""))) ||
          said.starts_with("resign") ||
          is_among(said, {"doubles", "takes", "beavers", "accepts", "drops", "rejects", "passes",
                          "wins", "losses"}))
        entries.push_back(word);
    }
    return entries;
  }

  void read_row(Text given, Draft& draft) const {
    std::string line;
    for (const char c : given)
      line.append(c == '\t' ? 8 - line.size() % 8 : 1, c == '\t' ? ' ' : c);
    Record& record = draft.record;
    if (!draft.first && !has(line.substr(0, 6), ')') && read_names(line, record)) return;
    if (const size_t book = line.find(kBook); book != kNone)
      record.book_moves = as_number(trimmed(line.substr(book + kBook.size()))).value_or(0);
    const std::vector<Text> entries = entries_in(line);
    for (size_t i = 0; i < entries.size(); ++i) {
      const size_t from = entries[i].data() - line.data(),
                   to = i + 1 < entries.size() ? entries[i + 1].data() - line.data() : line.size();
      const std::string entry = lower(line.substr(from, to - from));
      const int player = i > 0 || from >= kMiddle;
      Text rest = entry;
      if (is_digit(entry[0])) {
        const std::string roll = replaced(take_until(rest, ':'), "-", "");
        draft.add(player, roll, joined(split(rest), " "));
      } else if (take(rest, "wins")) {
        if (const auto points = take_number(rest = trimmed(rest), 5))
          record.margin = player ? -*points : *points;
      } else if (is_among(entry.substr(0, 5), {"drops", "rejec", "passe", "resig"})) {
        record.ending = kResignation;
      }
    }
  }

  // As in `Ann : 0     Bob : 3`.
  static bool read_names(Text line, Record& record) {
    const size_t last = line.rfind(':');
    if (last == kNone || !is_number(trimmed(line.substr(last + 1)))) return false;
    for (size_t colon = line.find(':'); colon < last; colon = line.find(':', colon + 1)) {
      Text rest = line.substr(colon + 1, last - colon - 1);
      if (take_while(rest, is_blank), !take_number(rest) || !rest.starts_with(' ')) continue;
      record.names = {joined(words_in(line.substr(0, colon)), " "), joined(words_in(rest), " ")};
      return true;
    }
    return false;
  }

  Record from_sgf(const sgf::Nodes& nodes) const {
    const sgf::Node& root = nodes[0];
    if (root["GM"] != "6")
      return refused(other_game(sgf::game_named(root.has("GM") ? root["GM"] : "1"), name));
    const std::string rules = root["RU"];
    for (const Text rule : parts_of(rules, ':')) {
      if (has(lower(rule), "gammon")) return refused(variant(rule));
    }
    if (std::ranges::any_of(nodes, &sgf::Node::sets_up)) return refused(std::string(kSetUp));
    Draft draft;
    Record& record = draft.record;
    record.names = {root["PW"], root["PB"]};
    if (const sgf::Result result(root); result.points)
      record.margin = -*result.sign * int(*result.points), record.ending = result.ending;
    for (const sgf::Node& node : nodes) {
      const int player = node.has("B");
      const std::string value = lower(node[player ? "B" : "W"]);
      if (value == "drop") record.ending = kResignation;
      if (!is_roll(value.substr(0, 2))) continue;
      // The letters a to x run from White's home to Black's.
      const auto point = [&](char c) {
        return c == 'y'   ? "bar"
               : c == 'z' ? "off"
                          : std::to_string(player ? 24 - (c - 'a') : 1 + c - 'a');
      };
      Words steps;
      for (size_t i = 2; i + 1 < value.size(); i += 2)
        steps.push_back(point(value[i]) + "/" + point(value[i + 1]));
      draft.add(player, value.substr(0, 2), joined(steps, " "));
    }
    return draft.finished();
  }
};

}  // namespace sparring::records

namespace sparring::backgammon {
using Records = records::Matches;
}
