// Othello Quest's JSON: one game, a list of games, or a game on each line.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "records/record.hpp"

namespace sparring::records::quest {

// A string's text is what it stands for, and any other scalar's is how it is written.
struct Value {
  const Value& operator[](Text key) const {
    static const Value kMissing;
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? kMissing : items[found - keys.begin()];
  }
  bool is_set() const { return !items.empty() || !is_among(text, {"", "false", "0"}); }

  bool is_list = false;
  std::string text;
  Words keys;
  std::vector<Value> items;
};

inline void append_letter(std::string& text, uint32_t code) {
  const int later = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>((later ? 0xFF80 >> later : 0) | code >> 6 * later);
  for (int i = later; i--;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

// After its opening quote.
inline bool take_string(Text& text, std::string& found) {
  const auto take_code = [&] {
    return uint32_t(std::strtoul(std::string(take(text, 4)).c_str(), nullptr, 16) & 0xFFFF);
  };
  while (found += take(text, text.find_first_of("\"\\")), take(text, "\\")) {
    if (!take(text, "u")) {
      const Text escaped = take(text, 1);
      found += has("bfnrt", escaped) ? " " : escaped;
      continue;
    }
    uint32_t code = take_code();
    if (code >> 10 == 0x36 && take(text, "\\u"))
      code = 0x10000 + ((code & 0x3FF) << 10 | (take_code() & 0x3FF));  // a surrogate pair
    append_letter(found, code >> 11 == 0x1B ? '?' : code);
  }
  return take(text, "\"");
}

inline bool take_value(Text& text, Value& value, int depth = 0) {
  constexpr int kDeepest = 32;
  const auto take_sign = [&](Text sign) { return take_while(text, is_space), take(text, sign); };
  if (take_sign("\"")) return take_string(text, value.text);
  if (!(value.is_list = take_sign("[")) && !take_sign("{")) {
    const Text scalar = take_while(text, [](char c) { return is_alnum(c) || has("+-.", c); });
    if (scalar != "null") value.text = scalar;
    return !scalar.empty();
  }
  const Text end = value.is_list ? "]" : "}";
  if (take_sign(end)) return true;
  do {
    if (!value.is_list &&
        !(take_sign("\"") && take_string(text, value.keys.emplace_back()) && take_sign(":")))
      return false;
    if (depth == kDeepest || !take_value(text, value.items.emplace_back(), depth + 1)) return false;
  } while (take_sign(","));
  return take_sign(end);
}

inline bool is_quest(Text text) {
  take_while(text, [](char c) { return is_space(c) || c == '['; });
  return text.starts_with('{') && has(text, "\"position\"");
}

inline Record as_record(const Value& game) {
  const Value &position = game["position"], &turns = position["moves"], &players = game["players"];
  if (position["startPos"].is_set()) return refused(variant("a random start"));
  if (!turns.is_list) return refused("its JSON has no list of moves at position.moves");
  Record record;
  for (const Value& turn : turns.items) {
    if (turn["m"].is_set())
      record.moves.emplace_back(turn["m"].text == "-" ? kPass : turn["m"].text);
    record.ending = turn["s"].text.ends_with(":RESIGN")   ? kResignation
                    : turn["s"].text.ends_with(":TIMEUP") ? kTime
                                                          : "";
  }
  for (size_t i = 0; i < std::min<size_t>(2, players.items.size()); ++i)
    record.names[i] = players.items[i]["name"].text;
  return record;
}

inline void read(Text text, const Sink& sink) {
  while (take_while(text, [](char c) { return is_space(c) || has("[],", c); }), !text.empty()) {
    Value game;
    if (!take_value(text, game))
      return void(sink(refused("it is not valid JSON; it may have been cut short")));
    if (!sink(as_record(game))) return;
  }
}

}  // namespace sparring::records::quest
