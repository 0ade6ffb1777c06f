// Go as people write it: games in SGF with their komi and handicap stones, or as typed moves.
#pragma once

#include <cmath>
#include <numeric>

#include "records/pgn.hpp"
#include "records/sgf.hpp"

namespace sparring::records {

class GoSgf : public Pgn {
 public:
  explicit GoSgf(const any::Game& game)
      : Pgn(game, "go", {"Black", "White"}),
        size_(game.grid[1]),
        cells_(size_ * size_),
        usual_(game.layout(start())) {}

  // Without the moves' numbers and colours, and the result.
  Words split(Text given) const override {
    const std::string text = plain(given);
    Words moves;
    for (Text word : words_in(text, ",;")) {
      if (is_among(upper(word.substr(0, 2)), {"B+", "W+", "B", "W"})) continue;
      while (word = trimmed(word, "."), !word.empty()) {
        Text rest = word;
        const bool is_point = is_latin(word[0]) && (take(rest, 1), take_number(rest, 2));
        if (!is_point && (rest = word, take_number(rest)) && (rest.empty() || rest[0] == '.')) {
          word = rest;
        } else {
          moves.emplace_back(take(word, is_point ? word.size() - rest.size()
                                        : lower(word.substr(0, 4)) == kPass ? 4
                                                                            : kNone));
        }
      }
    }
    return moves;
  }

  std::optional<int> action_named(Text written) const override {
    if (lower(written) == kPass) return cells_;
    const size_t column = kColumns.substr(0, size_).find(upper(take(written, 1)));
    const int row = as_number(written).value_or(0);
    return column != kNone && row >= 1 && row <= size_
               ? std::optional<int>((size_ - row) * size_ + column)
               : std::nullopt;
  }

  // Rows of X, O and dots from the top, the side to move, and perhaps `komi` and a number.
  std::optional<Position> position(Text given) const override {
    const std::string text = upper(given);
    std::vector<Text> words = words_in(text, "/");
    Text komi;
    if (words.size() > 2 && words.end()[-2] == "KOMI")
      komi = words.back(), words.resize(words.size() - 2);
    if (words.size() < 2 || !is_among(words.back(), {"B", "W"})) return {};
    const std::string marks = joined(std::span(words).first(words.size() - 1), "");
    if (marks.find_first_not_of(".XO") != kNone) return {};
    if (std::ssize(marks) != cells_)
      return Position{{},
                      "the board has " + std::to_string(marks.size()) +
                          " points, and this one has " + std::to_string(cells_)};
    Layout layout = usual_;
    for (int cell = 0; cell < cells_; ++cell)
      layout[cell] = (marks[cell] == 'X') - (marks[cell] == 'O');
    layout[cells_ + kMover] = words.back() == "W";
    return checked(layout, komi.empty() ? usual_komi() : as_decimal(komi), komi);
  }

  std::optional<std::string> notation(const Layout& layout) const override {
    std::string text;
    for (int cell = 0; cell < cells_; ++cell)
      (text += cell && cell % size_ == 0 ? "/" : "") += "O.X"[layout[cell] + 1];
    text += layout[cells_ + kMover] ? " W" : " B";
    return komi_of(layout) == usual_komi() ? text : text + " komi " + decimal(komi_of(layout), 1);
  }

  State resumed(const State& state) const override {
    Layout layout = game.layout(state);
    layout[cells_ + kPasses] = 0;
    return {game, [&](any::NewRow out) { game.arrange(layout, state, out); }};
  }

  size_t longest() const override { return 4 * cells_; }

  // Japanese rules forbid only the immediate retaking of a ko, which the reply would undo in turn.
  std::optional<State> allowing(const State& state, int action) const override {
    const Layout before = game.layout(state);
    const State forgetful = start(before);
    if (state.over() || !forgetful.allows(action)) return {};
    const State retaken = start(game.layout(forgetful.after(action)));
    const int last = before[cells_ + kLast];
    if (last < 0 || last == cells_ || !retaken.allows(last)) return forgetful;
    const Layout again = game.layout(retaken.after(last));
    return std::equal(&before[0], &before[cells_], &again[0]) ? std::nullopt
                                                              : std::optional(forgetful);
  }

  Text suffix() const override { return ".sgf"; }

