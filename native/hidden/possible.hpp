// The states that a player cannot tell from the true one. They depend only on what it has seen and
// done, so whatever searches them learns nothing that is hidden.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "games/positions.hpp"

namespace sparring::hidden {

inline uint64_t joined(uint64_t key, uint64_t more) {
  return Random(key ^ Random(more).bits()).bits();
}

// Hashes what the mover observes.
template <Game G>
class Sight {
 public:
  uint64_t operator()(const G& position) {
    if (numbers_.empty()) numbers_.resize((observation_size(position) / kBlock + 1) * kBlock);
    observe(position, numbers_.data());
    uint64_t key = position.mover();
    for (size_t first = 0; first < numbers_.size(); first += kBlock) {
      uint32_t any = 0;  // most blocks are all zeros
      for (size_t i = 0; i < kBlock; ++i) any |= std::bit_cast<uint32_t>(numbers_[first + i]);
      for (size_t i = first; any && i < first + kBlock; ++i) {
        const float number = std::exchange(numbers_[i], 0.0f);
        if (number != 0)
          key =
              0x9E3779B97F4A7C15 * std::rotl(key, 23) + (i << 32 | std::bit_cast<uint32_t>(number));
      }
    }
    return key;
  }

 private:
  static constexpr size_t kBlock = 32;

  std::vector<float> numbers_;  // all zeros between calls
};

// For a game with no resample(): a particle filter. It plays the game again from the start, with
// the mover's own actions and any others, and keeps the lines that look the same at each of the
// mover's turns. That is hopeless after a deal of many cards, and it then finds none.
template <Game G>
class Replay {
 public:
  Replay(const G& start, const G& position) : start_(start), player_(position.mover()) {
    const std::vector<int> moves = position.moves();
    const std::vector<G> line = position.line();
    for (size_t ply = 0; ply < line.size(); ++ply) {
      if (line[ply].mover() != player_) continue;
      turns_.push_back({sight_(line[ply]), ply < moves.size() ? moves[ply] : -1});
    }
  }

  // At most `count`.
  std::vector<G> states(size_t count, Random& random) {
    std::vector<G> found;
    while (found.empty() && plies_ < kMostPlies) {
      found = {start_};
      for (const OwnTurn& turn : turns_) {
        if (!found.empty()) found = through(turn, found, random);
      }
    }
    found.erase(found.begin() + std::min(count, found.size()), found.end());
    return found;
  }

 private:
  static constexpr size_t kParticles = 64, kMostPlies = 100'000;
  static constexpr size_t kTriesForEach = 16, kTriesForAny = 2048;  // lines, up to one turn

  struct OwnTurn {
    uint64_t sight;
    int action;  // -1 for the one that is to be chosen now
  };

  std::vector<G> through(const OwnTurn& turn, const std::vector<G>& before, Random& random) {
    std::vector<G> kept;
    for (size_t tries = 0; kept.size() < kParticles; ++tries) {
      if (kept.empty() ? tries >= kTriesForAny : tries >= kTriesForEach * kParticles) break;
      G at = before[tries % before.size()];
      for (++plies_; !is_over(at) && at.mover() != player_; ++plies_) {
        at = at.after(random_action(at, at.legal(), random));
      }
      if (is_over(at) || sight_(at) != turn.sight) continue;
      if (turn.action < 0) kept.push_back(at);
      if (std::ranges::count(at.legal(), turn.action)) kept.push_back(at.after(turn.action));
    }
    return kept;
  }

  G start_;
  int player_;
  Sight<G> sight_;
  std::vector<OwnTurn> turns_;
  size_t plies_ = 0;
};

// Up to `count` for the mover. Where nothing is hidden there is one.
template <Game G>
std::vector<G> possible_states([[maybe_unused]] const G& start, const G& position,
                               [[maybe_unused]] size_t count, [[maybe_unused]] Random& random) {
  if (!hides(position)) return {position};
  if constexpr (requires { position.line(); }) {
    if (!position.can_resample()) return Replay<G>(start, position).states(count, random);
  }
  std::vector<G> states;
  if constexpr (requires { position.resample(0, random); }) {
    while (states.size() < count) states.push_back(position.resample(position.mover(), random));
  }
  return states;
}

}  // namespace sparring::hidden
