// Checks every entry of checkers' endgame tables against its successors, by the rules alone.
//
// c++ -std=c++20 -O3 -march=native -I native benchmarks/tables.cpp -o check && ./check DIR PIECES
#include "games/checkers/tables.hpp"

#include <cstdio>
#include <fstream>
#include <list>

using namespace sparring;
using namespace sparring::checkers;

Entry from_successors(const Tables<Checkers>& tables, const Checkers& position) {
  int result = -1, distance = 0;
  for (const int action : position.legal()) {
    const Checkers next = position.after(action);
    const Entry found = next.mid_turn() ? from_successors(tables, next) : *tables.entry(next);
    const int own = next.mid_turn() ? found.result() : -found.result();
    const int plies = 1 + (next.reversible_plies() ? found.distance() : 0);
    if (own > result || (own == result && (own > 0 ? plies < distance : plies > distance))) {
      result = own;
      distance = plies;
    }
  }
  return Entry::of(result, distance);
}

int main(int count, char** arguments) {
  if (count != 3) return std::puts("name the folder and the number of pieces"), 2;
  const int most = std::atoi(arguments[2]), base = most + 1;
  Tables<Checkers> tables;
  std::list<std::pair<Slice, std::vector<Entry>>> slices;
  for (int n = 0; n < base * base * base * base; ++n) {
    const Slice slice{n % base, n / base % base, n / base / base % base, n / base / base / base};
    const int pieces = slice.men + slice.kings + slice.other_men + slice.other_kings;
    if (pieces < 2 || pieces > most) continue;
    char name[32];
    std::snprintf(name, sizeof name, "/%dm%dk-%dm%dk.bin", slice.men, slice.kings, slice.other_men,
                  slice.other_kings);
    auto& entries = slices.emplace_back(slice, slice.size()).second;
    std::ifstream file(arguments[1] + std::string(name), std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(entries.data()), entries.size()))
      return std::printf("cannot read %s\n", name), 2;
    tables.add(slice, entries.data());
  }
  long checked = 0, wrong = 0;
  for (const auto& each : slices) {
    each.first.each_arrangement_of_men([&](const Board& men) {
      each.first.each_placing_of_kings(men, [&](const Board& board) {
        ++checked;
        wrong +=
            tables.entry(Checkers(board))->byte != from_successors(tables, Checkers(board)).byte;
      });
    });
  }
  std::printf("%ld of %ld entries disagree with their successors\n", wrong, checked);
  return wrong > 0;
}
