// A strategy of the abstract game, played in the real one.
#pragma once

#include <memory>

#include "games/holdem/buckets.hpp"
#include "games/holdem/rules.hpp"
#include "games/holdem/tree.hpp"

namespace sparring::holdem {

struct Abstraction {
  const Betting& start() const { return tree.root().betting; }

  Tree tree;
  std::vector<std::shared_ptr<Buckets>> buckets;  // by round
};

using Mix = std::array<float, kMoves>;

// The chances of folding and of raising, in 255ths. The rest is a call.
struct Entry {
  // In proportion to a weight for each of a node's actions. With no weight it calls.
  template <class Weight>
  static Entry of(const Tree::Node& node, Weight weight) {
    Mix mix = {};
    for (int a = 0; a < node.actions; ++a) mix[node.first_move + a] = weight(a);
    const float sum = mix[kFold] + mix[kCall] + mix[kRaise];
    if (!(sum > 0)) return {};
    const int fold = static_cast<int>(mix[kFold] / sum * 255 + 0.5f);
    const int raise = std::min(255 - fold, static_cast<int>(mix[kRaise] / sum * 255 + 0.5f));
    return {static_cast<uint8_t>(fold), static_cast<uint8_t>(raise)};
  }

  // Whatever its bytes are, these add up to 1 over the legal moves.
  Mix mix(const Tree::Node& node) const {
    const int folds = node.first_move == kFold ? fold : 0;
    const int raises =
        node.first_move + node.actions == kMoves ? std::min<int>(raise, 255 - folds) : 0;
    constexpr float kUnit = 1.0f / 255;
    return {folds * kUnit, (255 - folds - raises) * kUnit, raises * kUnit};
  }

  uint8_t fold = 0, raise = 0;
};

// Its tables, [rows, columns] for each round, are the caller's. Thread-safe.
struct Strategy {
  Mix mix(const Tree::Node& node, size_t row) const {
    const int round = node.betting.round;
    return tables[round][row * abstraction.tree.columns[round] + node.column].mix(node);
  }

  Mix mix(const Tree::Node& node, const Deal& deal) const {
    const Betting& betting = node.betting;
    const auto rows =
        abstraction.buckets[betting.round]->on(deal.board(betting.players, betting.round));
    return mix(node, rows[hand_of(deal.card(2 * node.mover), deal.card(2 * node.mover + 1))]);
  }

  // What each seat would win if all now called and checked to the end, as far as the mover can tell
  // from its own cards and from how this strategy bets.
  std::array<double, kMostSeats> checked_down(const Holdem& position, int samples) const {
    constexpr float kSlip = 1e-3f;  // no move is taken for impossible
    const History& history = position.history();
    Betting end = position.betting();
    while (!end.over()) end = end.after(kCall);
    Random random(0);
    std::array<double, kMostSeats> sums = {};
    double weights = 0;
    for (int i = 0; i < samples; ++i) {
      const Deal guess = position.deal().as_guessed_by(position.side(), end.players, random);
      const Tree::Node* node = &abstraction.tree.root();
      double weight = 1;
      for (int ply = 0; ply < history.size();
           node = &abstraction.tree.after_move(*node, history[ply++])) {
        if (node->mover != position.side()) weight *= mix(*node, guess)[history[ply]] + kSlip;
      }
      const Worths worths = guess.completed(end, random).worths(end.players);
      for (int seat = 0; seat < end.players; ++seat)
        sums[seat] += weight * end.payoff(seat, worths);
      weights += weight;
    }
    for (double& sum : sums) sum /= weights;
    return sums;
  }

  const Abstraction& abstraction;
  std::vector<const Entry*> tables;
};

// The mover's chance of beating one random hand at the showdown, over so many deals. Hands that
// differ only in the names of their suits get the same deals.
inline float hand_strength(const Deal& canonical, const Betting& betting, int samples) {
  Random random(canonical.all());
  int points = 0;
  for (int i = 0; i < samples; ++i) {
    Cards used = canonical.hole(0), board = 0, other = 0;
    for (int place = 0; place < kBoardCards[betting.rounds - 1]; ++place) {
      const int card = canonical.card(2 * betting.players + place);
      board |= only(card >= 0 ? card : draw(used |= board, random));
    }
    for (int card = 0; card < 2; ++card) other |= only(draw(used |= board, random));
    const Worth own = worth_of(canonical.hole(0) | board), theirs = worth_of(other | board);
    points += (own > theirs) + (own >= theirs);
  }
  return points / (2.0f * samples);
}

}  // namespace sparring::holdem
