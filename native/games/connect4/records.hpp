// Records of Connect Four, whose moves are digits, so that any other number could be a move.
#pragma once

#include "games/connect4/rules.hpp"
#include "records/stones.hpp"

namespace sparring::records {

class Columns : public Stones {
 public:
  explicit Columns(const any::Game& game) : Stones(game, std::type_identity<Connect4>()) {}

 private:
  // A line is a game, unless its number is that of the next move or turn of the one above.
  bool between_links(Text text, const Sink& sink) const override {
    Record draft, next;
    while (!text.empty()) {
      const Text written = trimmed(take_until(text, '\n'));
      if (written.starts_with('#')) next = headed(written);
      const std::string line = untitled(written);
      std::vector<size_t> numbers;
      const std::string bare = is_dotted(line) ? line : without_numbers(line, numbers);
      Words found;
      for (Text rest = moves_in(bare); !rest.empty();) {
        if (const Text letter = take_letter(rest); is_word(letter[0])) found.emplace_back(letter);
      }
      if (found.empty()) continue;
      const size_t played = draft.moves.size(),
                   before = !numbers.empty() && turn_number(line) ? numbers[0] - 1 : kNone;
      const bool in_turns = found.size() <= typed::kMovesInATurn * numbers.size();
      if (!played || !in_turns || (before != played && typed::kMovesInATurn * before != played)) {
        if (played && !sink(std::move(draft))) return false;
        draft = std::exchange(next, {});
      }
      draft.moves.insert(draft.moves.end(), found.begin(), found.end());
    }
    return draft.moves.empty() || sink(std::move(draft));
  }

  // As in 4. 4. 5. 3: moves, though each looks like a number.
  static bool is_dotted(Text line) {
    int count = 0;
    for (; is_digit(at(line, 0)) && has(".:", at(line, 1)); ++count)
      take(line, 2), take_while(line, is_space);
    return count >= 3 && (line.empty() || as_number(line, 1));
  }

  // The size of the `12.` that it begins with, if a move follows.
  static size_t turn_number(Text text) {
    Text rest = text;
    if (!take_number(rest, 3) || !has(".):", at(rest, 0))) return 0;
    const size_t size = text.size() - rest.size() + 1;
    take(rest, 1), take_while(rest, is_space);
    return is_digit(at(rest, 0)) && !(at(rest, 1) == '.' && is_digit(at(rest, 2))) ? size : 0;
  }

  static std::string without_numbers(Text line, std::vector<size_t>& numbers) {
    std::string bare;
    for (char last = ' '; !line.empty();) {
      const size_t size = is_space(last) ? turn_number(line) : 0;
      const Text taken = take(line, std::max<size_t>(1, size));
      if (size) numbers.push_back(*as_number(taken.substr(0, size - 1)));
      bare += size ? " " : taken;
      last = taken.back();
    }
    return bare;
  }

  // Moves that are written together may follow the game's number, or come before a score as in
  // Pascal Pons's test sets.
  static Text moves_in(Text line) {
    std::vector<Text> words = words_in(line);
    if (words.size() > 1 && as_number(words[0], 2)) words.erase(words.begin());
    if (words.size() == 2 && as_number(words[1].substr(has("+-", words[1][0])), 2))
      words.pop_back();
    return words.size() == 1 && words[0].size() >= 3 && is_number(words[0]) ? words[0] : line;
  }

  static bool is_name(Text word) {
    return count_letters(word) > 1 && std::ranges::none_of(word, is_digit);
  }
  static size_t place(Text part, Text whole) { return part.data() - whole.data(); }

  // Whatever is left counts as moves, so that a doubtful line is reported and not passed over.
  static std::string untitled(Text written) {
    const std::string whole = plain(without_tags(written));
    Text line =
        trimmed(Text(whole).substr(0, std::min(whole.find_first_of("#%"), whole.find("//"))));
    for (const Text result : {"1-0", "1:0", "0-1", "0:1", "1/2-1/2"}) {
      const Text open = line.substr(0, line.size() - line.ends_with(')'));
      const size_t rest = open.size() - result.size();
      if (open.ends_with(result) && (!rest || has(" \t(", open[rest - 1])))
        line = line.substr(0, rest);
    }
    take(line, title_size(line));
    // A remark such as `Red wins in 7` begins at the first word that has no more than one short
    // number after it.
    const auto words = runs_of(line, is_word);
    size_t end = line.size();
    for (size_t i = words.size(), numbers = 0; i-- && numbers <= 1;) {
      if (is_name(words[i])) end = place(words[i], line);
      for (const Text number : runs_of(words[i], is_digit)) numbers += number.size() <= 2 ? 1 : 2;
    }
    return std::string(trimmed(line.substr(0, end)));
  }

  // Words with at most a short number or a year, or anything short before a colon.
  static size_t title_size(Text line) {
    constexpr size_t kLongest = 200;
    const size_t colon = line.find(':');
    const bool is_label = colon != kNone && as_number(line.substr(0, colon), 2) &&
                          !is_digit(at(trimmed(line.substr(colon + 1)), 0));
    if (is_label || (is_letter(at(line, 0)) && colon <= kLongest)) return colon + 1;
    Text rest = line;
    const auto skip_signs = [&] { take_while(rest, [](char c) { return !is_word(c); }); };
    const auto taken = [&] { return line.size() - rest.size(); };
    for (Text next; next = rest, is_name(take_while(next, is_letter));) {
      const bool is_counted =
          is_among(lower(rest.substr(0, rest.size() - next.size())), {"game", "round"});
      if (is_word(at(next, 0)) && !is_counted) break;
      rest = next, skip_signs(), next = rest;
      if (is_counted && take_number(next, 3) && !is_word(at(next, 0)))
        return line.size() - next.size();
    }
    if (!taken()) return 0;
    Text next = rest;
    const int number = take_number(next, 4).value_or(-1);
    const bool is_short =
        number >= 0 && (rest.size() - next.size() <= 2 || (number >= 1900 && number < 2100));
    return is_short && !is_word(at(next, 0)) && std::ranges::none_of(next, is_digit) ? line.size()
                                                                                     : taken();
  }
};

}  // namespace sparring::records

namespace sparring::connect4 {
using Records = records::Columns;
}
