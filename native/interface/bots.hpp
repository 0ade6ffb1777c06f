// The bots of one game's type. A game with no heuristics still has the simple ones.
#pragma once

#include "bots/lookahead.hpp"
#include "bots/minimax.hpp"
#include "bots/mix.hpp"
#include "bots/rave.hpp"
#include "bots/turn_bots.hpp"
#include "bots/uct.hpp"
#include "interface/searches.hpp"

namespace sparring::any {

// move(position, random) gives an action.
template <class G, class Move>
Bot as_bot(const Typed<G>& game, Move move) {
  return [&game, move](Row row, Random& random) -> int { return move(game.at(row), random); };
}

// The same for an object with a move(), which keeps its memory from one position to the next.
template <class Searcher, class G, class... Arguments>
Bot searcher_bot(const Typed<G>& game, Arguments... arguments) {
  return as_bot(game, [it = std::make_shared<Searcher>(arguments...)](const G& at, Random& random) {
    return it->move(at, random);
  });
}

// "random" is the absence of a style.
template <class G>
const Style<G>* find_style(const std::string& name) {
  for (const Style<G>& style : Heuristics<G>::kStyles) {
    if (style.name == name) return &style;
  }
  if (name != "random") throw std::invalid_argument("no style named " + name);
  return nullptr;
}

// On a board of stones the bots judge single moves, and see the end of the game only in a search.
template <StoneGame G>
  requires HasHeuristics<G>
Bot heuristic_bot(const Typed<G>& game, const BotSpec& spec, Poll poll) {
  const int depth = spec.effort;
  if (spec.name == "alphabeta") return searcher_bot<AlphaBeta<G>>(game, depth, spec.width, poll);
  const Style<G>* style = spec.style.empty() ? nullptr : find_style<G>(spec.style);
  return as_bot(game, [=](const G& at, Random& random) {
    if (spec.name == "style") return any_of(liked_moves(at, style), random);
    if (spec.name == "club") return club_move(at, depth, spec.blunders, random);
    if (spec.name == "expectimax") return expectimax_move(at, depth, style, random);
    return minimax_move(at, depth, random);
  });
}

template <class G>
Bot heuristic_bot(const Typed<G>& game, const BotSpec& spec, Poll poll) {
  using B = Bare<G>;
  const bool is_style = spec.name == "style", is_random = is_style && spec.style == "random";
  if constexpr (HasHeuristics<B>) {
    const Style<B>* style = is_style ? find_style<B>(spec.style) : nullptr;
    return as_bot(game, [=](const B& at, Random& random) {
      if (is_random || (spec.blunders && random.uniform() < spec.blunders))
        return any_of(candidates(at), random);
      return style ? style_move(at, *style, random)
                   : searched_move(at, std::max(1, spec.effort), random, poll);
    });
  } else {
    return as_bot(game, [=](const G& at, Random& random) {
      if (is_random || (spec.blunders && random.uniform() < spec.blunders))
        return random_action(at, at.legal(), random);
      return lookahead_move(at, is_style ? 1 : spec.effort, 1, nullptr, random);
    });
  }
}

// Of a game that is no duel. Each is handed the true state, so each must play fair by itself.
template <class G>
Bot general_bot(const Typed<G>& game, const BotSpec& spec, Poll poll) {
  if (spec.name == "uct") {
    auto search = std::make_shared<hidden::Search<G>>(game.first, Sampling{spec.effort, 64, false});
    return as_bot(
        game, [=](const G& at, Random& random) { return search->decide(at, random, poll).action; });
  }
  if (spec.name != "style") throw std::invalid_argument(spec.name + " plays only duels");
  return as_bot(game, [is_random = spec.style == "random"](const G& at, Random& random) {
    return is_random ? random_action(at, at.legal(), random) : habit_move(at, nullptr, random);
  });
}

template <class G>
Bot make_bot(const Typed<G>& game, const BotSpec& spec, Poll poll) {
  if (spec.name == "random") {
    return as_bot(
        game, [](const G& at, Random& random) { return random_action(at, at.legal(), random); });
  }
  if constexpr (HasPlayers<G>) {
    if (!is_duel(game.first)) return general_bot(game, spec, poll);
  }
  if (spec.name == "uct") return searcher_bot<Uct<G>>(game, spec.effort);
  if (spec.name != "rave") return heuristic_bot(game, spec, poll);
  if constexpr (HasPlayouts<Bare<G>>) return searcher_bot<Rave<Bare<G>>>(game, spec.effort, poll);
  throw std::invalid_argument("this game has no playouts");
}

}  // namespace sparring::any
