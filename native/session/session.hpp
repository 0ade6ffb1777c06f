// A game as the page sees it. Python serves this, and a static site runs it as WebAssembly.
#pragma once

#include <algorithm>
#include <cmath>

#include "games/built_in.hpp"
#include "plugin/json.hpp"
#include "records/line.hpp"

namespace sparring::session {

// What a game's interface does not tell. Any of them may be left out.
struct Display {
  // JSON, with the `board` as rows of labels and the `text`, for the general view.
  std::function<std::string(Row)> drawing = {};
  // A network's guess at the territory, or nothing. Playouts make one otherwise.
  std::function<std::vector<float>(Row)> territory = {};
};

// It keeps its line, so that the next one costs only the moves that differ. Not thread-safe.
class Session {
 public:
  // The format must outlive it.
  Session(const records::Format& format, Display display)
      : format_(format), game_(format.game), display_(std::move(display)) {}

  const Game& game() const { return game_; }
  const State& position() const { return states_[length_]; }

  // From a position in the game's notation, or with none from the usual one. False if that is no
  // position, or if a move is illegal even by people's rules.
  bool replay(const std::string& start, std::span<const int> moves) {
    if (states_.empty() || start != start_) {
      const auto found = start.empty() ? records::Position() : format_.position(start);
      if (!found || !found->problem.empty()) return false;
      states_ = {format_.start(layout_ = found->layout)};
      start_ = start;
      moves_.clear(), departures_.clear();
    }
    length_ = 0;
    return std::ranges::all_of(moves, [&](int action) { return play(action); });
  }

  // JSON: the line's positions, from that after `first` moves.
  std::string line(size_t first) const {
    std::vector<plugin::Json> all;
    for (size_t ply = first; ply <= length_; ++ply) all.push_back({describe(ply)});
    return plugin::to_json(all);
  }

  // JSON: the drawing after each legal action.
  std::string following() const {
    std::vector<plugin::Json> all;
    for (const int action : position().legal()) all.push_back(drawing(position().after(action)));
    return plugin::to_json(all);
  }

  // JSON: the `count` of the games in a text, and the one with this number from 0. That has a
  // `problem`, or else its `moves` and `start` for replay() and whatever else the text says of it.
  std::string read(const std::string& text, size_t number) const {
    records::Record record;
    size_t count = 0;
    format_.read(records::cleaned(text), [&](records::Record each) {
      if (count++ == number) record = std::move(each);
      return true;
    });
    plugin::JsonObject all;
    all.add("count", count);
    if (!record.problem.empty()) return all.add("problem", record.problem), all.text();
    const records::Line line = follow(format_, record.moves, record.start);
    if (!line.problem.empty()) return all.add("problem", line.problem), all.text();
    const bool is_usual =
        record.start.empty() || game_.layout(line.states[0]) == game_.layout(format_.start());
    all.add("moves", line.moves);
    all.add("start", is_usual ? std::nullopt : format_.whole_notation(record.start));
    all.add("names", record.names);    // player 0's and player 1's, or empty
    all.add("margin", record.margin);  // player 0's lead, with half a point rounded away from zero
    all.add("ending", record.ending);  // "resignation", "time" or empty
    all.add("opening", opening_plies(format_, record));  // the plies that a match gave its players
    return all.text();
  }

  // The line as a file in the game's usual format. The rest is as read() gives it.
  std::string write(const std::array<std::string, 2>& names, std::optional<int> margin,
                    const std::string& ending, size_t opening) const {
    records::Played played{
        {moves_.begin(), moves_.begin() + length_}, layout_, {}, margin, ending, opening};
    for (const std::string& name : names)
      played.names.push_back(records::joined(records::words_in(name), " "));
    return std::string(format_.match_header()) + format_.write(played);
  }

 private:
  static constexpr int kQuickPlayouts = 150;

  bool play(int action) {
    if (length_ == moves_.size() || moves_[length_] != action) {
      const std::optional<State> from = format_.departing(position(), action);
      if (!from) return false;
      State next = from->after(action);
      states_.erase(states_.begin() + length_ + 1, states_.end());
      states_.push_back(std::move(next));
      departures_.erase(departures_.begin() + length_, departures_.end());
      departures_.push_back(*from);
      moves_.resize(length_);
      moves_.push_back(action);
    }
    length_ += 1;
    return true;
  }

  std::string describe(size_t ply) const {
    const State& at = ply < length_ ? departures_[ply] : states_[ply];
    const std::vector<std::string> names = format_.action_names(at);
    std::vector<std::string> written;
    for (const int action : at.legal()) {
      written.push_back(format_.names_actions() ? names[written.size()]
                                                : game_.turn_name(at, {&action, 1}));
    }
    plugin::JsonObject all;
    all.add("mover", at.mover());  // -1 where dice decide, and `legal` is then their outcomes
    all.add("legal", at.legal());
    all.add("names", names);      // of those
    all.add("written", written);  // as people write them, each as a turn by itself
    all.add("midTurn",
            format_.is_mid_turn(at));     // whether the turn that led here needs more actions
    all.add("said", said(ply));           // that turn so far, or that roll, as people write it
    all.add("layout", game_.layout(at));  // numbers, which the game's own view knows how to read
    all.add("drawing", drawing(at));
    all.add("capped", at.ask(Fact::kCapped) != 0);  // ended at the limit on a game's length
    describe_result(at, all);
    return all.text();
  }

  // All for player 0, and all but the territory only at the end.
  void describe_result(const State& at, plugin::JsonObject& all) const {
    std::vector<double> returns(game_.players);
    std::vector<float> territory;
    std::optional<double> lead;
    double margin = 0, result = 0;
    if (game_.has_territory && at.over()) {
      Count counted = game_.count(at);
      lead = counted.lead, territory = std::move(counted.owners);
      margin = returns[0] = result = (lead > 0) - (lead < 0);
    } else if (game_.has_territory) {
      if (display_.territory) territory = display_.territory(at);
      if (territory.empty()) territory = game_.territory(at, kQuickPlayouts);
    } else if (at.over()) {
      game_.returns(at, returns.data());
      margin = at.ask(Fact::kMargin), result = at.ask(Fact::kResult);
    }
    for (float& share : territory) share = std::round(100 * share) / 100;
    all.add("margin", margin);        // its sign says who won
    all.add("returns", returns[0]);   // in the game's own units
    all.add("result", result);        // from -1 to 1
    all.add("territory", territory);  // for each cell, from 1 to -1
    all.add("lead", lead);            // in territory, without the dead stones
  }

  plugin::Json drawing(const State& at) const {
    return {display_.drawing ? display_.drawing(at) : "null"};
  }

  std::string said(size_t ply) const {
    if (ply == 0) return "";
    size_t first = ply - 1;
    while (first > 0 && format_.is_mid_turn(states_[first])) --first;
    return format_.turn_name(departures_[first], {&moves_[first], ply - first});
  }

  const records::Format& format_;
  const Game& game_;
  Display display_;
  std::string start_;
  records::Layout layout_;  // of that
  std::vector<int> moves_;  // these, and their states, may go on past the line's end
  std::vector<State> states_;
  std::vector<State>
      departures_;  // the states again, but with the game going on where its players played on
  size_t length_ = 0;
};

}  // namespace sparring::session
