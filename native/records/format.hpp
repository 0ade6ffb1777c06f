// How people write a game's moves, positions and records. Each built-in game's folder has a
// subclass. This one, for any other game, has a game a line with spaces between the moves.
#pragma once

#include <memory>
#include <stdexcept>

#include "records/record.hpp"
#include "session/state.hpp"

namespace sparring::records {

using session::State;
using Turns = std::vector<any::NamedTurn>;
// Of the legal actions, where a game has no notation. Each is then a turn by itself.
using Namer = std::function<Words(any::Row)>;

// How well a file shows itself to be of a game. Many games' moves are squares, and look alike.
enum class Claim { kNo, kIfNoOther, kSure };

class Format {
 public:
  Format(const any::Game& game, Text name, Namer namer = {})
      : game(game), name(name), namer_(std::move(namer)) {}
  virtual ~Format() = default;

  // The turns and rolls in a transcript, as they are written.
  virtual Words split(Text text) const {
    const auto words = words_in(text);
    return {words.begin(), words.end()};
  }
  // As turns() reads it. Nothing if it could not be a move in any position.
  virtual std::optional<std::string> spelled(Text written) const { return std::string(written); }
  // Whether a transcript may leave out a pass before this move.
  virtual bool may_hide_pass(Text) const { return false; }
  // In a list of moves.
  virtual Text separator() const { return namer_ ? " " : ", "; }

  // Nothing unless the text is in the game's notation for positions.
  virtual std::optional<Position> position(Text) const { return {}; }
  virtual std::optional<std::string> notation(const Layout&) const { return {}; }

  // With anything that the usual notation leaves out.
  virtual std::optional<std::string> whole_notation(const Layout& layout) const {
    return notation(layout);
  }

