// The interface of game.hpp for one game's type. What that type lacks is left out here.
#pragma once

#include "interface/classic.hpp"
#include "interface/description.hpp"
#include "models/pattern/evaluator.hpp"
#include "models/resnet/network.hpp"

namespace sparring::any {

template <sparring::Game G>
class Compiled : public Typed<G> {
  using B = Bare<G>;
  using Fact = Game::Fact;

 public:
  using Typed<G>::at, Typed<G>::first;

  explicit Compiled(G start) : Typed<G>(std::move(start)) {
    const std::vector<int> shape = shape_of(first);
    std::ranges::copy_backward(shape, this->grid.end());
    this->players = player_count(first);
    this->values = value_count(first);
    this->hides = sparring::hides(first);
    this->is_opposed = sparring::is_opposed(first);
    this->actions = action_count(first);
    this->styles = static_cast<int>(style_names<B>(first).size());
    this->words = Packing<G>::words(first);
    this->stored_words = Packing<G>::kStored;
    this->has_bit_planes = StoneGame<G>;
    this->has_territory = HasCounting<G>;
  }

  std::string description() const override { return describe(first, *this); }
  void start(NewRow out) const override { Packing<G>::pack(first, out); }
  void release([[maybe_unused]] Row row) const override {
    if constexpr (requires { Packing<G>::release(row); }) Packing<G>::release(row);
  }
  uint64_t key(Row row) const override { return hash_of(at(row)); }

  double ask(Row row, Fact fact) const override {
    const G position = at(row);
    switch (fact) {
      case Fact::kMover:
        return position.mover();
      case Fact::kOver:
        return is_over(position);
      case Fact::kMidTurn:
        return is_mid_turn(position);
      case Fact::kForcing:
        return is_forcing(position);
      case Fact::kWinsByForce:
        return !is_over(position) && forced_win(position) >= 0;
      case Fact::kMargin:
        return position.margin();
      case Fact::kCapped:
        if constexpr (requires { position.capped(); }) return position.capped();
        return false;
      default:
        return result(position);
    }
  }

  void returns(Row row, double* out) const override {
    const G position = at(row);
    for (int player = 0; player < this->players; ++player)
      out[player] = return_of(position, player);
  }

  void legal(Row row, std::vector<int>& out) const override {
    const G position = at(row);
    for (const int action : position.legal()) out.push_back(action);
  }

  std::vector<float> chances([[maybe_unused]] Row row) const override {
    if constexpr (HasChance<G>) {
      const G position = at(row);
      if (!is_chance(position)) return {};
      const auto shares = position.chances();
      return {shares.begin(), shares.end()};
    }
    return {};
  }

  void play(Row row, int64_t action, NewRow out) const override {
    const G position = at(row);
    Packing<G>::pack(position.after(checked(position, action)), out);
  }

  void transform(Row row, int symmetry, NewRow out) const override {
    if (symmetry == 0) return Packing<G>::pack(at(row), out);
    if constexpr (HasSymmetries<G>) {
      if (0 < symmetry && symmetry < G::kSymmetries)
        return Packing<G>::pack(at(row).transformed(symmetry), out);
    }
    throw std::invalid_argument("no such symmetry");
  }

  void observe(Row row, int player, void* zeros) const override {
    using Number = std::conditional_t<StoneGame<G>, uint8_t, float>;
    sparring::observe(at(row.first(this->stored_words)), static_cast<Number*>(zeros), player);
  }

  void ownership(Row row, [[maybe_unused]] float* zeros) const override {
    const G position = at(row);
    if constexpr (StoneGame<G>) {
      for (int cell = 0; cell < kCells<G>; ++cell) zeros[cell] = stone_on(position, cell);
    } else if constexpr (requires { position.ownership(zeros); }) {
      position.ownership(zeros);
    }
  }

  std::vector<uint64_t> possible(Row row, size_t count, Random& random) const override {
    std::vector<uint64_t> rows;
    for (const G& each : hidden::possible_states(first, at(row), count, random)) {
      Typed<G>::append(each, rows);
    }
    return rows;
  }

