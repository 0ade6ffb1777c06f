// Go with area scoring, positional superko and no suicide. Two passes end the game, and every stone
// on the board then counts as alive. An action is a cell, or one more than the last for a pass.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "games/built_in.hpp"
#include "games/go/history.hpp"
#include "games/go/planes.hpp"
#include "games/go/playout.hpp"

namespace sparring::go {

class Go {
 public:
  static constexpr const char* kName = "go";
  static constexpr std::array kSides = {"black", "white"};
  static constexpr int kActions = kMostCells + 1;  // on the largest board
  static constexpr std::string_view kColumns = "ABCDEFGHJKLMNOPQRST";
  static constexpr int kWords = Stones::kWords, kSymmetries = 8;
  using Actions = ActionList<kActions>;

  Go(const Stones& stones = {}) : stones_(stones) {}
  bool operator==(const Go&) const = default;

  const Stones& stones() const { return stones_; }
  std::array<int, 3> shape() const { return {kPlanes, stones_.size, stones_.size}; }
  int actions() const { return stones_.cells() + 1; }
  int mover() const { return stones_.turn; }
  bool over() const { return stones_.passes >= 2 || stones_.plies >= kLongest * stones_.cells(); }

  Actions legal() const {
    Actions actions;
    if (over()) return actions;
    placings().each([&](int cell) { actions.push_back(cell); });
    actions.push_back(stones_.pass());
    return actions;
  }

  // What a bot chooses among: it fills no eye of its own, and passes only when it must or to win.
  Actions candidates() const {
    Actions actions;
    if (over()) return actions;
    if (pass_would() <= 0) {
      placings().each([&, board = stones_.chains()](int cell) {
        if (!board.is_eye(board.point_of(cell), stones_.turn)) actions.push_back(cell);
      });
    }
    if (actions.empty()) actions.push_back(stones_.pass());
    return actions;
  }

  Go after(int action) const {
    Go next = *this;
    with_grid(stones_.size, [&](const auto& grid) { next.play(grid, action); });
    return next;
  }

  int margin() const { return static_cast<int>(std::round(lead(stones_))); }
  float result() const { return counted_result(lead(stones_), stones_.cells()); }

  void ownership(float* zeros) const { add_owners(stones_, zeros); }

  // For plain UCT.
  double random_result(uint32_t seed) const {
    Random random(seed);
    Playout playout(stones_);
    playout.finish(random, false, [](int, Colour) {});
    return playout.result();
  }

  // The plies are part of it, so that no line of play comes back to a key.
  uint64_t key() const {
    Stones keyed = stones_;
    keyed.last = {};
    std::array<uint64_t, kWords> stored;
    keyed.pack(stored.data());
    uint64_t key = 0;
    for (const uint64_t word : stored) key = Random(key ^ word).bits();
    return key;
  }

  // After the stored form come the cells that have had a stone, and a hash for each ply.
  int words() const { return kWords + used_words() + kLongest * stones_.cells(); }

  void pack(std::span<uint64_t> row) const {
    stones_.pack(row.data());
    if (row.size() == kWords) return;
    for (int i = 0; i < used_words(); ++i) row[kWords + i] = history_.used().word(i);
    history_.write(row.subspan(kWords + used_words()));
  }

  // On a board of this size. The row has words(), or only kWords and then no history.
  Go unpack(std::span<const uint64_t> row) const {
    Go made(Stones::unpack(row.data(), stones_.size));
    if (std::ssize(row) < words()) return made;
    const Cells used =
        Cells::of_words([&](int i) { return i < used_words() ? row[kWords + i] : 0; });
    made.history_ = History(used, row.subspan(kWords + used_words()));
    return made;
  }

  // Symmetries are in the order of where they send cell 0, and then cell 1.
  int map_cell(int symmetry, int cell) const {
    const int size = stones_.size;
    int row = cell / size, column = cell % size;
    if ((symmetry ^ symmetry >> 2) & 1) std::swap(row, column);
    return (symmetry & 4 ? size - 1 - row : row) * size +
           (symmetry & 2 ? size - 1 - column : column);
  }
  int map_action(int symmetry, int action) const {
    return action < 0 || action == stones_.pass() ? action : map_cell(symmetry, action);
  }

