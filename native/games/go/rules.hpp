// Go with area scoring, positional superko and no suicide. Two passes end the game, and every stone
// on the board then counts as alive. An action is a cell, or one more than the last for a pass.
#pragma once

#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "games/bundled.hpp"
#include "games/go/planes.hpp"
#include "games/go/playout.hpp"

namespace sparring::go {

class Go {
 public:
  static constexpr const char* kName = "go";
  static constexpr std::array kSides = {"black", "white"};
  // Of the largest board. games/go.py describes each size to the rest of Sparring.
  static constexpr int kActions = kMostCells + 1;
  static constexpr std::array<int, 3> kShape = {kPlanes, kLargest, kLargest};
  static constexpr std::string_view kColumns = "ABCDEFGHJKLMNOPQRST";
  using Actions = ActionList<kActions>;
  using Plain = Stones;

  Go(const Stones& stones = {}) : stones_(stones) {}
  bool operator==(const Go& other) const { return stones_ == other.stones_; }
  explicit operator Stones() const { return stones_; }

  const Stones& stones() const { return stones_; }
  int actions() const { return stones_.cells() + 1; }
  int mover() const { return stones_.turn; }
  int side() const { return stones_.turn; }
  bool mid_turn() const { return false; }
  bool over() const { return stones_.passes >= 2 || stones_.plies >= kLongest * stones_.cells(); }

  Actions legal() const {
    Actions actions = over() ? Actions{} : placings(stones_.chains(), true);
    if (!over()) actions.push_back(stones_.pass());
    return actions;
  }

  // What a bot chooses among: it fills no eye of its own, and passes only when it must or to win.
  Actions candidates() const {
    if (over()) return {};
    Actions actions = pass_would() > 0 ? Actions{} : placings(stones_.chains(), false);
    if (actions.empty()) actions.push_back(stones_.pass());
    return actions;
  }

  Go after(int action) const {
    Go next(stones_);
    next.stones_.play(action);
    next.earlier_ = std::make_shared<Earlier>(Earlier{stones_.hash, stones_.count, earlier_});
    return next;
  }

  // Black's, komi included.
  double counted_lead() const {
    const auto owners = area(stones_.chains());
    return std::accumulate(owners.begin(), owners.end(), -stones_.half_komi / 2.0);
  }
  int margin() const { return static_cast<int>(std::round(counted_lead())); }
  double returns() const { return outcome(*this); }
  double returns_at_cap() const { return returns(); }
  float result() const { return counted_result(counted_lead(), stones_.cells()); }

  void ownership(float* zeros) const {
    const Board board = stones_.chains();
    board.each_point([&, owners = area(board)](int point) { *zeros++ = owners[point]; });
  }

  // For plain UCT.
  double random_result(uint32_t seed) const {
    Random random(seed);
    Playout playout(stones_);
    playout.finish(random, false, [](int, Colour) {});
    return (playout.lead() > 0) - (playout.lead() < 0);
  }

  uint64_t key() const { return stones_.hash + 2 * stones_.passes + stones_.turn; }

  void observe(float* zeros) const { write_planes(stones_, legal(), pass_would(), zeros); }

  // The cells, with 1 for Black and -1 for White, and then the mover, twice the komi, the last
  // action or -1, and the passes in a row.
  std::vector<int> layout() const {
    std::vector<int> numbers;
    for (int cell = 0; cell < stones_.cells(); ++cell)
      numbers.push_back(stones_.held[kBlack][cell] - stones_.held[kWhite][cell]);
    numbers.insert(numbers.end(), {mover(), stones_.half_komi, stones_.last[0], stones_.passes});
    return numbers;
  }

  static Go arranged(std::span<const int> layout) {
    const auto rest = layout.last<4>();
    Stones stones;
    stones.size = static_cast<uint8_t>(std::sqrt(layout.size() - rest.size()));
    for (int cell = 0; cell < stones.cells(); ++cell) {
      if (layout[cell]) stones.flip(cell, layout[cell] > 0 ? kBlack : kWhite);
    }
    stones.turn = rest[0] ? kWhite : kBlack;
    stones.half_komi = static_cast<int16_t>(rest[1]);
    stones.last[0] = static_cast<int16_t>(std::min(rest[2], stones.pass()));
    stones.passes = static_cast<uint8_t>(rest[3]);
    return stones;
  }

  void take_history(const Go& other) { earlier_ = other.earlier_; }

  std::string action_name(int action) const {
    if (action == stones_.pass()) return "pass";
    return kColumns[action % stones_.size] + std::to_string(stones_.size - action / stones_.size);
  }

 private:
  // Moves for each cell, after which the board is counted. Only random play lasts so long.
  static constexpr int kLongest = 4;

  struct Earlier {
    uint64_t hash;
    std::array<int16_t, 2> count;
    std::shared_ptr<const Earlier> before;
  };

  // 1 if a pass would end the game with a win for the mover, and -1 if with a loss.
  int pass_would() const { return stones_.passes ? seen_by(mover(), outcome(*this)) : 0; }

  Actions placings(const Board& board, bool with_eyes) const {
    const Colour turn = stones_.turn;
    // A move can only repeat a position in which the mover had one stone more than now.
    std::vector<uint64_t> banned;
    for (const Earlier* at = earlier_.get(); at; at = at->before.get()) {
      if (at->count[turn] == stones_.count[turn] + 1) banned.push_back(at->hash);
    }
    const auto repeats = [&](int cell) {
      Stones next = stones_;
      next.play(cell);
      return std::ranges::count(banned, next.hash) > 0;
    };
    Actions actions;
    int cell = 0;
    board.each_point([&](int point) {
      if (board.is_legal(point, turn) && (with_eyes || !board.is_eye(point, turn)) &&
          (banned.empty() || !repeats(cell))) {
        actions.push_back(cell);
      }
      cell += 1;
    });
    return actions;
  }

  Stones stones_;
  std::shared_ptr<const Earlier> earlier_;
};

}  // namespace sparring::go
