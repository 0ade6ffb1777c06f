"""Small games that are no duel, as users write them."""

import runpy

from support import ROOT

Bluff = runpy.run_path(str(ROOT / "examples/bluff.py"))["Bluff"]


class Inspection:
    """Both choose at once and see nothing. Player 0 should take action 0 with a chance of 1/4."""

    name, actions, hidden, max_return = "inspection", 2, True, 3

    def start(self):
        return ()

    def mover(self, state):
        return len(state) % 2

    def legal(self, state):
        return [0, 1] if len(state) < 2 else []

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        return {(0, 0): 3, (1, 1): 1}.get(state, 0)

    def observe(self, state):
        return [1]


class Ring:
    """Three players add 1 or 2. Whoever reaches 9 wins, and the next in turn comes second."""

    name, actions, players = "ring", 2, 3

    def start(self):
        return (0, 0)

    def mover(self, state):
        return state[1]

    def legal(self, state):
        return [a for a in range(2) if state[0] + a < 9]

    def after(self, state, action):
        return (state[0] + action + 1, (state[1] + 1) % 3)

    def returns(self, state):
        return [(0.25, -0.75, 1)[(seat - state[1]) % 3] for seat in range(3)]

    def observe(self, state):
        return [state[0] == total for total in range(10)]


class Lock:
    """Alone, dial the code. Each right digit before the first wrong one is worth a quarter."""

    name, actions, players = "lock", 3, 1
    code = (2, 0, 1, 2)

    def start(self):
        return ()

    def mover(self, state):
        return 0

    def legal(self, state):
        return [0, 1, 2] if len(state) < 4 and state == self.code[: len(state)] else []

    def after(self, state, action):
        return (*state, action)

    def returns(self, state):
        return sum(map(int.__eq__, state, self.code)) / 4

    def observe(self, state):
        return [len(state) == n for n in range(4)]


HEADER = """
#include <array>
#include <cstdint>
#include <string>
#include <vector>

// Three players each guess a hidden coin, which only player 0 has seen.
struct Guess {
  static constexpr const char* kName = "guess";
  static constexpr int kActions = 2, kPlayers = 3;
  static constexpr bool kHidden = true;
  static constexpr std::array kShape = {2};
  int coin = -1, turn = 0;
  std::array<double, 3> won = {};

  int mover() const { return coin < 0 ? -1 : turn % 3; }
  std::vector<std::pair<int, double>> chances() const { return {{0, 0.5}, {1, 0.5}}; }
  std::vector<int> legal() const { return turn < 3 ? std::vector{0, 1} : std::vector<int>{}; }
  Guess after(int action) const {
    Guess next = *this;
    if (coin < 0) next.coin = action;
    else next.won[next.turn++] = action == coin;
    return next;
  }
  std::array<double, 3> returns() const { return won; }
  void observe(float* zeros, int player) const { if (player == 0) zeros[coin] = 1; }
  Guess resample(int player, uint64_t seed) const {
    Guess other = *this;
    if (player) other.coin = seed % 2;
    return other;
  }
  std::string text(int player) const { return player ? "?" : "coin " + std::to_string(coin); }
};
"""
