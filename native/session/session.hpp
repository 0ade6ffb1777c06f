// A game as the page sees it. Python serves this, and a static site runs it as WebAssembly.
#pragma once

#include <algorithm>
#include <cmath>

#include "games/built_in.hpp"
#include "plugin/json.hpp"
#include "session/state.hpp"

namespace sparring::session {

// What a game's interface does not tell. Any of them may be left out.
struct Display {
  // Of the legal actions, where the game has no notation. Each is then a turn by itself.
  std::function<std::vector<std::string>(Row)> names;
  // JSON, with the `board` as rows of labels and the `text`, for the general view.
  std::function<std::string(Row)> drawing;
  // A network's guess at the territory, or nothing. Playouts make one otherwise.
  std::function<std::vector<float>(Row)> territory;
};

// It keeps its line, so that the next one costs only the moves that differ. Not thread-safe.
class Session {
 public:
  Session(const Game& game, Display display) : game_(game), display_(std::move(display)) {}

  const Game& game() const { return game_; }
  const State& position() const { return states_[length_]; }

  // From the layout `start`, or with none from the usual one. False if a move is illegal.
  bool replay(const std::vector<int>& start, std::span<const int> moves) {
    if (states_.empty() || start != start_) {
      states_ = {State::arranged(game_, start)};
      start_ = start;
      moves_.clear();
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

  // Plays on by these names for as long as they are legal, and puts in the passes that are left
  // out. JSON: the line's `moves`, and the `problem` if there is one.
  std::string follow(const std::vector<std::string>& names) {
    plugin::JsonObject all;
    int number = 1;
    for (const std::string& name : names) {
      if (name == kPass && position().over()) continue;  // some end a game with passes
      std::vector<any::NamedTurn> found = turns_named(name);
      if (found.empty() && action_names(position()) == std::vector<std::string>{kPass}) {
        play(position().legal()[0]);
        found = turns_named(name);
      }
      if (found.size() != 1) {
        all.add("problem",
                "move " + std::to_string(number) + ", " + shortened(name) + why_not(found));
        break;
      }
      const bool is_move = !position().rolls() && found[0].name != kPass;
      for (const int action : found[0].actions) play(action);
      number += is_move && !is_mid_turn(position());
    }
    all.add("moves", std::span(moves_).first(length_));
    return all.text();
  }

 private:
  static constexpr const char* kPass = "pass";
  static constexpr size_t kLongestName = 40, kMovesListed = 12;
  static constexpr int kQuickPlayouts = 150;

  bool play(int action) {
    if (length_ == moves_.size() || moves_[length_] != action) {
      if (!position().allows(action)) return false;
      State next = position().after(action);
      states_.erase(states_.begin() + length_ + 1, states_.end());
      states_.push_back(std::move(next));
      moves_.resize(length_);
      moves_.push_back(action);
    }
    length_ += 1;
    return true;
  }

  std::string describe(size_t ply) const {
    const State& at = states_[ply];
    const std::vector<std::string> names = action_names(at);
    std::vector<std::string> written;
    for (const int action : at.legal()) {
      written.push_back(display_.names ? names[written.size()] : game_.turn_name(at, {&action, 1}));
    }
    plugin::JsonObject all;
    all.add("mover", at.mover());  // -1 where dice decide, and `legal` is then their outcomes
    all.add("legal", at.legal());
    all.add("names", names);              // of those
    all.add("written", written);          // as people write them, each as a turn by itself
    all.add("midTurn", is_mid_turn(at));  // whether the turn that led here needs more actions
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

  bool is_mid_turn(const State& at) const { return !display_.names && at.ask(Fact::kMidTurn); }

  std::vector<std::string> action_names(const State& at) const {
    if (display_.names) return display_.names(at);
    std::vector<std::string> names;
    for (const int action : at.legal()) names.push_back(game_.action_name(at, action));
    return names;
  }

  std::string said(size_t ply) const {
    if (ply == 0) return "";
    size_t first = ply - 1;
    while (first > 0 && is_mid_turn(states_[first])) --first;
    if (!display_.names) return game_.turn_name(states_[first], {&moves_[first], ply - first});
    const std::vector<int> legal = states_[first].legal();
    return display_.names(states_[first])[std::ranges::find(legal, moves_[first]) - legal.begin()];
  }

  // With no text, all of them. Case matters only where it tells two apart.
  std::vector<any::NamedTurn> turns_named(const std::optional<std::string>& text) const {
    if (!display_.names) return game_.turns(position(), text);
    std::vector<any::NamedTurn> found;
    const std::vector<std::string> names = display_.names(position());
    const std::vector<int> legal = position().legal();
    for (size_t i = 0; i < legal.size(); ++i) {
      if (names[i] == text) return {{names[i], {legal[i]}}};
      if (!text || in_lower_case(names[i]) == in_lower_case(*text))
        found.push_back({names[i], {legal[i]}});
    }
    return found;
  }

  // In the words of sparring/games/transcripts.py.
  std::string why_not(const std::vector<any::NamedTurn>& found) const {
    if (!found.empty()) return ", is ambiguous; it could be " + listed(found, " or ");
    if (position().over()) return ", is illegal: the game is over";
    const std::vector<any::NamedTurn> all = turns_named(std::nullopt);
    const bool has_spaces = listed(all, "").find(' ') != std::string::npos;
    return ", is illegal; the moves there are " + listed(all, has_spaces ? ", " : " ");
  }

  // Never in the middle of a letter, whose later bytes begin with the bits 10.
  static std::string shortened(const std::string& name) {
    size_t size = std::min(name.size(), kLongestName);
    while (size > 0 && (name[size] & 0xC0) == 0x80) --size;
    return name.substr(0, size);
  }

  static std::string listed(const std::vector<any::NamedTurn>& turns, const char* between) {
    std::string text;
    for (size_t i = 0; i < std::min(turns.size(), kMovesListed); ++i)
      text += (i ? between : "") + turns[i].name;
    return text + (turns.size() > kMovesListed && *between ? " and more" : "");
  }

  const Game& game_;
  Display display_;
  std::vector<int> start_, moves_;  // the moves, and their states, may go on past the line's end
  std::vector<State> states_;
  size_t length_ = 0;
};

}  // namespace sparring::session
