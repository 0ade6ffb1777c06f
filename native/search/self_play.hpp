// Many self-play games at once. Each waits on one leaf, so a batch has one row for each game.
#pragma once

#include <algorithm>
#include <deque>
#include <utility>
#include <vector>

#include "search/search.hpp"

namespace sparring {

// Use: advance() with the evaluations of the leaves, for ever, and take() what has finished.
// The nth game depends on the seed and the evaluations, not on the batch. Not thread-safe.
template <Game G>
class SelfPlay {
 public:
  // `starts` must outlive it.
  SelfPlay(Starts<G>& starts, const SearchSettings& settings, uint64_t seed)
      : settings_(settings), simulations_(settings.simulations), starts_(starts), seeds_(seed) {}

  // For the searches that start from now on.
  void set_opening_temperature(double temperature) { settings_.opening_temperature = temperature; }
  void set_simulations(int simulations) {
    if (simulations < 1) throw std::invalid_argument("simulations must be positive");
    simulations_ = simulations;
  }

  // More games start at once. Fewer takes effect as games end, so none is thrown away.
  void set_games_in_flight(size_t games) {
    wanted_ = games;
    while (tables_.size() < wanted_)
      deal(tables_.emplace_back(Search<G>(settings_, 0), starts_.start()));
  }

  size_t waiting() const { return tables_.size(); }
  const G& leaf(size_t row) const { return tables_[row].search.leaf(); }

  // logits: [waiting(), actions]; values: [waiting(), value_count()].
  void advance(const float* logits, const float* values, int32_t version) {
    if (std::exchange(version_, version) != version) {
      for (Table& table : tables_) table.outdated = true;
    }
    size_t playing = tables_.size();
    for (size_t row = 0; row < tables_.size(); ++row) {
      Table& table = tables_[row];
      if (row + 1 < tables_.size()) tables_[row + 1].search.prefetch();
      if (table.search.at_root()) {
        table.game.versions.push_back(version);
        table.outdated = false;
      }
      const G& start = starts_.start();
      table.search.resume(logits + row * action_count(start), values + row * value_count(start));
      if (play_on(table)) continue;
      table.game.versions.resize(table.game.decisions.size());
      finished_.push_back(std::move(table.game));
      if (playing > wanted_) {
        table.closed = true;
        --playing;
      } else {
        deal(table);
      }
    }
    if (playing < tables_.size()) std::erase_if(tables_, [](const Table& t) { return t.closed; });
  }

  size_t finished() const { return finished_.size(); }

  // The moves searched so far that will be learnt from, and the simulations allowed for them.
  // They tell the speed of play long before the first games end.
  std::pair<int64_t, int64_t> searched() const { return {moves_searched_, simulations_spent_}; }

  // At most `limit` finished games, oldest first.
  std::vector<Trajectory<G>> take(size_t limit) {
    const auto end = finished_.begin() + std::min(limit, finished_.size());
    std::vector<Trajectory<G>> games(std::move_iterator(finished_.begin()),
                                     std::move_iterator(end));
    finished_.erase(finished_.begin(), end);
    return games;
  }

 private:
  static constexpr int kHurriedSimulations = 2;
  // One game in so many is never hurried, or the network would not learn how to finish one.
  static constexpr size_t kOneGameIn = 6;

  struct Table {
    Table(Search<G> search, const G& start) : search(std::move(search)), game(start) {}

    Search<G> search;
    Trajectory<G> game;
    int simulations = 0;    // of the search in progress, unless it is hurried
    bool outdated = false;  // its tree holds evaluations by earlier weights
    bool closed = false;
    bool may_hurry = false;
    bool hurried = false;  // the rest of the game is played quickly, and not learnt from
  };

  void deal(Table& table) {
    Random& random = table.search.random() = Random(seeds_.bits());
    table.game = starts_.next(random);
    table.hurried = false;
    table.may_hurry = dealt_++ % kOneGameIn != 0;
    const int move = table.game.opening_moves;
    table.search.set_simulations(table.simulations = simulations_);
    table.search.start(table.game.last, move, settings_.root_temperature(move));
  }

  // Whether the last few searches agree on the winner.
  bool is_decided(const Trajectory<G>& game) const {
    constexpr size_t kSearches = 4;
    if (game.decisions.size() < kSearches || !is_duel(game.last)) return false;
    const auto lead = [](const Decision<G>& at) { return seen_by(at.position.mover(), at.value); };
    const float sign = lead(game.decisions.back()) > 0 ? 1 : -1;
    return std::all_of(game.decisions.end() - kSearches, game.decisions.end(),
                       [&](const auto& at) { return sign * lead(at) > settings_.decided_value; });
  }

  // Plays the moves that are decided, until a search needs the network. False if the game ends.
  bool play_on(Table& table) {
    Trajectory<G>& game = table.game;
    while (table.search.done()) {
      const size_t before = game.moves.size();
      Decision<G> decision = table.search.decide();
      game.play(decision.action);
      if (!table.hurried) {
        game.decisions.push_back(std::move(decision));
        ++moves_searched_;
        simulations_spent_ += std::exchange(table.simulations, simulations_);
      }
      game.roll_dice(table.search.random());
      if (game.over()) return false;
      const int move = static_cast<int>(game.moves.size());
      table.hurried = table.hurried || (table.may_hurry && is_decided(game));
      table.search.set_simulations(table.hurried ? kHurriedSimulations : simulations_);
      if (table.outdated) {
        table.search.start(game.last, move, settings_.root_temperature(move));
      } else {
        table.search.follow(std::span(game.moves).subspan(before), game.last,
                            settings_.root_temperature(move));
      }
      if (table.search.done() || !table.search.at_root()) game.versions.push_back(version_);
    }
    return true;
  }

  SearchSettings settings_;
  int simulations_;
  Starts<G>& starts_;
  Random seeds_;
  size_t wanted_ = 0, dealt_ = 0;
  int64_t moves_searched_ = 0, simulations_spent_ = 0;
  int32_t version_ = 0;
  std::vector<Table> tables_;
  std::deque<Trajectory<G>> finished_;
};

}  // namespace sparring
