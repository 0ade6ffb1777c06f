// Puts a user's C++ game behind the table of rules.hpp. docs/own-game.md says what the game needs.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "plugin/json.hpp"
#include "plugin/recycled.hpp"
#include "plugin/rules.hpp"

namespace sparring::plugin {

template <class G>
class Header final : public Rules {
  static_assert(
      requires {
        G::kName;
        G::kActions;
        G::kShape;
      }, "a game needs the static members kName, kActions and kShape");
  static_assert(
      requires(const G game, float* out) {
        game.mover();
        game.legal();
        game.returns();
        requires requires { game.observe(out); } || requires { game.observe(out, 0); };
      }, "a game needs the const methods mover(), legal(), returns() and observe(float*)");
  static_assert(
      requires(const G game) { G(game.after(0)); },
      "after(action) must be const and return the next position: no state may be changed in place");
#define SPARRING_CONST(call)                                                     \
  static_assert(                                                                 \
      requires(const G game) { game.call; } || !requires(G game) { game.call; }, \
      #call " must be const")
  SPARRING_CONST(chances());
  SPARRING_CONST(returns_at_cap());
  SPARRING_CONST(heuristic());
  SPARRING_CONST(mid_turn());
  SPARRING_CONST(winning_move());
  SPARRING_CONST(ownership(nullptr));
  SPARRING_CONST(resample(0, uint64_t{}));
  static constexpr bool kListsScores =
      std::ranges::range<decltype(std::declval<const G&>().returns())>;

 public:
  State start() override { return new Held{{}, G{}}; }
  State after(State state, int action) override { return new Held{{}, G(at(state).after(action))}; }
  void release(State state) override { delete static_cast<Held*>(state); }

  void observe(State state, int player, float* zeros) override {
    if constexpr (requires { at(state).observe(zeros, player); }) {
      at(state).observe(zeros, player);
    } else {
      at(state).observe(zeros);
    }
  }

  State resample(State state, int player, uint64_t seed) override {
    if constexpr (requires { at(state).resample(player, seed); })
      return new Held{{}, G(at(state).resample(player, seed))};
    return nullptr;
  }

  int scores(State state, Query query, double* out) override {
    if constexpr (requires { at(state).returns_at_cap(); }) {
      if (query == Query::kReturnsAtCap) return listed(at(state).returns_at_cap(), out);
    }
    return listed(at(state).returns(), out);
  }

  int expand(State state, Actions& actions) override {
    const G& game = at(state);
    const int mover = game.mover();
    if constexpr (requires { game.chances(); }) {
      if (mover == -1) {
        bool any = false;
        for (const auto& [outcome, chance] : game.chances()) {
          actions.add(outcome, chance);
          any = true;
        }
        return any ? mover : kOver;
      }
    }
    bool any = false;
    for (const auto action : game.legal()) {
      actions.add(action, std::numeric_limits<double>::quiet_NaN());
      any = true;
    }
    return any ? mover : kOver;
  }

  double ask(State state, Query query) override {
    const G& game = at(state);
    if constexpr (requires { game.heuristic(); }) {
      if (query == Query::kHeuristic) return game.heuristic();
    }
    if constexpr (requires { game.mid_turn(); }) {
      if (query == Query::kMidTurn) return game.mid_turn();
    }
    if constexpr (requires { game.winning_move(); }) {
      if (query == Query::kWinningMove) return game.winning_move();
    }
    double all[kMostScores];
    scores(state, query, all);
    return all[0];
  }

  void ownership(State state, float* zeros) override {
    if constexpr (requires { at(state).ownership(zeros); }) at(state).ownership(zeros);
  }

  uint64_t hash(State state) override {
    if constexpr (requires { G::kRepetitions; }) return at(state).key();
    return 0;
  }
  bool same(State, State) override { return true; }  // a header's key() is all there is to compare

  const char* show(State state, int action, int player) override {
    const G& game = at(state);
    JsonObject shown;
    if constexpr (requires { game.action_name(action); }) {
      if (action >= 0) shown.add("action_name", game.action_name(action));
    }
    if constexpr (requires { game.text(); }) {
      if (action < 0 && player < 0) shown.add("text", game.text());
    }
    if constexpr (requires { game.text(player); }) {
      if (player >= 0) shown.add("text", game.text(player));
    }
    if constexpr (requires { game.board(); }) {
      if (action < 0 && player < 0) shown.add("board", game.board());
    }
    if constexpr (requires { game.board(player); }) {
      if (player >= 0) shown.add("board", game.board(player));
    }
    return (shown_ = shown.text()).c_str();
  }

  // The fields of sparring.games.description.Description.
  static std::string describe() {
    JsonObject all;
    all.add("name", G::kName);
    all.add("actions", G::kActions);
    all.add("shape", G::kShape);
    all.add("lists_scores", kListsScores);
    if constexpr (requires { G::kPlayers; }) all.add("players", G::kPlayers);
    if constexpr (requires { G::kSides; }) all.add("sides", G::kSides);
    if constexpr (requires { G::kMaxLength; }) all.add("max_length", G::kMaxLength);
    if constexpr (requires { G::kMaxReturn; }) all.add("max_return", G::kMaxReturn);
    if constexpr (requires { G::kRepetitions; }) all.add("repetitions", G::kRepetitions);
    if constexpr (requires { requires std::is_same_v<decltype(G::kHidden), const bool>; }) {
      all.add("hidden", G::kHidden);  // as a number, it would be the game's own
    }
    if constexpr (requires { G::kOneSided; }) all.add("one_sided", G::kOneSided);
    if constexpr (requires { G::kPieces; }) all.add("pieces", G::kPieces);
    if constexpr (requires { G::patterns(); }) all.add("patterns", G::patterns());
    if constexpr (requires { G::symmetries(); }) {
      std::vector<std::vector<std::vector<int>>> symmetries;
      for (const auto& [cells, actions] : G::symmetries()) {
        symmetries.push_back({{cells.begin(), cells.end()}, {actions.begin(), actions.end()}});
      }
      all.add("symmetries", symmetries);
    }
    std::vector<const char*> methods;
    const auto has = [&](bool found, const char* name) {
      if (found) methods.push_back(name);
    };
    has(requires(const G game) { game.chances(); }, "chances");
    has(requires(const G game) { game.returns_at_cap(); }, "returns_at_cap");
    has(requires(const G game) { game.heuristic(); }, "heuristic");
    has(requires(const G game) { game.mid_turn(); }, "mid_turn");
    has(requires(const G game) { game.winning_move(); }, "winning_move");
    has(requires(const G game, float* out) { game.ownership(out); }, "ownership");
    has(requires(const G game) { game.action_name(0); }, "action_name");
    has(requires(const G game) { game.text(); }, "text");
    has(requires(const G game) { game.board(); }, "board");
    has(requires(const G game) { game.resample(0, uint64_t{}); }, "resample");
    all.add("methods", std::exchange(methods, {}));
    has(requires(const G game, float* out) { game.observe(out, 0); }, "observe");
    has(requires(const G game) { game.text(0); }, "text");
    has(requires(const G game) { game.board(0); }, "board");
    all.add("by_player", methods);
    return all.text();
  }

 private:
  struct Held : Recycled<Held> {
    G game;
  };

  template <class Scores>
  static int listed(const Scores& scores, double* out) {
    int count = 0;
    if constexpr (std::ranges::range<Scores>) {
      for (const double score : scores) out[std::min(count++, kMostScores - 1)] = score;
    } else {
      out[count++] = scores;
    }
    return count;
  }

  static const G& at(State state) { return static_cast<const Held*>(state)->game; }

  std::string shown_;
};

}  // namespace sparring::plugin
