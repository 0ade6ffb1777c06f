// The betting abstraction: the column of a strategy's table that each turn has.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "games/holdem/betting.hpp"
#include "tabular/regrets.hpp"

namespace sparring::holdem {

inline constexpr int kWholeRecall = -1;

// A player knows all the betting of the present round. Of the earlier ones it knows everything, or
// else who is still in, the pot to within a factor of 1.41, and who raised last in each of the last
// `recall` rounds. Lines then join, and there are far fewer columns. Stored tables rely on their
// order.
class Tree {
 public:
  struct Node {
    Betting betting;
    int8_t mover;  // or kEnd
    uint8_t first_move, actions;
    uint32_t column = 0, slot = 0;  // in its round. Each of its actions has a slot
    float spread = 0;               // the pot, and half of what may still go into it
    std::array<uint32_t, kMoves> children = {};
  };

  Tree(const Betting& start, int recall) : recall_(recall) {
    if (recall == kWholeRecall && start.players > 2)
      throw std::invalid_argument("three players cannot recall all their betting");
    enter(start, 0);
  }

  const Node& root() const { return nodes_[0]; }
  const Node& after(const Node& node, int action) const { return nodes_[node.children[action]]; }
  const Node& after_move(const Node& node, int move) const {
    return after(node, move - node.first_move);
  }
  const Node& at(const History& history) const {
    const Node* node = &root();
    for (int i = 0, moves = history.size(); i < moves; ++i) node = &after_move(*node, history[i]);
    return *node;
  }

  // Of each column, the first node that has it.
  template <class Visit>
  void each_column(int round, Visit visit) const {
    for (const uint32_t node : owners_[round]) visit(nodes_[node]);
  }

  std::array<uint32_t, kMostRounds> columns = {}, slots = {};  // by round

 private:
  struct Cursor {
    uint32_t column, slot;
  };

  // At the start of a round. `raisers` has two bits for each earlier one, the latest lowest: the
  // last seat to raise, plus one.
  uint32_t enter(const Betting& betting, int raisers) {
    const int round = betting.round, whole = recall_ == kWholeRecall ? nodes_.size() : 0;
    if (recall_ != kWholeRecall) raisers &= (1 << 2 * recall_) - 1;
    const auto [entry, is_new] = entries_.emplace(
        std::tuple(round, betting.folded, betting.spent, raisers, whole), nodes_.size());
    if (!is_new) return entry->second;
    const int pot_class = std::bit_width(unsigned(betting.pot() * betting.pot()));
    const Cursor fresh = {columns[round], slots[round]};
    Cursor cursor =
        firsts_.emplace(std::tuple(round, betting.folded, pot_class, raisers, whole), fresh)
            .first->second;
    return add(betting, raisers << 2, cursor);
  }

  uint32_t add(const Betting& betting, int raisers, Cursor& cursor) {
    const auto number = static_cast<uint32_t>(nodes_.size());
    if (betting.over()) return nodes_.push_back({betting, tabular::kEnd, 0, 0}), number;
    const uint8_t first = betting.first_move(), actions = betting.last_move() - first + 1;
    const float spread = betting.pot() + 0.5f * betting.in_hand() * betting.headroom();
    nodes_.push_back(
        {betting, int8_t(betting.mover), first, actions, cursor.column, cursor.slot, spread});
    if (cursor.column == columns[betting.round]) {
      owners_[betting.round].push_back(number);
      ++columns[betting.round], slots[betting.round] += actions;
    }
    ++cursor.column, cursor.slot += actions;
    for (int a = 0; a < actions; ++a) {
      const Betting next = betting.after(first + a);
      const int now = first + a == kRaise ? (raisers & ~3) | (betting.mover + 1) : raisers;
      const bool ends_round = next.round != betting.round && !next.over();
      const uint32_t child = ends_round ? enter(next, now) : add(next, now, cursor);
      nodes_[number].children[a] = child;
    }
    return number;
  }

  int recall_;
  std::vector<Node> nodes_;
  std::array<std::vector<uint32_t>, kMostRounds> owners_;
  std::map<std::tuple<int, int, std::array<uint8_t, kMostSeats>, int, int>, uint32_t> entries_;
  std::map<std::tuple<int, int, int, int, int>, Cursor> firsts_;
};

}  // namespace sparring::holdem
