// What the search needs of a game, and the capabilities that it uses where a game has them.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "numeric/random.hpp"

namespace sparring {

inline constexpr int kChance = -1;  // the mover where dice decide
inline constexpr int kMostPlayers = 8;

using Results = std::array<float, kMostPlayers>;  // by seat, each from -1 to 1

template <int kCapacity>
class ActionList {
 public:
  void push_back(int action) { actions_[size_++] = static_cast<uint16_t>(action); }
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int operator[](int i) const { return actions_[i]; }
  const uint16_t* begin() const { return actions_.data(); }
  const uint16_t* end() const { return actions_.data() + size_; }

 private:
  std::array<uint16_t, kCapacity> actions_;
  int size_ = 0;
};

// A value of the type is a position. Players are numbered from 0, and turns need not alternate: ask
// mover(). legal() is empty exactly when the game is over.
template <class G>
concept Game = std::copyable<G> && requires(const G position, int action) {
  { position.mover() } -> std::same_as<int>;
  { position.legal()[0] } -> std::convertible_to<int>;
  { position.after(action) } -> std::same_as<G>;
  // Player 0's lead when the game is over. Its sign says who won.
  { position.margin() } -> std::same_as<int>;
};

// Where the mover is kChance, legal() has the outcomes and chances() their probabilities.
template <class G>
concept HasChance = requires(const G position) { position.chances(); };

// Any other game is a duel: its two players see everything, and one wins what the other loses. This
// one has players(), and may have:
//   is_opposed()                     whether two players' results add up to 0;
//   returns(seat), result_for(seat)  without which there is one result, player 0's;
//   hides(), observe(zeros, player)  if some of a position is hidden;
//   resample(player, random)         a position that this player cannot tell from it.
template <class G>
concept HasPlayers = requires(const G position) { position.players(); };

template <Game G>
int player_count(const G& position) {
  if constexpr (HasPlayers<G>) return position.players();
  return 2;
}

template <Game G>
bool is_opposed(const G& position) {
  if constexpr (requires { position.is_opposed(); }) return position.is_opposed();
  return player_count(position) == 2;
}

template <Game G>
bool hides(const G& position) {
  if constexpr (requires { position.hides(); }) return position.hides();
  return false;
}

template <Game G>
bool is_duel(const G& position) {
  return is_opposed(position) && !hides(position);
}

// That a network gives for a position: the mover's, and unless that tells the rest, then each later
// seat's in turn.
template <Game G>
int value_count(const G& position) {
  return is_opposed(position) ? 1 : player_count(position);
}

// A move that wins on the spot, or -1. It may miss some, and need only look where it is cheap. With
// a winning_depth() too, the search looks that many moves ahead for one.
template <class G>
concept HasWinningMove = requires(const G position) { position.winning_move(); };

// The most legal actions in any position, by which scratch space is sized.
template <Game G>
inline constexpr int kMostLegal = [] {
  if constexpr (requires { G::kMostLegal; }) {
    return G::kMostLegal;
  } else {
    return G::kActions;
  }
}();

template <Game G>
int action_count(const G& position) {
  if constexpr (requires { position.actions(); }) {
    return position.actions();
  } else {
    return G::kActions;
  }
}

template <Game G>
bool is_over(const G& position) {
  if constexpr (requires { position.over(); }) return position.over();
  return position.legal().empty();
}

// The legal actions that a bot should choose among, where a game knows some to be pointless.
template <Game G>
auto candidates(const G& position) {
  if constexpr (requires { position.candidates(); }) {
    return position.candidates();
  } else {
    return position.legal();
  }
}

template <Game G>
bool is_chance(const G& position) {
  return HasChance<G> && position.mover() == kChance;
}

// The player whose turn it is, even while the dice have yet to be rolled.
template <Game G>
int side_of(const G& position) {
  if constexpr (requires { position.side(); }) return position.side();
  return position.mover();
}

// A position without the history that its game keeps for the rule of repetition. The bots and the
// classic learners search these, which are quicker to copy.
template <class G>
struct BareType : std::type_identity<G> {};
template <class G>
  requires requires { typename G::Bare; }
struct BareType<G> : std::type_identity<typename G::Bare> {};
template <class G>
using Bare = BareType<G>::type;

// Whether a turn of this game may be several actions.
template <Game G>
bool has_long_turns(const G& position) {
  if constexpr (requires { position.has_long_turns(); }) return position.has_long_turns();
  return requires { position.mid_turn(); };
}

// Whether the turn that led here needs more actions.
template <Game G>
bool is_mid_turn(const G& position) {
  if constexpr (requires { position.mid_turn(); }) return position.mid_turn();
  return false;
}

// Whether the mover has to capture or is in check, so that the position cannot be judged as it
// stands.
template <Game G>
bool is_forcing(const G& position) {
  if constexpr (requires { position.must_capture(); }) return position.must_capture();
  if constexpr (requires { position.in_check(); }) return position.in_check();
  return false;
}

// Turns player 0's view of a value into `player`'s, and back. Chance sees it as player 1 does.
template <class T>
constexpr T seen_by(int player, T value) {
  return player == 0 ? value : -value;
}

// +1, 0 or -1 for player 0, in a finished game.
template <Game G>
int outcome(const G& position) {
  const int margin = position.margin();
  return (margin > 0) - (margin < 0);
}

// What a finished game is worth to player 0, from -1 to 1. A game may count some wins for less.
template <Game G>
float result(const G& position) {
  if constexpr (requires { position.result(); }) return position.result();
  return static_cast<float>(outcome(position));
}

// What a finished game is worth to a player, in the game's own units.
template <Game G>
double return_of(const G& position, int player) {
  if constexpr (requires { position.returns(player); }) {
    return position.returns(player);
  } else if constexpr (requires { position.returns(); }) {
    return seen_by<double>(player, position.returns()) + 0;
  } else if constexpr (requires { G::kMaxReturn; }) {
    return seen_by(player, position.margin());
  }
  return seen_by(player, outcome(position));
}

template <Game G>
Results results_of(const G& position) {
  Results results = {result(position), -result(position)};
  if constexpr (requires { position.result_for(0); }) {
    for (int i = 1; i < player_count(position); ++i) results[i] = position.result_for(i);
  }
  return results;
}

// From a network's values for the position.
template <Game G>
Results by_seat(const G& position, const float* values) {
  Results results = {};
  const int players = player_count(position), count = value_count(position);
  for (int i = 0; i < players; ++i) {
    results[(position.mover() + i) % players] = i < count ? values[i] : -values[0];
  }
  return results;
}

// The result of a game that is won on points. Most of it is the win itself, and the rest grows with
// the lead, so that a player who is sure to win or to lose still has something to play for.
inline float counted_result(double lead, int cells) {
  constexpr double kWin = 0.7;
  const double size = kWin + (1 - kWin) * std::abs(lead) / (std::abs(lead) + cells / 3.0);
  return static_cast<float>(size * ((lead > 0) - (lead < 0)));
}

// The place in legal() of the outcome at this quantile, from 0 to 1, of a chance position.
template <Game G>
int outcome_at(const G& position, double quantile) {
  int i = 0;
  if constexpr (HasChance<G>) {
    const auto chances = position.chances();
    while (i + 1 < static_cast<int>(chances.size()) && (quantile -= chances[i]) >= 0) ++i;
  }
  return i;
}

// The same for a search's visit to it. Steps of the golden ratio from a random start spread any
// number of visits evenly over the outcomes, and favour none.
template <Game G>
int spread_outcome(const G& position, double start, int visit) {
  constexpr double kGoldenStep = 0.6180339887498949;
  const double turns = start + kGoldenStep * visit;
  return outcome_at(position, turns - std::floor(turns));
}

// Any legal move, or a roll of the dice. `actions` is the position's legal().
template <Game G, class Actions>
int random_action(const G& position, const Actions& actions, Random& random) {
  if (is_chance(position)) return actions[outcome_at(position, random.uniform())];
  return actions[random.below(static_cast<int>(actions.size()))];
}

// The lines of `depth` whole turns. A pass is a turn, and so is a roll. A game that ends sooner
// counts as `ended` of them. `poll` is called now and then, and may throw to end the count.
template <Game G>
uint64_t perft(const G& position, int depth, int ended, void (*poll)()) {
  constexpr int kPollDepth = 4;
  if (depth <= 0) return 1;
  const auto actions = position.legal();
  if (actions.empty()) return ended;
  if (depth == 1 && !has_long_turns(position)) return actions.size();
  if (depth == kPollDepth) poll();
  uint64_t lines = 0;
  for (const int action : actions) {
    const G next = position.after(action);
    const bool goes_on = is_mid_turn(next) && next.mover() == position.mover() && !is_chance(next);
    lines += perft(next, depth - !goes_on, ended, poll);
  }
  return lines;
}

}  // namespace sparring
