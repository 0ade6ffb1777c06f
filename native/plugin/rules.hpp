// The table of functions behind which a game stands if it is not compiled in. Only plain types
// cross it, so the two sides may come from different compilers.
#pragma once

#include <cstdint>

namespace sparring::plugin {

using State = void*;
inline constexpr int kOver = -2;  // a mover, beside 0, 1 and -1 for chance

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
  virtual void observe(State state, float* zeros) = 0;
  virtual double ask(State state, Query query) = 0;

  virtual void ownership(State state, float* zeros) = 0;
  virtual uint64_t hash(State state) = 0;
  virtual bool same(State first, State second) = 0;
  virtual double play_out(State /*state*/, uint32_t /*seed*/) { return 0; }
  // JSON that lasts until the next call: the state's text and board, or with an action, its name.
  virtual const char* show(State /*state*/, int /*action*/) { return "null"; }
};

}  // namespace sparring::plugin
