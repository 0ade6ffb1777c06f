// Best responses in the real heads-up game, a flop at a time.
#pragma once

#include <atomic>
#include <functional>
#include <unordered_map>

#include "games/holdem/lanes.hpp"
#include "games/holdem/strategy.hpp"

namespace sparring::holdem {

// Writes the mover's chances in each position. They must not depend on the names of the suits.
using Ask = std::function<void(std::span<const Packed>, Mix*)>;

// Of a table, or in flop hold'em of any player that can be asked. Thread-safe.
class Response {
 public:
  using BySeat = std::array<Preflop, 2>;

  Response(const Betting& start, const Strategy* strategy, Ask ask)
      : tree_(start), rounds_(start.rounds), strategy_(strategy), ask_(std::move(ask)) {
    if (!strategy && rounds_ > 2) throw std::invalid_argument("that takes a table");
    sheets_[0] = sheet_of(Hands(0, true), 0);
    for (int round = 2; round < rounds_; ++round) {
      std::vector<uint32_t> rows(strategy->abstraction.buckets[round]->rows());
      std::iota(rows.begin(), rows.end(), 0);
      sheets_[round] = from_table(rows, round);
    }
  }

  // What each seat's starting hands are worth on this flop, as a share of all flops. Before the
  // round `first` it plays as the other does, and the board is the given one. From there it
  // responds.
  BySeat on_flop(const std::vector<int>& board, int first) const {
    const Hands hands(only(board.at(0)) | only(board.at(1)) | only(board.at(2)), rounds_ == 2);
    const std::vector<Lanes> sheet = sheet_of(hands, 1);
    Visitor visitor(*this, first, board, &sheet);
    BySeat values;
    for (visitor.player = 0; visitor.player < 2; ++visitor.player) {
      Visitor::sweep_preflop(visitor, tree_);
      visitor.flops = {};
      Visitor::sweep_flop(visitor, tree_, hands, 1);
      std::copy_n(visitor.flops.begin(), kStartingHands, values[visitor.player].begin());
    }
    return values;
  }

  // Each seat's mean payoff, from the sum of those over all flops.
  std::array<double, 2> payoffs(const BySeat& flops, int first) const {
    Visitor visitor(*this, first, {}, nullptr);
    std::array<double, 2> means;
    for (visitor.player = 0; visitor.player < 2; ++visitor.player) {
      std::ranges::copy(flops[visitor.player], visitor.flops.begin());
      means[visitor.player] = Visitor::sweep_preflop(visitor, tree_);
    }
    return means;
  }

  std::atomic<bool> stopped = false;  // on_flop() then returns at once, with nothing of use

 private:
  class Visitor : public RangeVisitor {
   public:
    using RangeVisitor::sweep_flop, RangeVisitor::sweep_preflop;

    Visitor(const Response& response, int first, std::vector<int> board,
            const std::vector<Lanes>* flop)
        : response_(response), first_(first), board_(std::move(board)), flop_(flop) {}

    void settle(const LaneNode* node, const Lanes* reach, Lanes* values, Lanes* spare) {
      const int round = node->betting.round;
      if (node->mover != kChance) return settle_end(node, reach, values);
      if (round == 1) return settle_line(node, reach, values);
      const int before = kBoardCards[round - 1];
      const float share = 1.0f / (kDeck - before - 4);  // both hands leave so many cards
      if (round <= first_)
        return deal(node, board_.at(before), share * (kDeck - before), reach, values, spare);
      for (int card = 0; card < kDeck && !response_.stopped; ++card) {
        if (!(on->board & only(card))) deal(node, card, share, reach, values, spare);
      }
    }

    void split(const LaneNode* node, const Lanes* reach, Lanes* parts) const {
      const auto [chances, rows] = chances_at(node);
      const Hand* const list = on->list.data();
      with_actions(node, [=, count = hands()](auto actions) {
        for (int i = 0; i < count; ++i) {
          for (int a = 0; a < actions; ++a)
            parts[a * count + i] = reach[i] * chances[a * rows + list[i].row];
        }
      });
    }

    void choose(const LaneNode* node, const Lanes* parts, Lanes* values) const {
      const int count = hands();
      if (node->betting.round >= first_) {
        return with_actions(node, [=](auto actions) {
          for (int i = 0; i < count; ++i) {
            Lanes best = parts[i];
            for (int a = 1; a < actions; ++a)
              best = best > parts[a * count + i] ? best : parts[a * count + i];
            values[i] += best;
          }
        });
      }
      const auto [chances, rows] = chances_at(node);
      for (int a = 0; a < node->actions; ++a) {
        for (int i = 0; i < count; ++i)
          values[i] += parts[a * count + i] * chances[a * rows + on->list[i].row];
      }
    }

