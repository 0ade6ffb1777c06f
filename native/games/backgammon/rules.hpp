// Backgammon without the doubling cube. An action moves one checker by one die.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "games/built_in.hpp"

namespace sparring::backgammon {

// Each side counts the points down to its own home, so its point p is the other's 25 - p.
inline constexpr int kOff = 0, kHome = 6, kBar = 25, kCheckers = 15, kFaces = 6;
using Checkers = std::array<int8_t, kBar + 1>;  // one side's, by point
using Points = uint32_t;                        // bit p is point p

struct Roll {
  int8_t high = 0, low = 0;
  bool operator==(const Roll&) const = default;
};

// The outcomes of a roll. The doubles come last, since a game cannot open with one.
inline constexpr int kMixedRolls = 15;
inline constexpr auto kRolls = [] {
  std::array<Roll, kMixedRolls + kFaces> rolls;
  int count = 0;
  for (int8_t high = 1; high <= kFaces; ++high) {
    for (int8_t low = 1; low < high; ++low) rolls[count++] = {high, low};
    rolls[kMixedRolls + high - 1] = {high, high};
  }
  return rolls;
}();

inline std::string point_name(int point) {
  return point == kBar ? "bar" : point == kOff ? "off" : std::to_string(point);
}

class Backgammon {
 public:
  static constexpr const char* kName = "backgammon";
  static constexpr std::array kSides = {"white", "black"};
  static constexpr int kPass = kBar * kFaces, kActions = kPass + 1, kMostLegal = 2 * kCheckers;
  static constexpr int kMaxReturn = 3;
  static constexpr std::array kShape = {2 * (kBar + 1) + kFaces + 2};

  bool operator==(const Backgammon&) const = default;

  const Checkers& own() const { return own_; }  // of the side whose turn it is
  const Checkers& other() const { return other_; }
  bool over() const { return other_[kOff] == kCheckers; }
  int side() const { return side_; }
  int mover() const { return roll_.high || over() ? side_ : kChance; }
  bool mid_turn() const { return played_ > 0; }

  static int origin(int action) { return action / kFaces + 1; }
  static int die(int action) { return action % kFaces + 1; }
  static int landing(int action) { return std::max(kOff, origin(action) - die(action)); }
  bool hits(int action) const { return landing(action) != kOff && other_[kBar - landing(action)]; }
  // Moving the checkers that are further back first never makes a play illegal.
  static bool comes_before(int action, int other) { return origin(action) > origin(other); }

  std::span<const float> chances() const {
    static constexpr auto kChances = [] {
      std::array<float, 2 * kMixedRolls + kFaces> chances;
      std::ranges::fill(chances, 1.0f / 36);
      std::fill_n(chances.begin(), kMixedRolls, 1.0f / kMixedRolls);
      std::fill_n(chances.begin() + kMixedRolls, kMixedRolls, 2.0f / 36);
      return chances;
    }();
    const std::span all(kChances);
    return is_opening_ ? all.first(kMixedRolls) : all.subspan(kMixedRolls);
  }

  // A player must use both dice if there is a way to, and otherwise the larger if it can be used.
  // With doubles no choice of move changes how many can be made.
  ActionList<kMostLegal> legal() const {
    ActionList<kMostLegal> actions;
    if (over()) return actions;
    if (!roll_.high) {
      for (size_t roll = 0; roll < chances().size(); ++roll) actions.push_back(roll);
      return actions;
    }
    const int larger = next_die(), smaller = played_ == 0 && roll_.low != larger ? roll_.low : 0;
    for (const auto& [first, second] : {std::pair(larger, smaller), std::pair(smaller, larger)}) {
      each_move(smaller ? first : 0, [&, second = second](int action) {
        if (moved(action).movable(second)) actions.push_back(action);
      });
    }
    for (const int only : {larger, smaller}) {
      if (actions.empty()) each_move(only, [&](int action) { actions.push_back(action); });
    }
    if (actions.empty()) actions.push_back(kPass);
    return actions;
  }

