// The searches of one game's type, behind the interface of game.hpp.
#pragma once

#include <chrono>

#include "engine/engine.hpp"
#include "games/positions.hpp"
#include "hidden/search.hpp"
#include "interface/game.hpp"
#include "search/batch_search.hpp"
#include "search/self_play.hpp"

namespace sparring::any {

// A game that knows its type, and so can turn rows into positions and back.
template <class G>
struct Typed : Game {
  explicit Typed(G start) : first(std::move(start)) {}

  G at(Row row) const { return Packing<G>::unpack(first, row); }
  std::vector<G> all(Rows rows) const {
    std::vector<G> positions;
    positions.reserve(rows.count);
    for (size_t i = 0; i < rows.count; ++i) positions.push_back(at(rows[i]));
    return positions;
  }
  static void store(const G& position, uint64_t* rows, size_t i) {
    Packing<G>::pack(position, {rows + i * Packing<G>::kStored, Packing<G>::kStored});
  }
  static void append(const G& position, std::vector<uint64_t>& rows) {
    rows.resize(rows.size() + Packing<G>::kStored);
    store(position, &rows.back() + 1 - Packing<G>::kStored, 0);
  }

  const G first;
};

// The part of this type that an argument stands for, which must be of the same game.
template <class Own, class Any>
Own& own(Any& part, const Game& game) {
  if (&part.game != &game) throw std::invalid_argument("that belongs to another game");
  return static_cast<Own&>(part);
}

template <class G>
void add_decision(const Decision<G>& decision, Played& played) {
  Typed<G>::append(decision.position, played.state);
  played.value.push_back(decision.value);
  played.action.push_back(static_cast<int16_t>(decision.action));
  played.legal_count.push_back(static_cast<int16_t>(decision.choices.size()));
  for (const Choice& choice : decision.choices) {
    played.legal.push_back(static_cast<int16_t>(choice.action));
    played.probability.push_back(choice.probability);
    played.visits.push_back(choice.visits);
  }
}

template <class G>
void add_game(const Trajectory<G>& game, Played& played) {
  for (const Decision<G>& decision : game.decisions) add_decision(decision, played);
  played.version.insert(played.version.end(), game.versions.begin(), game.versions.end());
  played.moves.insert(played.moves.end(), game.moves.begin(), game.moves.end());
  played.move_count.push_back(static_cast<int32_t>(game.moves.size()));
  played.length.push_back(static_cast<int32_t>(game.decisions.size()));
  played.opening_moves.push_back(static_cast<int16_t>(game.opening_moves));
  Typed<G>::append(game.last, played.final_state);
}

// A duel has no need of it, so none is compiled for one.
template <class G>
Played sampled_decisions([[maybe_unused]] const Typed<G>& game, [[maybe_unused]] Rows rows,
                         [[maybe_unused]] const Sampling& settings, [[maybe_unused]] uint64_t seed,
                         [[maybe_unused]] Poll poll, [[maybe_unused]] engine::Evaluate<G> network) {
  if constexpr (HasPlayers<G>) {
    if (settings.simulations < 1 || settings.samples < 1)
      throw std::invalid_argument("simulations and samples must be positive");
    hidden::Search<G> search(game.first, settings, std::move(network));
    Played played;
    for (Random seeds(seed); const G& position : game.all(rows)) {
      if (is_over(position) || is_chance(position))
        throw std::invalid_argument("no player is to move");
      Random random(seeds.bits());
      add_decision(search.decide(position, random, poll), played);
      poll();
    }
    return played;
  }
  throw std::invalid_argument("this game has no search over sampled states");
}

template <class G>
struct StartsOf final : Starts {
  explicit StartsOf(const Typed<G>& game) : Starts(game), it(game.first) {}
  void set_opening_moves(int most) override { it.set_opening_moves(most); }
  void set_share(double share) override { it.set_share(share); }
  void push(const Line& line) override { it.push(line); }
  size_t queued() const override { return it.queued(); }

  sparring::Starts<G> it;
};

template <class G, class Interface, class Search>
struct SearchesOf : Interface {
  SearchesOf(const Game& game, Search search) : Interface(game), it(std::move(search)) {}
  size_t waiting() const override { return it.waiting(); }
  void write_leaves(uint64_t* rows) const override {
    for (size_t i = 0; i < it.waiting(); ++i) Typed<G>::store(it.leaf(i), rows, i);
  }