   private:
    std::pair<const Lanes*, size_t> chances_at(const LaneNode* node) const {
      const int round = node->betting.round;
      const std::vector<Lanes>& sheet = round == 1 ? *flop_ : response_.sheets_[round];
      const size_t rows = sheet.size() / response_.tree_.slots[round];
      return {sheet.data() + node->slot * rows, rows};
    }

    void deal(const LaneNode* node, int card, float weight, const Lanes* reach, Lanes* values,
              Lanes* spare) {
      const Hands& before = *on;
      const Cards board = before.board | only(card);
      if (!boards_.contains(board))
        boards_.emplace(board, response_.strategy_->abstraction.buckets[node->betting.round]->hands(
                                   board, false));
      const Hands& next = *(on = &boards_.at(board));
      Lanes *next_reach = spare, *next_values = spare + next.size();
      for (const Hand& hand : next.list) *spare++ = reach[before.place[hand.number]];
      spare = std::fill_n(spare, next.size(), Lanes{});
      tabular::sweep(*this, node->children[0], next_reach, next_values, spare);
      for (const Hand& hand : next.list)
        values[before.place[hand.number]] += weight * *next_values++;
      on = &before;
    }

    const Response& response_;
    int first_;
    std::vector<int> board_;
    const std::vector<Lanes>* flop_;
    std::unordered_map<Cards, Hands> boards_;
  };

  // [slots, rows], from mix(turn, row) with the turns in that order.
  template <class MixAt>
  std::vector<Lanes> filled(int round, size_t rows, MixAt mix_at) const {
    std::vector<Lanes> sheet(tree_.slots[round] * rows);
    size_t turn = 0;
    tree_.each_turn(round, [&](const LaneNode* node, int lane) {
      const auto mix_of = mix_at(turn++, node->histories[lane]);
      const int first = node->betting.first_move();
      for (size_t row = 0; row < rows; ++row) {
        const Mix mix = mix_of(row);
        for (int a = 0; a < node->actions; ++a)
          sheet[(node->slot + a) * rows + row][lane] = mix[first + a];
      }
    });
    return sheet;
  }

  std::vector<Lanes> from_table(const std::vector<uint32_t>& rows, int round) const {
    return filled(round, rows.size(), [&](size_t, const History& history) {
      return [&, node = strategy_->abstraction.tree.at(history)](size_t i) {
        return strategy_->mix(node, rows[i]);
      };
    });
  }

  // With a row for each of these hands.
  std::vector<Lanes> sheet_of(const Hands& hands, int round) const {
    if (strategy_) {
      const Buckets::OnBoard buckets = strategy_->abstraction.buckets[round]->on(hands.board);
      std::vector<uint32_t> rows;
      for (const Hand& hand : hands.list) rows.push_back(buckets[hand.number]);
      return from_table(rows, round);
    }
    std::vector<Packed> positions;
    for (const Hand& hand : hands.list) {
      const std::array deals = {deal_for(0, hand.number, hands.board),
                                deal_for(1, hand.number, hands.board)};
      tree_.each_turn(round, [&](const LaneNode* node, int lane) {
        positions.push_back({deals[node->mover], node->histories[lane]});
      });
    }
    std::vector<Mix> mixes(positions.size());
    ask_(positions, mixes.data());
    return filled(round, hands.size(),
                  [&, turns = mixes.size() / hands.size()](size_t turn, const History&) {
                    return [&, turn, turns](size_t i) { return mixes[i * turns + turn]; };
                  });
  }

  // The other seat gets any cards.
  static Deal deal_for(int seat, int hand, Cards board) {
    Deal deal;
    deal.set(2 * seat, Pairs::all().low[hand]);
    deal.set(2 * seat + 1, Pairs::all().high[hand]);
    for (int card = 0, shared = 4, other = 0; card < kDeck; ++card) {
      if (board & only(card)) {
        deal.set(shared++, card);
      } else if (other < 2 && !(Pairs::all().cards[hand] & only(card))) {
        deal.set(2 * (1 - seat) + other++, card);
      }
    }
    return deal;
  }

  LaneTree tree_;
  int rounds_;
  const Strategy* strategy_;
  Ask ask_;
  std::array<std::vector<Lanes>, kMostRounds> sheets_;  // the flop's are made for each board
};

}  // namespace sparring::holdem