  uint64_t perft(Row row, int depth, int ended, Poll poll) const override {
    if constexpr (HasFreeOrder<G>) return count_turns<B>(at(row), depth, poll);
    return sparring::perft<B>(at(row), depth, ended, poll);
  }

  std::vector<int> layout(Row row) const override { return layout_of(at(row)); }

  void arrange(std::span<const int> layout, Row instead_of, NewRow out) const override {
    if (layout.size() != layout_of(first).size()) throw std::invalid_argument("no such layout");
    G made = arranged<B>(layout);
    if constexpr (requires { made.take_history(made); }) {
      if (!instead_of.empty()) made.take_history(at(instead_of));
    }
    Packing<G>::pack(made, out);
  }

  std::string text([[maybe_unused]] Row row, [[maybe_unused]] int player) const override {
    if constexpr (requires { G::kName; } && requires { first.text(player); })
      return at(row).text(player);
    return {};
  }

  std::string action_name(Row row, int action) const override {
    const G position = at(row);
    return position.action_name(checked(position, action));
  }

  std::string turn_name(Row row, std::span<const int> actions) const override {
    if (actions.empty() || actions.size() > kLongestTurn)
      throw std::invalid_argument("no such turn");
    Turn<B> turn{at(row)};
    for (const int action : actions) {
      turn.after = turn.after.after(checked(turn.after, action));
      turn.actions.push_back(action);
    }
    return sparring::turn_name<B>(at(row), turn);
  }

  std::vector<NamedTurn> turns(Row row, const std::optional<std::string>& text) const override {
    const G position = at(row);
    std::vector<Turn<B>> found;
    if (is_over(position)) return {};
    if (text) found = turns_named<B>(position, *text);
    if (!text) list_turns<B>(position, found);
    std::vector<NamedTurn> named;
    for (const Turn<B>& turn : found) {
      named.push_back(
          {sparring::turn_name<B>(position, turn), {turn.actions.begin(), turn.actions.end()}});
    }
    return named;
  }

  Bot bot(const BotSpec& spec, Poll poll) const override { return make_bot(*this, spec, poll); }

  void heuristics(Row row, float* out) const override {
    const G position = at(row);
    if constexpr (HasHeuristics<B>) {
      for (const Style<B>& style : Heuristics<B>::kStyles) *out++ = style.score(position);
    } else if (this->styles > 1) {
      *out = is_over(position) ? 0 : heuristic_of(position);
    }
  }

  int mix_move(Row row, std::span<const float> weights, int depth, Random& random) const override {
    const int likings = StoneGame<G> ? this->grid[1] * this->grid[2] : this->actions;
    if (std::ssize(weights) != this->styles - 1 + likings)
      throw std::invalid_argument("too few or too many weights");
    if constexpr (HasHeuristics<B>) {
      return sparring::mix_move<B>(at(row), weights.data(), depth, random);
    } else {
      if constexpr (HasPlayers<G>) {
        if (!is_duel(first)) return habit_move(at(row), &weights[this->styles - 1], random);
      }
      return lookahead_move(at(row), depth, weights[0], &weights[1], random);
    }
  }

  std::function<Solution(Row)> solver([[maybe_unused]] Poll poll) const override {
    if constexpr (HasSolver<G>) {
      return [this, it = std::make_shared<Solver<G>>(poll)](Row row) { return it->solve(at(row)); };
    }
    throw std::invalid_argument("this game has no solver");
  }

  std::vector<float> territory([[maybe_unused]] Row row,
                               [[maybe_unused]] int playouts) const override {
    if constexpr (requires { Playouts<B>::territory(first, 0); })
      return Playouts<B>::territory(at(row), playouts);
    throw std::invalid_argument("this game has no territory");
  }

  Count count([[maybe_unused]] Row row) const override {
    if constexpr (HasCounting<G>) return Counting<G>::count(at(row));
    throw std::invalid_argument("this game has no territory");
  }

  void forget_passes(Row row, NewRow out) const override {
    if constexpr (HasCounting<G>)
      return Packing<G>::pack(Counting<G>::without_passes(at(row)), out);
    Packing<G>::pack(at(row), out);
  }

  std::unique_ptr<Starts> starts() const override { return std::make_unique<StartsOf<G>>(*this); }

