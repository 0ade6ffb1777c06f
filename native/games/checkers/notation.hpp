// Turns as PDN has them: 11-15, 15x24, and 15x24x31, which may be shortened to 15x31.
#pragma once

#include <charconv>

#include "games/checkers/rules.hpp"

namespace sparring {

template <>
struct Notation<checkers::Checkers> {
  using G = checkers::Checkers;
  using Written = std::vector<int>;  // squares

  static std::string write(const G& before, const Turn<G>& turn) {
    std::string text;
    for (const int square : path(before, turn)) {
      text += (text.empty() ? "" : before.must_capture() ? "x" : "-") + std::to_string(square);
    }
    return text;
  }

  // Older books write a capture with a dash too.
  static std::optional<Written> read(std::string_view text) {
    Written squares;
    for (const char *at = text.data(), *end = at + text.size();; ++at) {
      const auto [stop, error] = std::from_chars(at, end, squares.emplace_back());
      if (error != std::errc{}) return std::nullopt;
      if ((at = stop) == end) return squares.size() > 1 ? std::optional(squares) : std::nullopt;
      if (std::string_view("-xX:").find(*at) == std::string_view::npos) return std::nullopt;
    }
  }

  static int fit(const G& before, const Turn<G>& turn, const Written& written) {
    const Written squares = path(before, turn);
    if (squares == written) return 2;
    if (squares.front() != written.front() || squares.back() != written.back()) return 0;
    auto next = written.begin();
    for (const int square : squares) next += next != written.end() && *next == square;
    return next == written.end() && !turn.after.mid_turn();
  }

 private:
  static Written path(G at, const Turn<G>& turn) {
    Written squares = {at.number(G::origin(turn.actions[0]))};
    for (const int action : turn.actions) {
      squares.push_back(at.number(at.landing(action)));
      at = at.after(action);
    }
    return squares;
  }
};

}  // namespace sparring