  Backgammon after(int action) const {
    if (!roll_.high) return rolled(kRolls[action]);
    if (action == kPass) return handed_over();
    const Backgammon next = moved(action);
    const bool has_dice = next.played_ < (roll_.high == roll_.low ? 4 : 2);
    return has_dice && next.movable(next.next_die()) ? next : next.handed_over();
  }

  // 2 for a gammon, and 3 if the loser also has a checker on the bar or in the winner's home.
  int margin() const {
    if (!over()) return 0;
    const bool is_far_back = std::any_of(own_.end() - kHome - 1, own_.end(), std::identity{});
    return seen_by(side_, own_[kOff] ? -1 : is_far_back ? -3 : -2);
  }
  float result() const { return static_cast<float>(margin()) / kMaxReturn; }

  static int rearmost(const Checkers& checkers) {
    int point = kBar;
    while (point > kOff && !checkers[point]) --point;
    return point;
  }

  static int pips(const Checkers& checkers) {
    int sum = 0;
    for (int point = 1; point <= kBar; ++point) sum += point * checkers[point];
    return sum;
  }

  // Both sides' checkers, how often each face is still to be played, and the race.
  void observe(float* zeros) const {
    zeros = std::ranges::copy(other_, std::ranges::copy(own_, zeros).out).out;
    for (const int face : dice_left()) zeros[face - 1] += 1;
    zeros[kFaces] = pips(own_) - pips(other_);
    zeros[kFaces + 1] = pips(own_) + pips(other_);
  }

  // Player 0's checkers by point, player 1's, whose turn it is, the roll, and the dice left to
  // play.
  std::vector<int> layout() const {
    std::vector<int> numbers;
    for (const Checkers& checkers : {side_ ? other_ : own_, side_ ? own_ : other_}) {
      numbers.insert(numbers.end(), checkers.begin(), checkers.end());
    }
    numbers.insert(numbers.end(), {side_, roll_.high, roll_.low});
    for (const int face : dice_left()) numbers.push_back(face);
    return numbers;
  }

  // At the start of a turn.
  static Backgammon arranged(std::span<const int> layout) {
    Backgammon position;
    const auto rest = layout.subspan(2 * (kBar + 1));
    position.side_ = rest[0] != 0;
    position.is_opening_ = false;
    std::copy_n(&layout[position.side_ ? kBar + 1 : 0], kBar + 1, position.own_.begin());
    std::copy_n(&layout[position.side_ ? 0 : kBar + 1], kBar + 1, position.other_.begin());
    const Roll roll{static_cast<int8_t>(rest[1]), static_cast<int8_t>(rest[2])};
    return roll.high && !position.over() ? position.rolled(roll) : position;
  }

  // A byte for each of the mover's points, from those borne off to the bar, and the same for the
  // other side. Then the higher and lower die, the side, the dice played, the first of those, and
  // whether the game has yet to open.
  static constexpr int kWords = 8;
  void pack(std::span<uint64_t> row) const {
    const Bytes bytes{own_, other_, roll_, side_, played_, first_die_, is_opening_};
    std::memcpy(row.data(), &bytes, sizeof bytes);
  }
  static Backgammon unpack(std::span<const uint64_t> row) {
    Bytes bytes;
    std::memcpy(static_cast<void*>(&bytes), row.data(), sizeof bytes);
    Backgammon made;
    made.own_ = bytes.own, made.other_ = bytes.other, made.side_ = bytes.side & 1;
    made.played_ = bytes.played & 3, made.first_die_ = bytes.first_die;
    made.is_opening_ = bytes.is_opening;
    if (!is_whole(made.own_) || !is_whole(made.other_) ||
        (bytes.roll != Roll{} && !std::ranges::count(kRolls, bytes.roll))) {
      throw std::invalid_argument("that is no position of backgammon");
    }
    return bytes.roll.high ? made.rolled(bytes.roll) : made;
  }

