// A position of any game as a value, which owns its row.
#pragma once

#include "games/game.hpp"
#include "interface/game.hpp"

namespace sparring::session {

using any::Game, any::NewRow, any::Row;
using Fact = Game::Fact;

class State {
 public:
  // write(row) is given a row of zeros.
  template <class Write>
  State(const Game& game, Write write)
      : game_(&game), words_(new uint64_t[game.words](), [&game](uint64_t* words) {
          game.release({words, game.words});
          delete[] words;
        }) {
    write(NewRow(words_.get(), game.words));
  }

  // An empty layout stands for the usual start.
  static State arranged(const Game& game, std::span<const int> layout) {
    return {game,
            [&](NewRow out) { layout.empty() ? game.start(out) : game.arrange(layout, {}, out); }};
  }

  operator Row() const { return {words_.get(), game_->words}; }
  any::Rows rows() const { return {words_.get(), 1, game_->words}; }

  double ask(Fact fact) const { return game_->ask(*this, fact); }
  int mover() const { return static_cast<int>(ask(Fact::kMover)); }
  bool over() const { return ask(Fact::kOver); }
  bool rolls() const { return !over() && mover() == kChance; }

  std::vector<int> legal() const {
    std::vector<int> actions;
    game_->legal(*this, actions);
    return actions;
  }
  bool allows(int64_t action) const { return std::ranges::count(legal(), action) > 0; }

  State after(int action) const {
    return {*game_, [&](NewRow out) { game_->play(*this, action, out); }};
  }
  // As if nobody had passed, where passes would end the game.
  State without_passes() const {
    return {*game_, [&](NewRow out) { game_->forget_passes(*this, out); }};
  }

  // A move or a roll, by its chance.
  int random_action(Random& random) const { return game_->bot({"random"}, nullptr)(*this, random); }

 private:
  const Game* game_;
  std::shared_ptr<uint64_t[]> words_;
};

}  // namespace sparring::session
