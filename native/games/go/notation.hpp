// Moves as GTP has them: a column from A, without I, and a row from the bottom.
#pragma once

#include "games/go/rules.hpp"

namespace sparring {

template <>
struct Notation<go::Go> {
  using G = go::Go;
  using Written = std::string;

  static std::string write(const G& before, const Turn<G>& turn) {
    return before.action_name(turn.actions[0]);
  }

  static std::optional<Written> read(std::string_view text) { return in_lower_case(text); }

  static int fit(const G& before, const Turn<G>& turn, const Written& written) {
    return in_lower_case(write(before, turn)) == written;
  }
};

}  // namespace sparring