  // It has no history.
  Go transformed(int symmetry) const {
    Stones turned = stones_;
    for (Cells* set : {&turned.held[kBlack], &turned.held[kWhite], &turned.forbidden})
      std::exchange(*set, {}).each([&](int cell) { set->add(map_cell(symmetry, cell)); });
    for (int16_t& action : turned.last) action = static_cast<int16_t>(map_action(symmetry, action));
    return turned;
  }

  void observe(float* zeros) const {
    with_grid(stones_.size,
              [&](const auto& grid) { write_planes(grid, stones_, over(), pass_would(), zeros); });
  }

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
      if (layout[cell]) stones.held[layout[cell] > 0 ? kBlack : kWhite].add(cell);
    }
    stones.turn = rest[0] ? kWhite : kBlack;
    stones.half_komi = static_cast<int16_t>(rest[1]);
    stones.last[0] = static_cast<int16_t>(std::clamp(rest[2], -1, stones.pass()));
    stones.passes = static_cast<uint8_t>(std::clamp(rest[3], 0, 2));
    Go made(stones);
    made.take_history(Go());
    return made;
  }

  void take_history(const Go& other) {
    history_ = other.history_;
    with_grid(stones_.size, [&](const auto& grid) { forbid(stones_.sides(grid, stones_.turn)); });
  }

  std::string action_name(int action) const {
    if (action == stones_.pass()) return "pass";
    return kColumns[action % stones_.size] + std::to_string(stones_.size - action / stones_.size);
  }

 private:
  // Moves for each cell, after which the board is counted. Only random play lasts so long.
  static constexpr int kLongest = 4;

  int used_words() const { return (stones_.cells() + 63) / 64; }

  // 1 if a pass would end the game with a win for the mover, and -1 if with a loss.
  int pass_would() const { return stones_.passes ? seen_by(mover(), outcome(*this)) : 0; }

  Cells placings() const {
    const auto& [black, white] = stones_.held;
    return grid_of<Cells>(stones_.size).all - black - white - stones_.forbidden;
  }

  // Of the stones alone, whoever is to move. `sides` is the mover's view of them.
  template <class Set>
  uint64_t hash(const Sides<Set>& sides) const {
    uint64_t hash = 0;
    for (const Set& set : {mover() ? sides.other : sides.own, mover() ? sides.own : sides.other}) {
      for (int i = 0; i < Set::kWords; ++i) hash = Random(hash ^ set.word(i)).bits();
    }
    return hash;
  }

  template <class Set>
  void play(const Grid<Set>& grid, int action) {
    Sides sides = stones_.sides(grid, stones_.turn);
    history_.add(hash(sides), sides.own | sides.other);
    if (action != stones_.pass()) sides.play(Set::only(action));
    stones_.held[stones_.turn] = sides.own;
    stones_.turn = opponent(stones_.turn);
    stones_.held[stones_.turn] = sides.other;
    stones_.passes = action == stones_.pass() ? stones_.passes + 1 : 0;
    stones_.last = {static_cast<int16_t>(action), stones_.last[0]};
    stones_.plies += 1;
    forbid(sides.swapped());
  }

  // Works out where the mover, whose view this is, may not play.
  template <class Set>
  void forbid(const Sides<Set>& sides) {
    const Grid<Set>& grid = *sides.grid;
    const Set empty = sides.empty();
    const Set lone = empty - grid.beside(empty);
    const Set near = grid.beside(lone | (empty & history_.used()));  // no other stone matters
    const Set captures = grid.beside(sides.in_atari(near, sides.other));
    const Set friends = grid.beside(lone - captures) & sides.own;
    const Set suicides =
        lone - captures - grid.beside(friends - sides.in_atari(friends, sides.own));
    stones_.forbidden = suicides | history_.repeating(empty - suicides, [&](int cell) {
      Sides next = sides;
      next.own.add(cell);
      if (captures[cell]) next.play(Set::only(cell));
      return hash(next);
    });
  }

  Stones stones_;
  History history_;
};

}  // namespace sparring::go