  Search it;
};

template <class G>
struct BatchSearchOf final : SearchesOf<G, BatchSearch, sparring::BatchSearch<G>> {
  using BatchSearchOf::SearchesOf::SearchesOf, BatchSearchOf::SearchesOf::it;
  void advance(const float* logits, const float* values, int32_t) override {
    it.advance(logits, values);
  }
  void hurry() override { it.hurry(); }
  Played decisions() override {
    Played played;
    for (const Decision<G>& decision : it.decisions()) add_decision(decision, played);
    return played;
  }
};

template <class G>
struct SelfPlayOf final : SearchesOf<G, SelfPlay, sparring::SelfPlay<G>> {
  using SelfPlayOf::SearchesOf::SearchesOf, SelfPlayOf::SearchesOf::it;
  void advance(const float* logits, const float* values, int32_t version) override {
    it.advance(logits, values, version);
  }
  void set_games_in_flight(size_t games) override { it.set_games_in_flight(games); }
  void set_opening_temperature(double value) override { it.set_opening_temperature(value); }
  void set_simulations(int simulations) override { it.set_simulations(simulations); }
  size_t finished() const override { return it.finished(); }
  std::pair<int64_t, int64_t> searched() const override { return it.searched(); }
  Played take(size_t limit) override {
    Played played;
    for (const Trajectory<G>& game : it.take(limit)) add_game(game, played);
    return played;
  }
};

template <class G>
struct EngineOf final : Engine {
  EngineOf(const Typed<G>& game, const std::vector<engine::Evaluate<G>>& threads, int leaves,
           size_t bytes, Poll poll)
      : Engine(game), typed(game), it(threads, leaves, bytes, poll) {}
  engine::SearchResult think(Row row, const engine::Limits& limits, uint64_t seed) override {
    return it.think(typed.at(row), limits, seed);
  }

  const Typed<G>& typed;
  engine::Engine<G> it;
};

template <class G>
class EvaluatorOf final : public Evaluator {
 public:
  // It is copied for each use, and with it its working memory.
  EvaluatorOf(const Typed<G>& game, engine::Evaluate<G> evaluate)
      : Evaluator(game), game_(game), evaluate_(std::move(evaluate)) {}

  void evaluate(Rows rows, float* logits, float* values) const override {
    std::fill_n(logits, rows.count * game.actions, 0.0f);  // it may write only the legal ones
    if (rows.count) engine::Evaluate<G>{evaluate_}(game_.all(rows), logits, values);
  }

  bool advance(BatchSearch& searches, double seconds) const override {
    run(own<BatchSearchOf<G>>(searches, game), 0, seconds, [] { return false; });
    return searches.waiting() == 0;
  }

  size_t play(SelfPlay& games, int32_t version, double seconds, size_t enough) const override {
    return run(own<SelfPlayOf<G>>(games, game), version, seconds,
               [&] { return games.finished() >= enough; });
  }

  Played sampled_search(Rows rows, const Sampling& how, uint64_t seed, Poll poll) const override {
    return sampled_decisions(game_, rows, how, seed, poll, evaluate_);
  }

  std::unique_ptr<Engine> engine(int threads, int leaves, size_t bytes, Poll poll) const override {
    if (!is_duel(game_.first)) throw std::invalid_argument("the engine plays only duels");
    if (threads < 1 || threads > game.most_threads || leaves < 1) {
      throw std::invalid_argument("too few or too many threads or leaves");
    }
    return std::make_unique<EngineOf<G>>(game_, std::vector(threads, evaluate_), leaves, bytes,
                                         poll);
  }

 private:
  template <class Searches, class Done>
  size_t run(Searches& searches, int32_t version, double seconds, Done is_done) const {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + std::chrono::duration<double>(seconds);
    const engine::Evaluate<G> evaluate = evaluate_;
    std::vector<G> leaves;
    std::vector<float> logits, values;
    size_t evaluations = 0;
    while (const size_t rows = searches.waiting()) {
      for (size_t i = 0; i < rows; ++i) leaves.push_back(searches.it.leaf(i));
      logits.resize(rows * game.actions);
      values.resize(rows * game.values);
      evaluate(leaves, logits.data(), values.data());
      leaves.clear();
      searches.advance(logits.data(), values.data(), version);
      evaluations += rows;
      if (is_done() || Clock::now() >= end) break;
    }
    return evaluations;
  }

  const Typed<G>& game_;
  engine::Evaluate<G> evaluate_;
};

}  // namespace sparring::any