  // People play on after an end that they did not claim. Any other end stays one.
  virtual State resumed(const State& state) const { return state; }
  // The plies after which they may not, or passes could go on for ever.
  virtual size_t longest() const { return 20'000; }
  // Whether people may play on although nothing can change the result.
  virtual bool is_dead(const State&) const { return false; }
  // The same position, if people's rules allow a move there that ours forbid for its history.
  virtual std::optional<State> allowing(const State&, int /*action*/) const { return {}; }
  virtual std::optional<int> action_named(Text) const { return {}; }  // if it never varies

  virtual Text suffix() const { return ".txt"; }
  // If a file is a match of just two players, which begins so.
  virtual Text match_header() const { return ""; }
  virtual Claim claim(Text /*suffix*/, Text /*beginning*/) const { return Claim::kNo; }

  // The text has been cleaned().
  virtual void read(Text text, const Sink& sink) const {
    for (Record next; !text.empty();) {
      Text line = trimmed(take_until(text, '\n'));
      if (line.starts_with('#')) {
        next = headed(line);
      } else if (!(next.moves = split(line)).empty() && !sink(std::exchange(next, {}))) {
        return;
      }
    }
  }

  // Whole lines, which read() takes back.
  virtual std::string write(const Played& played) const {
    const std::vector<Written> turns = written(played);
    const std::string result = scores(turns).value_or(played.result());
    std::string text = "# " + joined(played.names, kAgainst) + ": " + result;
    if (!played.ending.empty()) text += " by " + played.ending;
    if (played.opening) text += std::string(kBook) + std::to_string(played.opening);
    Words moves;
    for (const Written& turn : turns) moves.push_back(turn.name);
    return text + "\n" + joined(moves, action_named("1") ? "" : " ") + "\n";
  }

  State start(const Layout& layout = {}) const { return State::arranged(game, layout); }
  bool names_actions() const { return bool(namer_); }
  bool is_mid_turn(const State& state) const {
    return !namer_ && state.ask(session::Fact::kMidTurn);
  }

  // Of the legal actions.
  Words action_names(const State& state) const {
    if (namer_) return namer_(state);
    Words names;
    for (const int action : state.legal()) names.push_back(game.action_name(state, action));
    return names;
  }

  std::string turn_name(const State& state, std::span<const int> actions) const {
    if (!namer_) return game.turn_name(state, actions);
    const std::vector<int> legal = state.legal();
    return namer_(state).at(std::ranges::find(legal, actions[0]) - legal.begin());
  }

  // All that a transcript could have next, or those that a text can stand for. Case matters only
  // where it tells two apart.
  Turns turns(const State& state, std::optional<std::string> text = {}) const {
    if (const auto action = text ? action_named(trimmed(*text)) : std::nullopt)
      return state.allows(*action) ? Turns{{game.action_name(state, *action), {*action}}} : Turns();
    if (!namer_) return game.turns(state, text ? std::optional(std::string(trimmed(*text))) : text);
    if (text) text = joined(words_in(*text), "_");
    Turns found;
    const Words names = namer_(state);
    const std::vector<int> legal = state.legal();
    for (size_t i = 0; i < legal.size(); ++i) {
      if (names[i] == text) return {{names[i], {legal[i]}}};
      if (!text || lower(names[i]) == lower(*text)) found.push_back({names[i], {legal[i]}});
    }
    return found;
  }

  // The position from which that action can be played, by people's rules.
  std::optional<State> departing(const State& state, int action) const {
    const State going = state.over() ? resumed(state) : state;
    return going.allows(action) ? going : allowing(going, action);
  }

  const any::Game& game;
  const std::string name;

 protected:
  struct Written {
    std::string name;
    State before;
    std::span<const int> actions;
    bool is_book;
  };

  // Each whole turn or roll. A part of one, played before the time ran out, would be illegal.
  std::vector<Written> written(const Played& played) const {
    std::vector<Written> all;
    State state = start(played.start), before = state;
    for (size_t ply = 0, first = 0; ply < played.moves.size(); ++ply) {
      const std::optional<State> from = departing(state, played.moves[ply]);
      if (!from) throw std::invalid_argument("those moves are not a legal game");
      if (ply == first) before = *from;
      if (is_mid_turn(state = from->after(played.moves[ply]))) continue;
      const auto actions = std::span(played.moves).subspan(first, ply + 1 - first);
      all.push_back({turn_name(before, actions), before, actions, ply < played.opening});
      first = ply + 1;
    }
    return all;
  }

  // What write() says of a game, in the comment above it.
  Record headed(Text line) const {
    if (!take(line, "# ") || line.rfind(": ") == kNone) return {};
    Text listed = take(line, line.rfind(": "));
    Words names;
    while (std::ssize(names) + 1 < game.players && listed.find(kAgainst) != kNone) {
      names.emplace_back(take(listed, listed.find(kAgainst)));
      take(listed, kAgainst);
    }
    if (names.empty() && game.players > 1) return {};
    names.emplace_back(listed);
    names.resize(std::max(2, game.players));
    Record record{.names = {names[0], names[1]}, .others = {names.begin() + 2, names.end()}};
    if (const size_t book = line.find(kBook); book != kNone)
      record.book_moves = as_number(line.substr(book + kBook.size())).value_or(0);
    for (const auto& [result, margin] : {std::pair{": 1-0", 1}, {": 0-1", -1}, {": 1/2-1/2", 0}}) {
      if (take(line, result)) record.margin = margin;
    }
    for (const Text ending : {kResignation, kTime}) {
      if (line.starts_with(" by " + std::string(ending))) record.ending = ending;
    }
    const bool is_scored = take(line, ": ") && (line.starts_with('*') || line.starts_with(kScores));
    return record.margin || is_scored ? record : Record{};
  }

 private:
  static constexpr Text kAgainst = " against ", kBook = ", book ", kScores = "scores";

  // Each player's, if the game is over and is no duel, for which 1-0 says enough.
  std::optional<std::string> scores(const std::vector<Written>& turns) const {
    if (turns.empty() || (game.is_opposed && !game.hides)) return {};
    State last = turns.back().before;
    for (const int action : turns.back().actions) last = last.after(action);
    if (!last.over()) return {};
    std::vector<double> returns(game.players);
    game.returns(last, returns.data());
    std::string text(kScores);
    for (const double each : returns) {
      char number[32];
      std::snprintf(number, sizeof number, " %.7g", each + 0.0);
      text += number;
    }
    return text;
  }

  Namer namer_;
};

}  // namespace sparring::records
