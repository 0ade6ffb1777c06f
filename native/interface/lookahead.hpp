// The searches over a model's value, for one game's type, behind the interface of game.hpp.
#pragma once

#include "bots/pvs/team.hpp"
#include "interface/bots.hpp"
#include "models/classic/value_search.hpp"
#include "models/sparse/value.hpp"

namespace sparring::any {

template <class G>
std::span<const uint32_t> earlier_keys([[maybe_unused]] const G& position) {
  if constexpr (requires { position.earlier(); }) return position.earlier();
  return {};
}

template <class G, class Value>
struct ThinkerOf final : Thinker {
  ThinkerOf(const Typed<G>& game, const Value& value, int threads, size_t bytes, Poll poll)
      : Thinker(game), typed(game), team(value, threads, bytes, poll) {}
  int think(Row row, const Deepening& limits, const SearchListener& listener, Random&) override {
    const G position = typed.at(row);
    return team.think(position, earlier_keys(position), limits, listener);
  }

  const Typed<G>& typed;
  pvs::Team<Bare<G>, Value> team;
};

// Expectimax has one thread, and no table.
template <HasChance G, class Value>
struct ThinkerOf<G, Value> final : Thinker {
  ThinkerOf(const Typed<G>& game, const Value& value, int, size_t, Poll)
      : Thinker(game), typed(game), value(value) {}
  int think(Row row, const Deepening& limits, const SearchListener&, Random& random) override {
    return ValueSearch<G>(value, limits.depth).choose(typed.at(row), random, limits.usual)[0];
  }

  const Typed<G>& typed;
  Value value;
};

// Each search gets its own copy of the value.
template <class G, class Interface, class Value>
class LookaheadOf : public Interface {
 public:
  LookaheadOf(const Typed<G>& game, Value value)
      : Interface(game), game_(game), value_(std::move(value)) {}

  std::function<float(Row)> judge(int depth, Poll poll) const override {
    return [this, search = new_search(depth, poll)](Row row) {
      const G position = game_.at(row);
      return is_over(position) ? result(position) : remembering(*search, position).value(position);
    };
  }

  Bot player(int depth, Poll poll) const override {
    return as_bot(game_,
                  [search = new_search(std::max(1, depth), poll)](const G& at, Random& random) {
                    return remembering(*search, at).choose(at, random)[0];
                  });
  }

  std::unique_ptr<Thinker> thinker(int threads, size_t bytes, Poll poll) const override {
    if (threads < 1 || threads > game_.most_threads)
      throw std::invalid_argument("too few or too many threads");
    return std::make_unique<ThinkerOf<G, Value>>(game_, value_, threads, bytes, poll);
  }

 protected:
  using Search = ValueSearch<Bare<G>, Value>;

  static Search& remembering(Search& search, const G& position) {
    if constexpr (!HasChance<G>) search.remember(earlier_keys(position));
    return search;
  }

  const Typed<G>& game_;
  Value value_;

 private:
  auto new_search(int depth, Poll poll) const {
    return std::make_shared<Search>(value_, depth, poll);
  }
};

}  // namespace sparring::any
