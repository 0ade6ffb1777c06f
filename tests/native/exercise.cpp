// Plays self-play games and bots through the native core, and prints a digest of all it saw.
// test_portability.py builds it with sanitizers, and for other CPUs.
#include <bit>
#include <cstdio>
#include <vector>

#include "bots/alpha_beta.hpp"
#include "bots/minimax.hpp"
#include "bots/mix.hpp"
#include "bots/uct.hpp"
#include "games/chosen.hpp"
#include "games/encoder.hpp"
#include "models/classic/player.hpp"
#include "models/classic/rules.hpp"
#include "search/self_play.hpp"

using namespace sparring;

namespace {

uint64_t digest = 0;

void note(uint64_t value) { digest = Random(digest ^ value).bits(); }

void self_play(Algorithm algorithm) {
  const SearchSettings settings{algorithm, 24,   true, 8,   50.0, 0.15, 1.5, 0.2,
                                0.8,       0.25, 20,   1.5, 0.1,  12,   0.1};
  const Encoder<Chosen> encoder({{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {kCells<Chosen> - 1}}, {0, 59049});
  SelfPlay<Chosen> games(Chosen{}, settings, 12, 7);
  for (size_t played = 0; played < 24;) {
    games.set_games_in_flight(played < 12 ? 8 : 3);
    std::vector<float> logits, values;
    for (size_t row = 0; row < games.waiting(); ++row) {
      uint8_t planes[Chosen::kPlanes * kCells<Chosen>];
      int32_t indices[2];
      encoder.encode(games.leaf(row), planes, indices);
      Random random(games.leaf(row).stones(0) + indices[0] + planes[2 * kCells<Chosen> + 12]);
      for (int a = 0; a < Chosen::kActions; ++a) logits.push_back(random.uniform() * 4);
      values.push_back(random.uniform() * 2 - 1);
    }
    games.advance(logits.data(), values.data(), 0);
    for (const auto& game : games.take(1)) {
      ++played;
      for (const auto& decision : game.decisions) {
        for (const Choice& each : decision.choices) note(std::bit_cast<uint32_t>(each.probability));
        note(std::bit_cast<uint32_t>(decision.value));
        note(decision.action);
      }
    }
  }
}

void learn(Rule rule) {
  Linear<Chosen> linear({{0, 1, 2, 3}, {kCells<Chosen> - 1}}, {0, 84 + 81}, 84, 3);
  Teacher<Chosen> teacher(linear, rule, 2, 0.5f);
  Random random(3);
  Starts<Chosen> starts(Chosen{});
  starts.set_opening_moves(4);
  starts.set_share(0.5);
  starts.push({static_cast<int16_t>(Chosen{}.legal()[0])});
  for (int played = 0; played < 3; ++played) {
    LinearPlayer<Chosen> player(2, 0, nullptr, {&linear});
    const auto game = play_itself(player, starts, 0.1, random);
    std::vector<Chosen> positions;
    for (const auto& decision : game.decisions) positions.push_back(decision.position);
    positions.push_back(game.last);
    for (const auto& [position, low, high] : teacher.targets(positions)) {
      note(std::bit_cast<uint32_t>(linear.correct(position, low, high, 0.1f)));
    }
  }
}

}  // namespace

int main() {
  self_play(Algorithm::kGumbel);
  self_play(Algorithm::kPuct);
  for (const Rule rule : {Rule::kTdLeaf, Rule::kTreeStrap}) learn(rule);
  Random random(1);
  AlphaBeta<Chosen> alpha_beta(3, 3);
  Uct<Chosen> uct(50);
  Solver<Chosen> solver;
  std::vector<float> weights(Mix<Chosen>::kWeights);
  for (float& weight : weights) weight = random.normal();
  for (Chosen position; !position.legal().empty();) {
    note(uct.move(position, random));
    note(mix_move(position, weights.data(), 1, random));
    note(club_move(position, 2, 0.1, random));
    note(expectimax_move(position, 2, &Heuristics<Chosen>::kStyles[0], random));
    if (std::popcount(position.stones(0) | position.stones(1)) >=
        kCells<Chosen> - Solver<Chosen>::kQuickEmpties) {
      note(solver.solve(position).action);
    }
    position = position.after(alpha_beta.move(position, random));
    note(position.stones(0));
  }
  std::printf("%llx\n", static_cast<unsigned long long>(digest));
}
