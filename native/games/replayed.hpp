// A bundled game that is played out from its start for the page, on the server and in the browser.
#pragma once

#include <string>
#include <vector>

#include "games/built_in.hpp"

namespace sparring {

template <Game G>
class Replayed {
 public:
  explicit Replayed(const G& start = {}) : before_(start), turn_{start} {}

  const G& position() const { return turn_.after; }
  std::span<const uint64_t> earlier() const { return keys_; }

  bool is_repeated() const {
    if constexpr (requires { G::kRepetitions; }) {
      return 1 + std::ranges::count(keys_, position().key()) >= G::kRepetitions;
    }
    return false;
  }

  auto legal() const { return is_repeated() ? decltype(position().legal()){} : position().legal(); }

  // False if it is illegal.
  bool play(int action) {
    if (!std::ranges::count(legal(), action)) return false;
    if constexpr (requires { G::kRepetitions; }) keys_.push_back(position().key());
    if (!position().mid_turn()) turn_ = {before_ = position()};
    turn_.actions.push_back(action);
    turn_.after = position().after(action);
    return true;
  }

  // JSON, whose keys web/bundled.js explains. No name needs escaping.
  std::string describe(std::string_view written) const {
    const G& at = position();
    const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
    const auto number = [](int value) { return std::to_string(value); };
    const auto actions_of = [&](const Turn<G>& turn) { return list(turn.actions, number); };
    return "{\"mover\":" + number(at.mover()) + ",\"margin\":" + number(at.margin()) +
           ",\"legal\":" + list(legal(), number) +
           ",\"names\":" + list(legal(), [&](int each) { return quoted(at.action_name(each)); }) +
           ",\"written\":" + list(legal(), [&](int each) { return quoted(name_alone(each)); }) +
           ",\"layout\":" + list(at.layout(), number) + ",\"midTurn\":" + number(at.mid_turn()) +
           ",\"said\":" + quoted(turn_.actions.empty() ? "" : turn_name(before_, turn_)) +
           ",\"meant\":" +
           list(is_repeated() ? std::vector<Turn<G>>{} : turns_named(at, written), actions_of) +
           "}";
  }

 private:
  std::string name_alone(int action) const {
    Turn<G> turn{position().after(action)};
    turn.actions.push_back(action);
    return turn_name(position(), turn);
  }

  template <class Items, class Write>
  static std::string list(const Items& items, Write write) {
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ",") + write(item);
    return "[" + text + "]";
  }

  G before_;  // the last turn, or the one that is under way
  Turn<G> turn_;
  std::vector<uint64_t> keys_;
};

}  // namespace sparring
