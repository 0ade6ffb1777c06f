// One game as a file gives it, before any move is checked, and one as it is to be written.
#pragma once

#include <array>
#include <functional>

#include "records/text.hpp"

namespace sparring::records {

using Layout = std::vector<int>;  // as any::Game::arrange() takes it; empty for the usual start

inline constexpr Text kPass = "pass", kResignation = "resignation", kTime = "time",
                      kForfeit = "forfeit";

// What a text in a game's notation for positions stands for.
struct Position {
  Layout layout = {};
  std::string problem = {};
};

// A text is empty where the file does not say.
struct Record {
  Words moves = {};  // as written, with or without passes
  Layout start = {};
  std::array<std::string, 2> names = {};  // player 0's and player 1's
  std::optional<int> margin = {};         // player 0's lead
  std::string ending = {};                // kResignation or kTime
  std::string problem = {};               // why it cannot be played at all
  size_t book_moves = 0;                  // the first so many were given to the players
  std::vector<int> implied = {};          // which moves are passes that the file leaves out
  Words others = {};                      // the names from player 2 on

  void start_from(Position position) {
    start = std::move(position.layout);
    if (problem.empty()) problem = position.problem;
  }
};

// Is given each game in turn, and returns whether it wants more.
using Sink = std::function<bool(Record)>;

inline Record refused(std::string problem) { return {.problem = std::move(problem)}; }
inline std::string variant(Text names) {
  return "cannot play the variant: " + shortened(names, 40);
}
inline std::string other_game(Text name, Text own) {
  return "it is a game of " + shortened(name, 20) + ", not of " + std::string(own);
}

struct Played {
  std::vector<int> moves;
  Layout start = {};
  Words names = Words(2);          // of each player
  std::optional<int> margin = {};  // player 0's lead, unless it is unfinished
  std::string ending = {};         // kResignation, kTime or kForfeit, if it was not played out
  size_t opening = 0;              // the first so many moves were given to the players
  std::vector<std::optional<double>> seconds = {};  // of each move that was made on a clock
  std::optional<std::array<double, 2>> clock = {};  // the base time and the increment

  // Where it comes among the games of its two players.
  int number = 1;
  std::array<int, 2> points = {};  // that its player 0 and its player 1 have won so far
  bool is_swapped = false;         // whether its player 0 is the one who is listed second

  std::string result() const {
    return !margin ? "*" : *margin > 0 ? "1-0" : *margin ? "0-1" : "1/2-1/2";
  }
};

}  // namespace sparring::records