  std::unique_ptr<SelfPlay> self_play(const SearchSettings& settings, Starts& starts,
                                      uint64_t seed) const override {
    auto& queue = own<StartsOf<G>>(starts, *this).it;
    return std::make_unique<SelfPlayOf<G>>(*this, sparring::SelfPlay<G>(queue, settings, seed));
  }

  std::unique_ptr<BatchSearch> batch_search(Rows rows, const int64_t* move_numbers,
                                            const SearchSettings& settings, uint64_t seed,
                                            int width, const BatchSearch* earlier) const override {
    const auto* trees = earlier ? &own<const BatchSearchOf<G>>(*earlier, *this).it : nullptr;
    return std::make_unique<BatchSearchOf<G>>(
        *this,
        sparring::BatchSearch<G>(this->all(rows), move_numbers, settings, seed, width, trees));
  }

  Played sampled_search(Rows rows, const Sampling& how, uint64_t seed, Poll poll) const override {
    return sampled_decisions<G>(*this, rows, how, seed, poll, {});
  }

  std::unique_ptr<Evaluator> evaluator(Evaluate evaluate) const override {
    return std::make_unique<EvaluatorOf<G>>(
        *this, [=](std::span<const G> positions, float* logits, float* values) {
          const auto write = [&](uint64_t* rows) {
            for (size_t i = 0; i < positions.size(); ++i) Typed<G>::store(positions[i], rows, i);
          };
          evaluate(positions.size(), write, logits, values);
        });
  }

  std::unique_ptr<Evaluator> kernel(
      std::shared_ptr<const pattern::Network> network) const override {
    return std::make_unique<EvaluatorOf<G>>(*this, pattern::Evaluator<G>(network, this->first));
  }

  std::unique_ptr<Evaluator> kernel(std::shared_ptr<const resnet::Network> network) const override {
    require_fit(network->header, observation_size(first), this->actions, this->values);
    auto evaluate = [network, pass = resnet::Pass(*network)](std::span<const G> positions,
                                                             float* logits, float* values) mutable {
      for (size_t i = 0; i < positions.size(); ++i) {
        sparring::observe(positions[i], pass.blank_observation());
        pass.evaluate(logits + i * network->header.actions, values + i * network->header.values);
      }
    };
    return std::make_unique<EvaluatorOf<G>>(*this, std::move(evaluate));
  }

  std::unique_ptr<Lookahead> sparse([[maybe_unused]] std::span<const char> packed) const override {
    if constexpr (HasMovingPieces<B>) {
      return std::make_unique<SparseOf<G>>(
          *this, sparse::Value<B>(std::make_shared<sparse::Network>(packed)));
    }
    throw std::invalid_argument("this game has no moving pieces");
  }

  std::unique_ptr<Classic> classic(const Patterns& patterns, int stages,
                                   int hidden) const override {
    if constexpr (StoneGame<G>) {
      Features<G> features(patterns.groups, patterns.offsets, patterns.table_size);
      return std::make_unique<ClassicOf<G>>(*this,
                                            FeatureValue<G>(stages, hidden, std::move(features)));
    } else if constexpr (HasFeatures<B>) {
      return std::make_unique<ClassicOf<G>>(*this, FeatureValue<B>(stages, hidden));
    }
    throw std::invalid_argument("this game has no features");
  }

  std::unique_ptr<Tables> tables() const override {
    if constexpr (HasTables<B>) return std::make_unique<TablesOf<G>>(*this);
    throw std::invalid_argument("this game has no tables");
  }

 private:
  template <class Position>
  static int checked(const Position& position, int64_t action) {
    if (std::ranges::count(position.legal(), action)) return static_cast<int>(action);
    throw std::invalid_argument("illegal action " + std::to_string(action));
  }
};

// CMakeLists.txt writes a source file for each built-in game that calls this.
template <sparring::Game G>
bool add_built_in() {
  const auto make = [](std::span<const int> start) -> std::unique_ptr<Game> {
    return std::make_unique<Compiled<G>>(start.empty() ? G{} : G(arranged<Bare<G>>(start)));
  };
  return built_in_games().emplace(G::kName, make).second;
}

}  // namespace sparring::any
