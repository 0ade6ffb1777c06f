// A hand as people read it.
#pragma once

#include "games/holdem/deal.hpp"

namespace sparring::holdem {

inline std::string move_name(const Betting& betting, int move) {
  if (move == kCall) return betting.to_call() ? "call" : "check";
  return move == kFold ? "fold" : betting.round && !betting.raises ? "bet" : "raise";
}

inline std::string seat_name(const Betting& betting, int seat) {
  return seat == 2 ? "Button" : seat == (betting.players == 2) ? "Small blind" : "Big blind";
}

// With the cards that `viewer` may see, or with -1 all of them.
inline std::string hand_text(const Deal& deal, const History& history, const Betting& now,
                             int viewer) {
  const auto cards = [&](int first, int end, bool are_shown) {
    std::string names;
    for (int i = first; i < std::min(end, deal.size()); ++i)
      names += " " + (are_shown ? card_name(deal.card(i)) : "??");
    return names;
  };
  std::string text;
  for (int seat = 0; seat < now.players; ++seat) {
    const bool is_shown = viewer < 0 || viewer == seat || (now.is_showdown() && now.is_in(seat));
    text += seat_name(now, seat) + ":" + cards(2 * seat, 2 * seat + 2, is_shown) + " (" +
            std::to_string(now.spent[seat]) + " in" + (now.is_in(seat) ? ")\n" : ", folded)\n");
  }
  const std::string board = cards(2 * now.players, deal.size(), true);
  text += (board.empty() ? "" : "Board:" + board + "\n") + "Pot: " + std::to_string(now.pot());
  Betting then(now.players, now.rounds);
  for (int i = 0, round = -1; i < history.size(); then = then.after(history[i++])) {
    constexpr std::array kRounds = {"\nPreflop:", "\nFlop:", "\nTurn:", "\nRiver:"};
    if (round != then.round) text += kRounds[round = then.round];
    text += " " + move_name(then, history[i]);
  }
  return text;
}

}  // namespace sparring::holdem
