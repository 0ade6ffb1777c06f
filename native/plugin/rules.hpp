// The table of functions behind which a game stands if it is not compiled in. Only plain types
// cross it, so the two sides may come from different compilers.
#pragma once

#include <cstdint>

namespace sparring::plugin {

using State = void*;
inline constexpr int kOver = -2;  // a mover, beside the players and -1 for chance
inline constexpr int kMostScores = 8;

class Actions {
 public:
  virtual void add(long long action, double chance) = 0;
};

enum class Query { kReturns, kReturnsAtCap, kHeuristic, kMidTurn, kWinningMove };

// Any of these may throw. The optional ones are called only if the game says that it has them.
class Rules {
 public:
  virtual State start() = 0;
  virtual State after(State state, int action) = 0;
  virtual void release(State state) = 0;
  // Returns the mover, and adds the legal actions or the outcomes of a roll.
  virtual int expand(State state, Actions& actions) = 0;
  virtual void observe(State state, int player, float* zeros) = 0;
  virtual double ask(State state, Query query) = 0;

  // Each player's, for kReturns or kReturnsAtCap. Returns how many it gave, of which `out` has room
  // for kMostScores.
  virtual int scores(State state, Query query, double* out) = 0;
  virtual State resample(State state, int player, uint64_t seed) = 0;
  virtual void ownership(State state, float* zeros) = 0;
  virtual uint64_t hash(State state) = 0;
  virtual bool same(State first, State second) = 0;
  // With `goes_on`, it may go on with the random numbers of its last call, which is quicker.
  virtual void play_out(State /*state*/, uint32_t /*seed*/, bool /*goes_on*/, double* /*scores*/) {}
  // JSON that lasts until the next call: the state's text and board as a player sees them, or as
  // -1 does, who sees all. With an action, it is that action's name.
  virtual const char* show(State /*state*/, int /*action*/, int /*player*/) { return "null"; }
};

}  // namespace sparring::plugin
