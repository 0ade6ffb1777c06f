// Chooses and appraises moves where there is no Python. It follows sparring/play/players.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

#include "session/state.hpp"

namespace sparring::session {

// These two are explained in sparring/play/browser/catalog.py.
struct Level {
  int sims, solve;
  double blunders;
  int vary;
  double seconds;
  int depth;
  double temperature;  // above 0 for a model of people, which draws its moves with no search
};

struct Judging {
  int sims, solve, depth;
  double seconds, varied_loss;
};

// Of one move, for the side that makes it.
struct Appraisal {
  int action;
  double value;  // from -1 to 1
  std::optional<int> margin;
};

class Player {
 public:
  // A model with a `lookahead` searches in its own way, and otherwise the tree search asks the
  // evaluator.
  Player(const any::Evaluator& evaluator, const any::Lookahead* lookahead,
         const SearchSettings& search, const Judging& judging)
      : game_(evaluator.game),
        evaluator_(evaluator),
        lookahead_(lookahead),
        search_(search),
        judging_(judging) {}

  // Against a person it passes once the result is plain, and never so that dead stones would count.
  int choose(const State& at, int ply, const Level& level, Random& random) {
    if (!game_.has_territory) return own_move(at, ply, level, random);
    const int pass = game_.actions - 1;
    const State resumed = at.without_passes();
    const bool has_passed = game_.key(resumed) != game_.key(at);
    if (has_passed && game_.count(at).accepts_pass) return pass;
    const int action = own_move(at, ply, level, random);
    return has_passed && action == pass ? own_move(resumed, ply, level, random) : action;
  }

  // Best first. Each move has a search of its own, which is deepened for as long as that is quick.
  std::vector<Appraisal> appraise(const State& at) const {
    constexpr int kSteps[] = {0, 4, 20, 100};  // in hundredths of the most simulations
    std::vector<Appraisal> all;
    if (at.over() || at.rolls()) return all;
    for (const int step : kSteps) {
      const auto started = std::chrono::steady_clock::now();
      all.clear();
      for (const int action : at.legal())
        all.push_back(appraised(at, action, judging_.sims * step / 100));
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
      if (lookahead_ || solves(at, judging_.solve) || taken.count() > judging_.seconds) break;
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Appraisal& each) {
      return std::pair(each.value, each.margin.value_or(0));
    });
    return all;
  }

 private:
  static constexpr size_t kRolls = 12;  // by which a move is judged that leads to dice
  static constexpr size_t kEngineBytes = 64 << 20;
  static constexpr int kLeaves = 4, kUnlimited = 1 << 30, kDeepest = 64;

  int own_move(const State& at, int ply, const Level& level, Random& random) {
    const bool varies = ply < level.vary;
    if (level.temperature > 0) return sampled(at, level.temperature, random);
    if (random.uniform() < level.blunders)
      return game_.bot({"style", 0, "random"}, nullptr)(at, random);
    if (solves(at, level.solve)) return solver_(at).action;
    if (const auto* classic = dynamic_cast<const any::Classic*>(lookahead_); classic && level.sims)
      return classic->rave(level.sims, [] {})(at, random);
    if (lookahead_ && !varies) {
      if (level.depth) return lookahead_->player(level.depth, nullptr)(at, random);
      if (!thinker_) thinker_ = lookahead_->thinker(1, kEngineBytes, nullptr);
      return thinker_->think(at, {level.seconds, level.seconds, kDeepest}, {}, random);
    }
    if (lookahead_) {
      std::vector<Appraisal> all = appraise(at);
      const double least = all[0].value - judging_.varied_loss;
      std::erase_if(all, [&](const Appraisal& each) { return each.value < least; });
      return all[random.below(all.size())].action;
    }
    if (level.sims) return searched(at, level.sims, level.seconds, varies, random.bits()).first;
    if (!engine_) engine_ = evaluator_.engine(1, kLeaves, kEngineBytes, nullptr);
    const auto thought =
        engine_->think(at, {level.seconds, level.seconds, kUnlimited}, random.bits());
    if (!varies || thought.proven) return thought.line[0];
    return drawn(thought.visits, random);
  }

