// Quick games to the end, in which neither side fills its own eyes.
#pragma once

#include <bitset>
#include <string_view>

#include "games/go/area.hpp"

namespace sparring::go {

// MoGo's shapes (Gelly, Wang, Munos and Teytaud, 2006), which call for a move in their middle. X
// and O are the two colours, either way round. x is anything but X, o anything but O, # the edge.
class Shapes {
 public:
  static bool match(const Board& board, int point) {
    static const Shapes shapes;
    int code = 0;
    for (const int cell : kAround)
      code = 4 * code + board.at(point + (cell / 3 - 1) * board.stride() + cell % 3 - 1);
    return shapes.known_[code];
  }

 private:
  static constexpr std::array kAround = {0, 1, 2, 3, 5, 6, 7, 8};
  static constexpr std::string_view kDrawn[] = {
      "XOX...???", "XO....?.?", "XO?X..?.?", "XOO...?.?",   // hane
      "XO?O.o?o?", "XO?O.X???", "?X?O.Oooo",                // cut
      "X.?O.?###", "?X?x.O###", "?XO?.?###", "?XOO.X###"};  // edge

  Shapes() {
    for (const std::string_view drawn : kDrawn) {
      for (int image = 0; image < 16; ++image) add(drawn, image, 0, 0);
    }
  }

  // The bits of `image` mirror the rows, mirror the columns, transpose, and swap the colours.
  void add(std::string_view drawn, int image, size_t place, int code) {
    if (place == kAround.size()) return void(known_[code] = true);
    int row = kAround[place] / 3, column = kAround[place] % 3;
    if (image & 1) row = 2 - row;
    if (image & 2) column = 2 - column;
    const char wanted = image & 4 ? drawn[3 * column + row] : drawn[3 * row + column];
    for (int colour = kBlack; colour <= kEdge; ++colour) {
      const char is = (image & 8 ? "OX.#" : "XO.#")[colour];
      const bool fits = wanted == '?' || (wanted == 'x' && is != 'X') ||
                        (wanted == 'o' && is != 'O') || wanted == is;
      if (fits) add(drawn, image, place + 1, 4 * code + colour);
    }
  }

  std::bitset<1 << 16> known_;
};

class Playout {
 public:
  explicit Playout(const Stones& stones)
      : board_(stones.chains()), turn_(stones.turn), half_komi_(stones.half_komi) {
    board_.each_point([&](int point) {
      if (board_.at(point) == kEmpty) add_empty(point);
    });
    if (stones.last[0] >= 0 && stones.last[0] != stones.pass() &&
        board_.has_stone(board_.point_of(stones.last[0])))
      last_ = board_.point_of(stones.last[0]);
  }

  // Calls played(cell, colour) for each stone. Without `tactics` the moves are drawn uniformly.
  template <class Played>
  void finish(Random& random, bool tactics, Played played) {
    // A triple ko would go on for ever.
    for (int passes = 0, left = 3 * board_.points(); passes < 2 && left > 0; --left) {
      int move = tactics && last_ ? urgent_move(random) : kNowhere;
      if (!move) move = random_move(random, tactics);
      if ((last_ = move)) {
        const int moved = empties_[places_[move]] = empties_[--empty_count_];
        places_[moved] = places_[move];
        board_.play(move, turn_, [&](int lifted) { add_empty(lifted); });
        played(board_.cell_of(move), turn_);
      } else {
        board_.ban(kNowhere);
      }
      passes = move ? 0 : passes + 1;
      turn_ = opponent(turn_);
    }
  }

  // As they stand on its board.
  Stones stones() const {
    Stones now{.half_komi = half_komi_, .size = static_cast<uint8_t>(board_.size())};
    int cell = 0;
    board_.each_point([&](int point) {
      if (board_.has_stone(point)) now.held[board_.at(point)].add(cell);
      cell += 1;
    });
    return now;
  }

  // 1 if Black leads, and -1 if White does.
  float result() const {
    const double black = lead(stones());
    return static_cast<float>((black > 0) - (black < 0));
  }

 private:
  // Up to so many stones may be given up, which is how an eye space is made too small to live.
  static constexpr int kSacrifice = 3;

  void add_empty(int point) { empties_[places_[point] = empty_count_++] = point; }

  // An answer to the last move: a capture or a rescue, or failing those a shape beside it.
  int urgent_move(Random& random) const {
    int chosen = kNowhere, count = 0;
    const auto consider = [&](int move) {
      if (!board_.is_legal(move, turn_) || board_.is_self_atari(move, turn_)) return;
      if (++count == 1 || random.below(count) == 0) chosen = move;
    };
    if (board_.in_atari(last_)) consider(board_.last_liberty(last_));
    for (const int next : board_.beside(last_)) {
      if (board_.at(next) != turn_ || !board_.in_atari(next)) continue;
      board_.each_stone(next, [&](int stone) {
        for (const int foe : board_.beside(stone)) {
          if (board_.at(foe) == opponent(turn_) && board_.in_atari(foe))
            consider(board_.last_liberty(foe));
        }
      });
      consider(board_.last_liberty(next));
    }
    if (chosen) return chosen;
    for (const auto& around : {board_.beside(last_), board_.diagonal_to(last_)}) {
      for (const int next : around) {
        if (board_.at(next) == kEmpty && Shapes::match(board_, next)) consider(next);
      }
    }
    return chosen;
  }

  int random_move(Random& random, bool tactics) {
    for (int left = empty_count_; left > 0; --left) {
      const int place = random.below(left), move = empties_[place];
      if (board_.is_legal(move, turn_) && !board_.is_eye(move, turn_) &&
          !(tactics && gives_up_a_chain(move))) {
        return move;
      }
      std::swap(empties_[place], empties_[left - 1]);
      std::swap(places_[move], places_[empties_[place]]);
    }
    return kNowhere;
  }

  // This also leaves a seki standing.
  bool gives_up_a_chain(int move) const {
    const auto is_large = [&](int next) {
      return board_.at(next) == turn_ && board_.stones(next) > kSacrifice;
    };
    return std::ranges::any_of(board_.beside(move), is_large) && board_.is_self_atari(move, turn_);
  }

  Board board_;
  Colour turn_;
  int16_t half_komi_;
  int last_ = kNowhere, empty_count_ = 0;
  ByPoint<uint16_t> empties_, places_;  // the empty points, and where each is among them
};

}  // namespace sparring::go