  // SGF is of Go unless it says otherwise. Other games' files that do not are on other boards.
  Claim claim(Text, Text text) const override {
    const auto root = sgf::root_of(text);
    if (!root || (*root)["EV"].starts_with("hex")) return Claim::kNo;
    if ((*root)["GM"] == "1" || (!root->has("GM") && is_among((*root)["SZ"], {"9", "13", "19"})))
      return Claim::kSure;
    return root->has("GM") ? Claim::kNo : Claim::kIfNoOther;
  }

  void read(Text text, const Sink& sink) const override {
    if (!sgf::root_of(text)) return Pgn::read(text, sink);
    sgf::read(text, sink, [&](const sgf::Nodes& nodes) { return from_sgf(nodes); });
  }

  std::string write(const Played& played) const override {
    using sgf::property;
    const Layout& first = played.start.empty() ? usual_ : played.start;
    const double komi = komi_of(first);
    const double half = komi != std::floor(komi) ? 0.5 : 0;  // which a margin rounds away from zero
    std::string text =
        "(;FF[4]CA[UTF-8]GM[1]" + property("KM", decimal(komi, 1, komi < kFewestScaled));
    text += property("PB", played.names[0]) + property("PW", played.names[1]);
    text += sgf::written_result(played, decimal(std::abs(played.margin.value_or(0)) - half, 1));
    text += "RU[Chinese]" + property("SZ", std::to_string(size_));
    const auto point = [&](int cell) {
      return cell == cells_ ? "tt"
                            : std::string{char('a' + cell % size_), char('a' + cell / size_)};
    };
    if (!std::equal(&first[0], &first[cells_ + kHalfKomi], &usual_[0]))
      text += sgf::written_set_up(std::span(first).first(cells_), first[cells_ + kMover], point);
    for (const Written& turn : written(played))
      text += sgf::written_move(turn.before.mover(), point(turn.actions[0]), turn.is_book);
    return text + ")\n";
  }

 private:
  enum { kMover, kHalfKomi, kLast, kPasses };  // in a layout, after the cells
  static constexpr Text kColumns = "ABCDEFGHJKLMNOPQRST";
  static constexpr double kHandicapKomi = 0.5, kLargestUsualKomi = 7.5, kFewestScaled = 50;

  double komi_of(const Layout& layout) const { return layout[cells_ + kHalfKomi] / 2.0; }
  double usual_komi() const { return komi_of(usual_); }
  std::string point_name(int cell) const {
    return kColumns[cell % size_] + std::to_string(size_ - cell / size_);
  }

  Position checked(Layout layout, std::optional<double> komi, Text written) const {
    if (!komi || std::abs(*komi) > cells_ + kLargestUsualKomi || 2 * *komi != std::round(2 * *komi))
      return {{},
              "komi is in whole or half points, and no more than the board, not " +
                  quoted(written, 28)};
    layout[cells_ + kHalfKomi] = static_cast<int>(2 * *komi);
    std::vector<int> reached;  // the empty points, and then the stones that have a liberty
    std::vector<bool> breathes(cells_);
    for (int cell = 0; cell < cells_; ++cell) {
      if (!layout[cell]) reached.push_back(cell), breathes[cell] = true;
    }
    for (size_t i = 0; i < reached.size(); ++i) {
      const int cell = reached[i], column = cell % size_;
      for (const int next : {cell - size_, cell + size_, column ? cell - 1 : -1,
                             column + 1 < size_ ? cell + 1 : -1}) {
        if (next >= 0 && next < cells_ && !breathes[next] &&
            (!layout[cell] || layout[next] == layout[cell]))
          reached.push_back(next), breathes[next] = true;
      }
    }
    const auto stifled = std::find(breathes.begin(), breathes.end(), false);
    if (stifled == breathes.end()) return {layout};
    return {{}, "the stone on " + point_name(int(stifled - breathes.begin())) + " has no liberty"};
  }

  // Then it is a count of stones.
  static bool is_quarter(double number) { return std::fmod(std::abs(number), 0.5) == 0.25; }

  struct Komi {
    std::optional<double> points;
    bool was_in_stones;
  };

  // Fox writes hundredths, and a few old files tenths. Chinese servers count in stones, each worth
  // two points.
  static Komi read_komi(Text written) {
    std::optional<double> number = as_decimal(written);
    const int whole = as_number(written).value_or(0);
    const bool in_hundredths = whole >= kFewestScaled && whole % 25 == 0 && whole != 75;
    if (in_hundredths || is_among(written, {"55", "65", "75"})) *number /= in_hundredths ? 100 : 10;
    const bool in_stones =
        number && (is_quarter(*number) || (in_hundredths && *number >= 2 && *number <= 4));
    return {in_stones ? 2 * *number : number, in_stones};
  }

