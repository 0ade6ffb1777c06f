// Monte Carlo CFR and Smooth UCT on an abstraction, for any number of players.
#pragma once

#include <optional>

#include "games/holdem/solver.hpp"
#include "tabular/sampling.hpp"

namespace sparring::holdem {

// One deal, as tabular/sampling.hpp needs it.
struct Episode {
  using Node = const Tree::Node*;

  int players() const { return root()->betting.players; }
  Node root() const { return &tree->root(); }
  int mover(Node node) const { return node->mover; }
  int actions(Node node) const { return node->actions; }
  Node after(Node node, int action) const { return &tree->after(*node, action); }
  Node rolled(Node node, Random&) const { return node; }
  float payoff(Node node, int seat) const {
    const Betting& end = node->betting;
    return shares[seat][end.folded] * end.pot() - end.spent[seat];
  }
  float spread(Node node) const { return node->spread; }
  tabular::Cell* cells(Node node) const {
    return rows[node->betting.round][node->mover] + node->slot;
  }
  Mix scratch(Node) const { return {}; }
  void foresee(Node node) const {
    for (int a = kCall - node->first_move; a < node->actions; ++a) {
      if (const Node next = after(node, a); next->mover >= 0) __builtin_prefetch(cells(next), 1);
    }
  }

  const Tree* tree;
  tabular::Cell* rows[kMostRounds][kMostSeats];
  float shares[kMostSeats][1 << kMostSeats];  // of the pot, by who has folded
};

class SampledSolver : public Solver {
 public:
  // Without a smoothing it is Monte Carlo CFR.
  SampledSolver(const Abstraction& abstraction, int threads,
                std::optional<tabular::Smoothing> smoothing)
      : Solver(abstraction, threads),
        smoothing_(smoothing),
        cells_(first_cell(abstraction.start().rounds)) {}

  std::span<float> numbers() override { return floats_of(cells_); }

  void run(int64_t done, int64_t count, uint64_t seed) override {
    constexpr int64_t kAtOnce = 1024;
    in_parallel((count + kAtOnce - 1) / kAtOnce, [&](int, int64_t part) {
      Random random(Random(seed + part).bits());
      tabular::SmoothUct<Episode> uct(smoothing_.value_or(tabular::Smoothing{}), random);
      const int64_t end = std::min(count, (part + 1) * kAtOnce);
      std::vector<Episode> episodes(smoothing_ ? kUctDeals : kCfrDeals);
      for (int64_t i = part * kAtOnce; i < end; ++i) {
        if (i % episodes.size() == 0) deal(random, episodes);
        const Episode& episode = episodes[i % episodes.size()];
        smoothing_ ? uct.run(episode) : tabular::MonteCarloCfr(episode, done + i, random).run();
      }
    });
  }

  void write(int round, Entry* out) override {
    const Tree& tree = abstraction.tree;
    each_row(round, [&, first = first_cell(round)](size_t row) {
      tree.each_column(round, [&](const Tree::Node& node) {
        const tabular::Cell* cells = cells_.data() + first + row * tree.slots[round] + node.slot;
        out[row * tree.columns[round] + node.column] =
            Entry::of(node, [&](int a) { return cells[a].weight; });
      });
    });
  }

 private:
  // Finding a board's buckets misses the cache, so several deals share one.
  static constexpr int kUctDeals = 32, kCfrDeals = 4;

  size_t first_cell(int round) const {
    size_t cells = 0;
    while (round--)
      cells += size_t{abstraction.buckets[round]->rows()} * abstraction.tree.slots[round];
    return cells;
  }

  void deal(Random& random, std::vector<Episode>& episodes) const {
    const Betting& start = abstraction.start();
    Cards board = 0;
    std::array<Buckets::OnBoard, kMostRounds> rows;
    std::array<tabular::Cell*, kMostRounds> tables;
    for (int round = 0; round < start.rounds; ++round) {
      while (std::popcount(board) < kBoardCards[round]) draw(board, random);
      rows[round] = abstraction.buckets[round]->on(board);
      for (int hand = 0; hand < kHands && smoothing_; hand += 32)  // a line of the cache each
        __builtin_prefetch(rows[round].numbers + hand);
      tables[round] = cells_.data() + first_cell(round);
    }
    for (Episode& episode : episodes) {
      episode.tree = &abstraction.tree;
      Cards used = board;
      Worths worths = {};
      for (int seat = 0; seat < start.players; ++seat) {
        const int card = draw(used, random), hand = hand_of(card, draw(used, random));
        worths[seat] = worth_of(board | Pairs::all().cards[hand]);
        for (int round = 0; round < start.rounds; ++round)
          episode.rows[round][seat] =
              tables[round] + size_t{rows[round][hand]} * abstraction.tree.slots[round];
      }
      for (Betting end = start; end.in_hand(); ++end.folded) {
        for (int seat = 0; seat < start.players; ++seat)
          episode.shares[seat][end.folded] = end.share(seat, worths);
      }
    }
  }

  std::optional<tabular::Smoothing> smoothing_;
  Zeros<tabular::Cell> cells_;
};

}  // namespace sparring::holdem
