// Scanning UTF-8 text. Every letter beyond ASCII counts as a letter, once plain() has dealt with
// signs.
#pragma once

#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sparring::records {

using Text = std::string_view;
using Words = std::vector<std::string>;
inline constexpr size_t kNone = Text::npos;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
inline bool is_latin(char c) { return is_upper(c) || is_lower(c); }
inline bool is_letter(char c) { return is_latin(c) || c & 0x80; }
inline bool is_alnum(char c) { return is_letter(c) || is_digit(c); }
inline bool is_word(char c) { return is_alnum(c) || c == '_'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_later_byte(char c) { return (c & 0xC0) == 0x80; }

// A zero beyond either end.
inline char at(Text text, size_t i) { return i < text.size() ? text[i] : '\0'; }
inline bool has(Text text, Text part) { return text.find(part) != kNone; }
inline bool has(Text text, char letter) { return text.find(letter) != kNone; }
inline bool is_among(Text word, std::initializer_list<Text> all) {
  return std::ranges::count(all, word);
}
inline bool is_number(Text text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

inline std::string lower(Text text) {
  std::string made(text);
  for (char& c : made) c += is_upper(c) ? 'a' - 'A' : 0;
  return made;
}
inline std::string upper(Text text) {
  std::string made(text);
  for (char& c : made) c -= is_lower(c) ? 'a' - 'A' : 0;
  return made;
}

// The take functions move `text` past what they find at its start.
inline Text take(Text& text, size_t size) {
  const Text taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}
inline bool take(Text& text, Text start) {
  return text.starts_with(start) && (take(text, start.size()), true);
}
template <class Test>
Text take_while(Text& text, Test test) {
  return take(text, std::ranges::find_if_not(text, test) - text.begin());
}
// Also passes over the `end` itself.
inline Text take_until(Text& text, char end) {
  const Text taken = take(text, text.find(end));
  take(text, 1);
  return taken;
}
inline Text take_letter(Text& text) {
  size_t size = 1;
  while (is_later_byte(at(text, size))) ++size;
  return take(text, size);
}
// Nothing, and nothing taken, unless it has from one to so many digits.
inline std::optional<int> take_number(Text& text, size_t most = 9) {
  size_t size = 0;
  int number = 0;
  for (; is_digit(at(text, size)); ++size) {
    if (size == most) return {};
    number = 10 * number + text[size] - '0';
  }
  take(text, size);
  return size ? std::optional(number) : std::nullopt;
}

inline std::optional<int> as_number(Text text, size_t most = 9) {
  const auto number = take_number(text, most);
  return text.empty() ? number : std::nullopt;
}

// As in -6.5, 7. or 3,75.
inline std::optional<double> as_decimal(Text text) {
  const double sign = take(text, "-") ? -1 : (take(text, "+"), 1);
  const auto whole = take_number(text);
  Text digits;
  if (take(text, ".") || take(text, ",")) digits = take_while(text, is_digit);
  if (!text.empty() || (!whole && digits.empty())) return {};
  double part = 0;
  for (size_t i = digits.size(); i--;) part = (part + digits[i] - '0') / 10;
  return sign * (whole.value_or(0) + part);
}

// With so many decimals, or with `trims` without the zeros at their end.
inline std::string decimal(double number, int places, bool trims = true) {
  char buffer[48];
  std::string made(buffer, std::snprintf(buffer, sizeof buffer, "%.*f", places, number));
  if (trims) made.erase(made.find_last_not_of('0') + 1);
  if (made.back() == '.') made.pop_back();
  return made;
}

inline Text trimmed(Text text, Text letters = " \t\n\r\f\v") {
  const size_t first = text.find_first_not_of(letters);
  return first == kNone ? Text() : text.substr(first, text.find_last_not_of(letters) + 1 - first);
}

// The runs of letters that pass the test.
template <class Test>
std::vector<Text> runs_of(Text text, Test test) {
  std::vector<Text> runs;
  while (take_while(text, [&](char c) { return !test(c); }), !text.empty())
    runs.push_back(take_while(text, test));
  return runs;
}
inline std::vector<Text> words_in(Text text, Text separators = "") {
  return runs_of(text, [&](char c) { return !is_space(c) && !has(separators, c); });
}
inline std::vector<Text> parts_of(Text text, char between) {
  std::vector<Text> parts;
  while (has(text, between)) parts.push_back(take_until(text, between));
  parts.push_back(text);
  return parts;
}

template <class Range>
std::string joined(const Range& words, Text between) {
  std::string text;
  for (bool is_first = true; const auto& word : words)
    (text += std::exchange(is_first, false) ? "" : between) += word;
  return text;
}
inline std::string without_spaces(Text text) { return joined(words_in(text), ""); }

inline std::string replaced(Text text, Text from, Text to) {
  std::string made;
  for (size_t found; (found = text.find(from)) != kNone; take(text, from.size()))
    (made += take(text, found)) += to;
  return made += text;
}

inline size_t count_letters(Text text) {
  return text.size() - std::ranges::count_if(text, is_later_byte);
}

inline std::string shortened(Text text, int letters) {
  Text rest = text;
  while (letters-- && !rest.empty()) take_letter(rest);
  return std::string(text.substr(0, text.size() - rest.size()));
}
inline std::string quoted(Text text, int letters = 20) {
  return "'" + shortened(text, letters) + "'";
}

// With plain line ends and spaces. A file that was joined to another keeps its byte order mark.
inline std::string cleaned(Text text) {
  const std::string lines = replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
  return replaced(replaced(replaced(lines, "\uFEFF", ""), "\u00A0", " "), "\x1A", "");
}

// Dashes, figurines and the like become ASCII, and other signs spaces.
inline std::string plain(Text text) {
  static constexpr std::pair<Text, Text> kSigns[] = {{"\u2010\u2011\u2012\u2013\u2014\u2212", "-"},
                                                     {"…", "..."},
                                                     {"×", "x"},
                                                     {"½", "1/2"},
                                                     {"’", "'"},
                                                     {"“”", "\""},
                                                     {"♔♚", "K"},
                                                     {"♕♛", "Q"},
                                                     {"♖♜", "R"},
                                                     {"♗♝", "B"},
                                                     {"♘♞", "N"},
                                                     {"♙♟", ""}};
  std::string made;
  while (made += take_while(text, [](char c) { return !(c & 0x80); }), !text.empty()) {
    const Text letter = take_letter(text);
    const auto sign =
        std::ranges::find_if(kSigns, [&](const auto& each) { return has(each.first, letter); });
    // By their first bytes: Latin-1's signs, U+2000 to U+2FFF, and East Asian punctuation.
    const bool is_sign =
        letter[0] == '\xC2' || letter[0] == '\xE2' || letter.starts_with("\xE3\x80");
    made += sign != std::end(kSigns) ? sign->second : is_sign ? " " : letter;
  }
  return made;
}

}  // namespace sparring::records
