// Positions as GNU Backgammon's IDs and as eXtreme Gammon's. The cube and the score are not read.
#pragma once

#include <numeric>
#include <span>

#include "records/record.hpp"

namespace sparring::records::ids {

inline constexpr int kPlaces = 26, kCheckers = 15;  // from off, by the points, to the bar
inline constexpr size_t kPositionLetters = 14, kMatchLetters = 12;
inline constexpr Text kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
using Side = std::array<int, kPlaces>;

// The IDs count their bits from the lowest of each byte, and base 64 from the highest.
inline int reversed(int bit) { return bit ^ 7; }
inline int bit_of(Text id, int bit) {
  return kBase64.find(id[reversed(bit) / 6]) >> (5 - reversed(bit) % 6) & 1;
}
inline int number_in(Text id, int first, int bits) {
  return bits ? bit_of(id, first) + 2 * number_in(id, first + 1, bits - 1) : 0;
}

// `what` names the ID in a problem. The sides' checkers that are off are counted here.
inline Position checked(const std::string& what, Side on_roll, Side waiting, int player, int high,
                        int low) {
  for (Side* side : {&on_roll, &waiting})
    (*side)[0] = kCheckers - std::accumulate(side->begin(), side->end(), 0);
  if (on_roll[0] < 0 || waiting[0] < 0) return {{}, what + " gives a side more than 15 checkers"};
  if (on_roll[0] + waiting[0] == 2 * kCheckers) return {{}, what + " has no checkers"};
  for (int point = 1; point < kPlaces - 1; ++point) {
    if (on_roll[point] && waiting[kPlaces - 1 - point])
      return {{}, what + " has both sides on one point"};
  }
  if (on_roll[0] == kCheckers) return {{}, "in " + what + ", the player on roll has won already"};
  Layout layout;
  for (const Side& side : {player ? waiting : on_roll, player ? on_roll : waiting})
    layout.insert(layout.end(), side.begin(), side.end());
  layout.insert(layout.end(), {player, high, low});
  return {layout};
}

inline bool are_dice(int high, int low) { return high <= 6 && (low || !high); }

// A position ID has a 1 for each checker and a 0 after each point. The player on roll is player 0,
// unless a match ID says otherwise.
inline std::optional<Position> read_gnu(Text text) {
  std::vector<Text> ids = words_in(text, ":");
  std::erase_if(ids, [](Text word) { return is_among(word, {"Position", "Match", "ID"}); });
  const auto is_id = [&](size_t i, size_t size) {
    return ids[i].size() == size && ids[i].find_first_not_of(kBase64) == kNone;
  };
  if (ids.empty() || ids.size() > 2 || !is_id(0, kPositionLetters) ||
      (ids.size() == 2 && !is_id(1, kMatchLetters)))
    return {};
  std::array<Side, 2> sides{};
  for (int bit = 0, place = 0; bit < 80; ++bit) {
    if (!bit_of(ids[0], bit)) {
      ++place;
    } else {  // one beyond the last place makes too many
      sides[std::min(1, place / (kPlaces - 1))][1 + place % (kPlaces - 1)] +=
          place < 2 * (kPlaces - 1) ? 1 : kCheckers + 1;
    }
  }
  const auto field = [&](int first, int bits) {
    return ids.size() == 2 ? number_in(ids[1], first, bits) : 0;
  };
  const int high = std::max(field(15, 3), field(18, 3)), low = std::min(field(15, 3), field(18, 3));
  if (!are_dice(high, low))
    return Position{{}, "the match ID " + std::string(ids[1]) + " has dice that do not exist"};
  return checked("the position ID " + std::string(ids[0]), sides[1], sides[0], field(6, 1), high,
                 low);
}

// Capitals count the lower player's checkers, on its own points. Whoever is on roll is player 0.
inline std::optional<Position> read_xg(Text text) {
  if (text = trimmed(text); !take(text, "XGID=")) return {};
  const auto fields = parts_of(text, ':');
  const Position unreadable{
      {}, "an XGID has 26 letters for the points, and then the cube, the turn and the dice"};
  if (fields.size() < 5 || fields[0].size() != kPlaces || !is_among(fields[3], {"1", "-1"}))
    return unreadable;
  std::array<Side, 2> sides{};
  for (int i = 0; const char letter : fields[0]) {
    if (is_upper(letter) && i > 0) {
      sides[0][i] = letter - 'A' + 1;
    } else if (is_lower(letter) && i < kPlaces - 1) {
      sides[1][kPlaces - 1 - i] = letter - 'a' + 1;
    } else if (letter != '-') {
      return unreadable;
    }
    ++i;
  }
  const int roll = as_number(fields[4], 2).value_or(0), high = std::max(roll / 10, roll % 10),
            low = std::min(roll / 10, roll % 10);
  if (!are_dice(high, low)) return Position{{}, "the XGID has dice that do not exist"};
  const bool is_upper_on_roll = fields[3] == "-1";
  return checked("the XGID", sides[is_upper_on_roll], sides[!is_upper_on_roll], 0, high, low);
}

inline std::string encoded(const std::vector<bool>& bits, size_t letters) {
  std::vector<int> digits(letters);
  for (int bit = 0; bit < std::ssize(bits); ++bit)
    digits[reversed(bit) / 6] |= bits[bit] * 32 >> reversed(bit) % 6;
  std::string id;
  for (const int digit : digits) id += kBase64[digit];
  return id;
}

inline std::string position_id(const Layout& layout) {
  std::vector<bool> bits;
  for (const int side : {1 - layout[2 * kPlaces], layout[2 * kPlaces]}) {
    for (const int count : std::span(layout).subspan(side * kPlaces + 1, kPlaces - 1))
      bits.insert(bits.end(), count, true), bits.push_back(false);
  }
  return encoded(bits, kPositionLetters);
}

// With only what read_gnu() reads.
inline std::string match_id(const Layout& layout) {
  const int fields =
      layout[2 * kPlaces] << 6 | layout[2 * kPlaces + 1] << 15 | layout[2 * kPlaces + 2] << 18;
  std::vector<bool> bits;
  for (int bit = 0; bit < 21; ++bit) bits.push_back(fields >> bit & 1);
  return encoded(bits, kMatchLetters);
}

}  // namespace sparring::records::ids