  uint64_t key() const {
    std::array<uint64_t, kWords> row;
    pack(row);
    uint64_t hash = 0;
    for (const uint64_t word : row) hash = Random(hash ^ word).bits();
    return hash;
  }

  static std::string roll_name(int outcome) {
    return std::to_string(10 * kRolls[outcome].high + kRolls[outcome].low);
  }

  // Either die may bear a checker off, and then the larger says so.
  std::string action_name(int action) const {
    if (!roll_.high) return roll_name(action);
    if (action == kPass) return "pass";
    const bool has_twin = played_ == 0 && die(action) > roll_.low && roll_.low >= origin(action);
    return point_name(origin(action)) + "/" + point_name(landing(action)) +
           (hits(action) ? "*" : "") + (has_twin ? "[" + std::to_string(die(action)) + "]" : "");
  }

 private:
  static constexpr Checkers kStart = {0, 0, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, 0,
                                      5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0};

  struct Bytes {
    Checkers own, other;
    Roll roll;
    int8_t side, played, first_die, is_opening, unused[6] = {};
  };
  static_assert(sizeof(Bytes) == kWords * sizeof(uint64_t));

  static bool is_whole(const Checkers& checkers) {
    int sum = 0;
    for (const int8_t count : checkers) sum += static_cast<uint8_t>(count);
    return sum == kCheckers;
  }

  int next_die() const { return first_die_ == roll_.high ? roll_.low : roll_.high; }

  std::vector<int> dice_left() const {
    if (roll_.high == roll_.low) return std::vector<int>(roll_.high ? 4 - played_ : 0, roll_.high);
    return played_ ? std::vector{next_die()} : std::vector<int>{roll_.high, roll_.low};
  }

  // The points from which a checker can move by this die.
  Points movable(int face) const {
    constexpr Points kAtHome = (2 << kHome) - 1;
    const Points ready = own_[kBar] ? 1 << kBar : occupied_, reaching_off = (2 << face) - 1;
    const Points onto_points = ready & ~reaching_off & ~(blocked_ << face);
    if (occupied_ & ~kAtHome) return onto_points;
    // A die that is larger than it needs to be bears off only the checker that is furthest back.
    return onto_points | (occupied_ & 1 << face) | (std::bit_floor(occupied_) & reaching_off);
  }

  template <class Visit>
  void each_move(int face, Visit visit) const {
    for (Points left = face ? movable(face) : 0; left; left ^= std::bit_floor(left)) {
      visit((std::bit_width(left) - 2) * kFaces + face - 1);
    }
  }

  Backgammon rolled(Roll roll) const {
    Backgammon next = *this;
    next.roll_ = roll;
    next.is_opening_ = false;
    for (int point = 1; point <= kBar; ++point) {
      next.occupied_ |= Points{own_[point] > 0} << point;
      next.blocked_ |= Points{point < kBar && other_[kBar - point] > 1} << point;
    }
    return next;
  }

  Backgammon moved(int action) const {
    Backgammon next = *this;
    const int from = origin(action), to = landing(action);
    if (--next.own_[from] == 0) next.occupied_ ^= 1 << from;
    ++next.own_[to];
    next.occupied_ |= (1 << to) & ~(1 << kOff);
    if (hits(action)) {
      next.other_[kBar - to] = 0;
      ++next.other_[kBar];
    }
    ++next.played_;
    next.first_die_ = die(action);
    return next;
  }

  Backgammon handed_over() const {
    Backgammon next;
    next.own_ = other_;
    next.other_ = own_;
    next.side_ = 1 - side_;
    next.is_opening_ = false;
    return next;
  }

  Checkers own_ = kStart, other_ = kStart;
  Points occupied_ = 0, blocked_ = 0;  // for the mover, once the dice are rolled
  Roll roll_;
  int8_t side_ = 0, played_ = 0, first_die_ = 0;
  bool is_opening_ = true;
};

}  // namespace sparring::backgammon
