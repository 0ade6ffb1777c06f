// Plays moves by their names.
#pragma once

#include "records/format.hpp"

namespace sparring::records {

using Names = std::span<const std::string>;

struct Line {
  std::vector<int> moves;
  std::vector<State> states;  // one more: before each, and after the last
  std::string problem = {};   // with the move that would have come next
  size_t names = 0;           // that it has followed
};

inline bool is_null_move(Text written) { return is_among(written, {"--", "Z0", "0000", "@@@@"}); }

// Ends a sentence about a move that cannot be played here, or has several meanings.
inline std::string why_not(const Format& format, const State& state, const Words& meanings = {}) {
  constexpr size_t kListed = 12;
  if (!meanings.empty()) return "is ambiguous; it could be " + joined(meanings, " or ");
  if (const Turns all = format.turns(state); !all.empty()) {
    Words names;
    for (const auto& turn : std::span(all).first(std::min(all.size(), kListed)))
      names.push_back(turn.name);
    return "is illegal; the moves there are " + joined(names, format.separator()) +
           (all.size() > kListed ? " and more" : "");
  }
  if (format.game.has_territory || format.resumed(state).over())
    return "is illegal: the game is over";
  return "is illegal: the game is drawn already, by repetition or by lack of progress";
}

class Follower {
 public:
  // With `by_peoples_rules` it goes on past a repetition or two passes, so the moves alone may not
  // replay. `looks_ahead` lets later moves decide what an ambiguous one means.
  Follower(const Format& format, const State& start, bool by_peoples_rules, bool looks_ahead = true)
      : format_(format),
        is_lenient_(by_peoples_rules),
        looks_ahead_(looks_ahead),
        line_{{}, {start}} {}

  // For as long as they are legal. It puts in the passes that are left out.
  Line follow(Names names) && {
    const auto is_pass = [&](const std::string& name) {
      return lower(format_.spelled(name).value_or("")) == kPass;
    };
    size_t passes_from = names.size();
    while (passes_from && is_pass(names[passes_from - 1])) --passes_from;
    for (size_t& i = line_.names; i < names.size(); ++i) {
      // Some end a game with passes, or with one too many.
      const bool is_spent = !format_.names_actions() && i >= passes_from &&
                            (is_lenient_ || format_.may_hide_pass(kPass));
      if (last().over() && (is_spent || (is_lenient_ && format_.is_dead(last())))) continue;
      if (const auto problem = play_named(names[i], names.subspan(i + 1))) {
        line_.problem = "move " + std::to_string(number_) + ", " + *problem;
        break;
      }
    }
    return std::move(line_);
  }

 private:
  static constexpr size_t kLookahead = 20;  // names

  State& last() { return line_.states.back(); }

  std::optional<std::string> play_named(const std::string& written, Names later) {
    const std::optional<std::string> name = format_.spelled(written);
    if (!name) {
      return quoted(written) + (is_null_move(written)
                                    ? ", is a null move, which the rules do not allow"
                                    : ", is not a move in " + format_.name);
    }
    if (is_lenient_ && line_.moves.size() < format_.longest() && last().over())
      last() = format_.resumed(last());
    Turns found = format_.turns(last(), name);
    if (found.empty() && format_.may_hide_pass(*name)) {
      for (const auto& pass : format_.turns(last(), std::string(kPass))) play(pass);
      found = format_.turns(last(), name);
    }
    if (const auto action =
            found.empty() && is_lenient_ ? format_.action_named(*name) : std::nullopt) {
      if (const auto state = format_.allowing(last(), *action))
        found = format_.turns(last() = *state, name);
    }
    if (found.size() > 1 && looks_ahead_) keep_likeliest(found, later);
    if (found.size() == 1) return play(found[0]), std::nullopt;
    Words meanings;
    for (const auto& turn : found) meanings.push_back(turn.name);
    return shortened(*name, 40) + ", " + why_not(format_, last(), meanings);
  }

  // Those after which the game goes on for longest.
  void keep_likeliest(Turns& turns, Names later) {
    Turns best;
    size_t longest = 0;
    for (const auto& turn : turns) {
      Follower trial(format_, last(), is_lenient_, false);
      trial.play(turn);
      const size_t length =
          std::move(trial).follow(later.first(std::min(later.size(), kLookahead))).names;
      if (length > longest) best.clear(), longest = length;
      if (length == longest) best.push_back(turn);
    }
    turns = best;
  }

  // Where whole turns are written, rolls and forced passes have no number.
  void play(const any::NamedTurn& turn) {
    const bool is_move = !last().rolls() && (turn.name != kPass || format_.game.has_territory);
    for (const int action : turn.actions) {
      line_.moves.push_back(action);
      line_.states.push_back(last().after(action));
    }
    number_ += format_.names_actions() || (is_move && !format_.is_mid_turn(last()));
  }

  const Format& format_;
  bool is_lenient_, looks_ahead_;
  Line line_;
  int number_ = 1;
};

inline Line follow(const Format& format, Names names, const Layout& start = {},
                   bool by_peoples_rules = true) {
  return Follower(format, format.start(start), by_peoples_rules).follow(names);
}

inline bool is_legal(const Format& format, Names names, const Layout& start = {}) {
  return follow(format, names, start, false).problem.empty();
}

// The plies that its players were given.
inline size_t opening_plies(const Format& format, const Record& record) {
  const size_t given = std::min(record.book_moves, record.moves.size());
  return given ? follow(format, Names(record.moves).first(given), record.start).moves.size() : 0;
}

// The best of the claims that claim_of(record) makes for a text's first games, of which any may be
// damaged.
template <class ClaimOf>
Claim best_claim(const Format& format, Text text, ClaimOf claim_of) {
  constexpr int kGames = 10;
  Claim best = Claim::kNo;
  int count = 0;
  format.read(text, [&](const Record& record) {
    best = std::max(
        best, record.start.empty() || !record.problem.empty() ? claim_of(record) : Claim::kSure);
    return best != Claim::kSure && ++count < kGames;
  });
  return best;
}

}  // namespace sparring::records
