// The game that the module is compiled for: a built-in one, as games/chosen.hpp finds it, or the
// class SPARRING_CLASS in a user's SPARRING_OWN header, whose games end at SPARRING_CAP actions.
#pragma once

#include "interface/compiled.hpp"
#include "plugin/header.hpp"
#include "plugin/position.hpp"
#include "session/session.hpp"

#ifdef SPARRING_OWN
#include SPARRING_OWN
#else
#include "games/chosen.hpp"
#if __has_include(SPARRING_RECORDS(SPARRING_GAME))
#include SPARRING_RECORDS(SPARRING_GAME)
#define SPARRING_HAS_RECORDS
#endif
#endif

namespace sparring {

// A row points to a position of its own.
template <>
struct Packing<plugin::Position> {
  using Position = plugin::Position;
  static constexpr size_t kStored = 1;

  static size_t words(const Position&) { return kStored; }
  static void pack(const Position& position, any::NewRow row) {
    row[0] = reinterpret_cast<uintptr_t>(new Position(position));
  }
  static const Position& unpack(const Position&, any::Row row) { return *held(row); }
  static void release(any::Row row) { delete held(row); }
  static Position* held(any::Row row) { return reinterpret_cast<Position*>(row[0]); }
};

namespace wasm {

inline std::vector<float> observation(const any::Game& game, any::Row row) {
  std::vector<float> numbers(game.grid[0] * game.grid[1] * game.grid[2]);
  std::vector<uint8_t> bits(game.has_bit_planes * numbers.size());
  game.observe(row, -1, game.has_bit_planes ? static_cast<void*>(bits.data()) : numbers.data());
  std::ranges::copy(bits, numbers.begin());
  return numbers;
}

// As sparring/games/drawing.py draws it.
template <class Rules>
std::string drawing(const Rules& own, const any::Game& game, any::Row row) {
  plugin::JsonObject all;
  if constexpr (requires { own.text(); }) all.add("text", own.text());
  if constexpr (requires { own.board(); }) {
    all.add("board", own.board());
  } else if constexpr (StoneGame<Rules> || requires { requires Rules::kPieces == 2; }) {
    const auto [planes, rows, columns] = game.grid;
    const int mover = static_cast<int>(game.ask(row, any::Game::Fact::kMover));
    if (mover == kChance || (!StoneGame<Rules> && game.ask(row, any::Game::Fact::kOver)))
      return all.text();
    const std::vector<float> seen = observation(game, row);
    std::vector board(rows, std::vector<std::string>(columns));
    for (int i = 0; i < 2 * rows * columns; ++i) {
      if (seen[i])
        board[i / columns % rows][i % columns] = i / (rows * columns) == mover ? "X" : "O";
    }
    all.add("board", board);
  }
  return all.text();
}

#ifdef SPARRING_OWN

template <class Own = ::SPARRING_CLASS>
std::unique_ptr<any::Game> make_game(std::span<const int>) {
  static plugin::Header<Own> rules;
  std::array<int, 3> grid = {1, 1, 1};
  std::ranges::copy_backward(Own::kShape, grid.end());
  static plugin::Definition definition{
      .rules = &rules,
      .actions = Own::kActions,
      .max_length = SPARRING_CAP,
      .max_return = 1,
      .planes = grid[0],
      .rows = grid[1],
      .columns = grid[2],
      .returns_at_cap = requires(const Own at) { at.returns_at_cap(); },
      .mid_turn = requires(const Own at) { at.mid_turn(); },
      .winning_move = requires(const Own at) { at.winning_move(); }};
  if constexpr (requires { Own::kRepetitions; }) definition.repetitions = Own::kRepetitions;
  if constexpr (requires { Own::kMaxReturn; }) definition.max_return = Own::kMaxReturn;
  const plugin::Position start(definition, 0, "start", [] { return rules.start(); });
  return std::make_unique<any::Compiled<plugin::Position>>(start);
}

using Rows = Packing<plugin::Position>;

template <class Own>
const Own& own_state(any::Row row) {
  return *static_cast<const Own*>(Rows::held(row)->state());
}

template <class Own = ::SPARRING_CLASS>
session::Display display(const any::Game& game) {
  return {[&game](any::Row row) { return drawing(own_state<Own>(row), game, row); }};
}

template <class Own = ::SPARRING_CLASS>
std::unique_ptr<records::Format> make_format(const any::Game& game) {
  // Each has one word, and no two are alike, as in sparring/games/plugin/game.py.
  const auto names = [](any::Row row) {
    const auto legal = Rows::held(row)->legal();
    auto all = any::listed(legal.size(), [&](int i) {
      std::stringstream words;
      if constexpr (requires { own_state<Own>(row).action_name(0); }) {
        words << own_state<Own>(row).action_name(legal[i]);
      } else {
        words << legal[i];
      }
      std::string name;
      for (std::string word; words >> word;) name += (name.empty() ? "" : "_") + word;
      return name;
    });
    if (std::ranges::any_of(
            all, [&](auto& name) { return name.empty() || std::ranges::count(all, name) > 1; })) {
      for (size_t i = 0; i < all.size(); ++i) all[i] += "=" + std::to_string(legal[i]);
    }
    return all;
  };
  return std::make_unique<records::Format>(game, "", names);
}

#else

inline std::unique_ptr<any::Game> make_game(std::span<const int> start) {
  any::add_built_in<Chosen>();
  return any::built_in_games().begin()->second(start);
}

inline session::Display display(const any::Game& game) {
  const auto& typed = static_cast<const any::Typed<Chosen>&>(game);
  return {.drawing = [&typed](any::Row row) { return drawing(typed.at(row), typed, row); }};
}

inline std::unique_ptr<records::Format> make_format(const any::Game& game) {
#ifdef SPARRING_HAS_RECORDS
  return std::make_unique<SPARRING_GAME::Records>(game);
#else
  return std::make_unique<records::Format>(game, Chosen::kName);
#endif
}

#endif

}  // namespace wasm
}  // namespace sparring