  // In proportion to its weight. Of several exponential clocks, each rings first by its rate.
  template <class Weighted>
  static int drawn(const Weighted& actions, Random& random) {
    std::pair first(-1.0, -1);
    for (const auto& [action, weight] : actions) {
      first = std::max(first, {weight / -std::log(random.uniform()), action});
    }
    return first.second;
  }

  // From the policy, but not among the moves that lose by force, unless all do.
  int sampled(const State& at, double temperature, Random& random) const {
    std::vector<float> logits(game_.actions);
    float value;
    evaluator_.evaluate(at.rows(), logits.data(), &value);
    std::vector<int> safe = at.legal();
    std::erase_if(safe, [&](int action) {
      const State next = at.after(action);
      return next.mover() != at.mover() && next.ask(Fact::kWinsByForce);
    });
    if (safe.empty()) safe = at.legal();
    const float most = logits[std::ranges::max(safe, {}, [&](int each) { return logits[each]; })];
    std::vector<std::pair<int, double>> weights;
    for (const int action : safe)
      weights.emplace_back(action, std::exp((logits[action] - most) / temperature));
    return drawn(weights, random);
  }

  // The move, and the mover's value.
  std::pair<int, float> searched(const State& at, int simulations, double seconds, bool varies,
                                 uint64_t seed) const {
    SearchSettings settings = search_;
    settings.simulations = simulations;
    settings.sampled_moves = settings.explore = varies;
    const int64_t move_number = 0;
    const auto search = game_.batch_search(at.rows(), &move_number, settings, seed, 1, nullptr);
    constexpr double kHour = 3600;
    while (!evaluator_.advance(*search, seconds > 0 ? seconds : kHour)) search->hurry();
    any::Played played = search->decisions();
    game_.release(played.state);
    return {played.action[0], played.value[0]};
  }

  bool solves(const State& at, int empties) const {
    if (empties == 0) return false;
    const std::vector<int> layout = game_.layout(at);
    if (!solver_) solver_ = game_.solver([] {});
    return std::count(layout.begin(), layout.begin() + game_.grid[1] * game_.grid[2], 0) <= empties;
  }

  Appraisal appraised(const State& at, int action, int simulations) const {
    const State next = at.after(action).without_passes();
    if (solves(at, judging_.solve)) {
      const int margin = seen_by(at.mover() != next.mover(), solver_(next).margin);
      return {action, static_cast<double>((margin > 0) - (margin < 0)), margin};
    }
    const auto margin = next.over()
                            ? std::optional<int>(seen_by(at.mover(), next.ask(Fact::kMargin)))
                            : std::nullopt;
    return {action, seen_by(at.mover(), expected(next, simulations, kRolls)), margin};
  }

  // For player 0. Of a roll with more outcomes than `most`, or of one that follows another, a
  // sample.
  double expected(const State& at, int simulations, size_t most) const {
    if (at.over()) return at.ask(Fact::kResult);
    if (lookahead_) return lookahead_->judge(judging_.depth, nullptr)(at);
    if (at.rolls()) {
      const std::vector<int> outcomes = at.legal();
      const std::vector<float> chances = game_.chances(at);
      const bool is_sampled = outcomes.size() > most;
      Random random(game_.key(at));
      double sum = 0;
      for (size_t i = 0; i < std::min(most, outcomes.size()); ++i) {
        const State next = at.after(is_sampled ? at.random_action(random) : outcomes[i]);
        const int share = most > 1 ? 2 * simulations / kRolls : simulations;
        sum += (is_sampled ? 1.0 / most : chances[i]) * expected(next, share, 1);
      }
      return sum;
    }
    if (simulations > 0) return seen_by(at.mover(), searched(at, simulations, 0, false, 0).second);
    std::vector<float> logits(game_.actions);
    float value;
    evaluator_.evaluate(at.rows(), logits.data(), &value);
    return seen_by(at.mover(), value);
  }

  const Game& game_;
  const any::Evaluator& evaluator_;
  const any::Lookahead* lookahead_;
  SearchSettings search_;
  Judging judging_;
  std::unique_ptr<any::Engine> engine_;
  std::unique_ptr<any::Thinker> thinker_;
  mutable std::function<Solution(Row)> solver_;  // made when first needed, and kept for its table
};

}  // namespace sparring::session