  Record from_sgf(const sgf::Nodes& nodes) const {
    const sgf::Node& root = nodes[0];
    if (root.has("GM") && root["GM"] != "1")
      return refused(other_game(sgf::game_named(root["GM"]), name));
    const std::string size = root.has("SZ") ? root["SZ"] : "19";
    const auto across = as_number(parts_of(size, ':')[0]),
               down = as_number(parts_of(size, ':').back());
    if (!across || !down) return refused(std::string(sgf::kUnreadable));
    if (across != size_ || down != size_)
      return refused("it is on a " + std::to_string(*across) + "x" + std::to_string(*down) +
                     " board, and needs a model trained on that");
    Record record;
    Layout layout = usual_;
    const int more_stones = read_moves(nodes, layout, record);  // that Black has played than White
    if (!record.problem.empty()) return refused(record.problem);
    const bool has_stones = std::any_of(&layout[0], &layout[cells_], std::identity());
    const int handicap = as_number(root["HA"]).value_or(0);
    if (handicap > 1 && !has_stones &&
        (layout[cells_ + kMover] || record.implied.empty() || record.implied[0] != 1))
      return refused("it has a handicap of " + root["HA"] +
                     ", but does not say where those stones stand (AB)");

    const sgf::Result result(root);
    auto [komi, was_in_stones] = read_komi(root["KM"]);
    if (root["KM"].empty()) komi = has_stones ? kHandicapKomi : usual_komi();
    const std::string rules = lower(root["RU"]);
    // Under these rules White is paid for the handicap stones.
    if (komi && handicap > 1 && is_among(rules, {"chinese", "aga"}))
      *komi += handicap - (rules == "aga");
    // A count of area gives the same lead as one of territory, once each stone played costs a
    // point.
    const bool is_counted =
        result.points || (record.moves.size() > 1 && record.moves.back() == kPass &&
                          record.moves.end()[-2] == kPass);
    if (komi && is_counted && !was_in_stones && is_among(rules, {"japanese", "jp", "korean"}))
      *komi += more_stones;
    record.start_from(checked(layout, komi, root["KM"]));
    if (record.start == usual_) record.start.clear();
    record.names = {root["PB"], root["PW"]};
    const double points = result.points.value_or(1);
    const bool in_stones =
        is_quarter(points) || (result.points && was_in_stones && komi == std::floor(*komi));
    if (result.sign)
      record.margin = *result.sign * static_cast<int>(std::ceil(points * (in_stones ? 2 : 1)));
    record.ending = result.ending;
    return record;
  }

  int read_moves(const sgf::Nodes& nodes, Layout& layout, Record& record) const {
    int last = 0, more_stones = 0;  // 1 is Black
    for (const sgf::Node& node : nodes) {
      if (node.sets_up() && last) record.problem = variant("stones set up later");
      if (!sgf::set_up(node, size_, layout, std::identity())) record.problem = sgf::kUnreadable;
      if (node.has("PL") && !last)
        layout[cells_ + kMover] = is_among(upper(node["PL"]), {"W", "2"});
      if (!node.moves()) continue;
      const int colour = node.has("B") ? 1 : -1;
      if (!last) layout[cells_ + kMover] = colour < 0;
      if (std::exchange(last, colour) == colour)
        record.implied.push_back(int(record.moves.size())), record.moves.emplace_back(kPass);
      const std::string value = lower(node[colour > 0 ? "B" : "W"]);
      const auto points = sgf::points_in(value.size() == 2 ? value : "", size_);
      if (!points && !is_among(value, {"", "tt", kPass})) record.problem = sgf::kUnreadable;
      record.moves.push_back(points ? point_name((*points)[0][1] * size_ + (*points)[0][0])
                                    : std::string(kPass));
      more_stones += points ? colour : 0;
      if (node.is_book()) record.book_moves = record.moves.size();
    }
    return std::accumulate(&layout[0], &layout[cells_], more_stones);
  }

  int size_, cells_;
  Layout usual_;
};

}  // namespace sparring::records

namespace sparring::go {
using Records = records::GoSgf;
}
