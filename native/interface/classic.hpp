// The models that play by their value, and the endgame tables, behind the interface of game.hpp.
#pragma once

#include "interface/lookahead.hpp"
#include "models/classic/rules.hpp"

namespace sparring::any {

template <class G>
struct TablesOf final : Tables {
  using Own = sparring::Tables<Bare<G>>;

  explicit TablesOf(const Typed<G>& game) : Tables(game), typed(game) {}

  size_t size(const Slice& counts) const override { return Own::slice(counts).size(); }
  void add(const Slice& counts, std::span<const uint8_t> bytes) override {
    it.add(Own::slice(counts), entries(counts, bytes));
  }
  void fill(const Slice& counts, std::span<uint8_t> own, std::span<uint8_t> turned, int threads,
            Poll poll) const override {
    const Slice other = {counts[2], counts[3], counts[0], counts[1]};
    solve_slice(it, Own::slice(counts), {entries(counts, own), entries(other, turned)}, threads,
                poll);
  }
  std::array<int, 3> probe(Row row) const override {
    const G position = typed.at(row);
    if (is_over(position)) return {1, outcome(position) * (kTableWin + 1), 0};
    const std::optional<int> score = it.score(position);
    return {score.has_value(), score.value_or(0),
            score.value_or(0) ? it.entry(position)->distance() : 0};
  }

  auto entries(const Slice& counts, std::span<const uint8_t> bytes) const {
    if (bytes.size() != size(counts)) throw std::invalid_argument("that is not the slice's size");
    return reinterpret_cast<typename Own::Entry*>(const_cast<uint8_t*>(bytes.data()));
  }

  const Typed<G>& typed;
  Own it;
};

template <class G>
class SparseOf final : public LookaheadOf<G, Lookahead, sparse::Value<Bare<G>>> {
 public:
  using SparseOf::LookaheadOf::LookaheadOf;

  void use(const Tables& tables) override {
    if constexpr (HasTables<Bare<G>>)
      this->value_.use(&own<const TablesOf<G>>(tables, this->game).it);
  }
  std::unique_ptr<Evaluator> evaluator() const override {
    return std::make_unique<EvaluatorOf<G>>(this->game_, this->value_);
  }
};

template <class G>
class ClassicOf final : public LookaheadOf<G, Classic, Borrowed<Bare<G>>> {
  using B = Bare<G>;
  using Base = LookaheadOf<G, Classic, Borrowed<B>>;
  using Base::game, Base::game_, Base::remembering;

 public:
  ClassicOf(const Typed<G>& game, FeatureValue<B> model)
      : Base(game, model), model_(std::move(model)) {
    this->value_ = model_;
  }

  std::span<float> weights() override { return model_.weights(); }

  void use(const Tables& tables) override {
    if constexpr (HasTables<B>) model_.use(&own<const TablesOf<G>>(tables, game).it);
  }

  std::vector<std::pair<int, float>> features(Row row) const override {
    std::vector<std::pair<int, float>> on;
    model_.each_feature(game_.at(row),
                        [&](int feature, float amount) { on.emplace_back(feature, amount); });
    return on;
  }

  Bot rave(int simulations, Poll poll) const override {
    if constexpr (HasPlayouts<B>) {
      return searcher_bot<Rave<B, LearntPrior<B>>>(game_, simulations, poll,
                                                   LearntPrior<B>{&model_});
    }
    throw std::invalid_argument("this game has no playouts");
  }

  std::unique_ptr<Evaluator> evaluator() const override {
    return std::make_unique<EvaluatorOf<G>>(
        game_, [this](std::span<const G> positions, float* logits, float* values) {
          ValueSearch<B> still(model_, 0);
          for (const B& position : positions) {
            *values++ =
                answer_as_network(still, position, std::exchange(logits, logits + game.actions));
          }
        });
  }

  Played self_play(size_t games, int depth, double epsilon, Starts& starts, int32_t version,
                   uint64_t seed) const override {
    Played played;
    ValueSearch<B> search(model_, depth);
    for (Random random(seed); played.length.size() < games;) {
      Trajectory<G> line = own<StartsOf<G>>(starts, game).it.next(random);
      for (; !line.over(); line.roll_dice(random)) {
        const bool strays = !is_mid_turn(line.last) && random.uniform() < epsilon;
        for (const int action : remembering(search, line.last).choose(line.last, random)) {
          Decision<G>& decision = line.decisions.emplace_back(line.last);
          decision.choice(action).probability = 1;
          decision.value = search.value();
          line.play(decision.action = strays ? any_of(candidates(line.last), random) : action);
          if (strays) break;
        }
      }
      line.versions.assign(line.decisions.size(), version);
      add_game(line, played);
    }
    return played;
  }

  double learn(Rows rows, const Learning& how) override {
    Teacher<B> teacher(model_, rule_named(how.rule), how.depth, how.lambda);
    double squares = 0.0, count = 0.0;
    std::vector<B> met;
    for (size_t i = 0; i < rows.count; ++i) {
      const G position = game_.at(rows[i]);
      if (!is_mid_turn(position) || is_over(position)) met.push_back(position);
      if (!is_over(position)) continue;
      for (const Target<B>& target : teacher.targets(met, result(position))) {
        if (model_.exact(target.position)) continue;
        const float error = model_.correct(target.position, target.low, target.high, how.rate);
        squares += error * error;
        count += 1;
      }
      met.clear();
    }
    return squares / std::max(1.0, count);
  }

 private:
  FeatureValue<B> model_;
};

}  // namespace sparring::any
