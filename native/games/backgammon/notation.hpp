// Plays as people write them: 24/18 13/11, bar/22*, 6/off, 8/5(2), 24/18*/13.
#pragma once

#include <cctype>
#include <charconv>

#include "games/backgammon/rules.hpp"

namespace sparring {

template <>
struct Notation<backgammon::Backgammon> {
  using G = backgammon::Backgammon;

  // What a play does, in the mover's points.
  struct Written {
    std::array<int, backgammon::kBar + 1> change = {};
    backgammon::Points landings = 0, starred = 0;
  };

  static std::string write(const G& before, const Turn<G>& turn) {
    using backgammon::point_name;
    if (turn.actions[0] == G::kPass) return "pass";
    const std::vector<Path> paths = paths_of(before, turn);
    backgammon::Points unstarred = hit_in(before, turn);
    std::string text;
    for (auto path = paths.begin(); path != paths.end();) {
      text += (text.empty() ? "" : " ") + point_name(path->front());
      for (const int point : std::span(*path).subspan(1)) {
        text += "/" + point_name(point) + (unstarred >> point & 1 ? "*" : "");
        unstarred &= ~(1 << point);
      }
      const auto times = std::count(path, paths.end(), *path);
      if (times > 1) text += "(" + std::to_string(times) + ")";
      path += times;
    }
    return text;
  }

  // Match files have 25 and 0 for the bar and off. Stars and the points passed may be left out.
  static std::optional<Written> read(std::string_view given) {
    std::string lower;
    for (const unsigned char letter : given) lower += static_cast<char>(std::tolower(letter));
    std::string_view text = lower;
    Written written;
    if (text == "pass") return written;
    do {
      const int from = take_point(text);
      int to = from, times = 1;
      while (take(text, "/") || take(text, "-")) {
        const int next = take_point(text);
        if (next < 0 || next >= to) return std::nullopt;
        written.landings |= 1 << (to = next);
        if (take(text, "*")) written.starred |= 1 << to;
      }
      if (take(text, "(") && ((times = take_point(text)) < 1 || !take(text, ")")))
        return std::nullopt;
      if (to == from) return std::nullopt;
      if (take(text, "*")) written.starred |= 1 << to;
      written.change[from] -= times;
      written.change[to] += times;
      while (take(text, " ") || take(text, ",")) continue;
    } while (!text.empty());
    return written;
  }

  // A checker that has a choice of two ways hits only where the text says that it lands.
  static int fit(const G& before, const Turn<G>& turn, const Written& written) {
    const backgammon::Checkers& own = turn.after.mid_turn() ? turn.after.own() : turn.after.other();
    backgammon::Points blots = 0;
    for (int point = 0; point <= backgammon::kBar; ++point) {
      if (own[point] - before.own()[point] != written.change[point]) return 0;
      blots |= (point && before.other()[backgammon::kBar - point] == 1) << point;
    }
    const backgammon::Points hit = hit_in(before, turn);
    if ((written.starred | (written.landings & blots)) & ~hit) return 0;
    return hit & ~written.landings ? 1 : 2;
  }

 private:
  using Path = std::vector<int>;  // one checker's start, the points where it hits, and its end

  static std::vector<Path> paths_of(G at, const Turn<G>& turn) {
    std::vector<Path> paths;
    std::vector<bool> has_just_hit;
    for (const int action : turn.actions) {
      size_t chosen = paths.size();
      for (size_t i = 0; i < paths.size(); ++i) {
        if (paths[i].back() == G::origin(action)) chosen = i;
      }
      if (chosen == paths.size()) {
        paths.push_back({G::origin(action)});
        has_just_hit.push_back(false);
      } else if (!has_just_hit[chosen]) {
        paths[chosen].pop_back();
      }
      paths[chosen].push_back(G::landing(action));
      has_just_hit[chosen] = at.hits(action);
      at = at.after(action);
    }
    std::ranges::sort(paths, std::greater{});
    return paths;
  }

  static backgammon::Points hit_in(G at, const Turn<G>& turn) {
    backgammon::Points points = 0;
    for (const int action : turn.actions) {
      if (action != G::kPass && at.hits(action)) points |= 1 << G::landing(action);
      at = at.after(action);
    }
    return points;
  }

  static bool take(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
  }

  // Or -1.
  static int take_point(std::string_view& text) {
    if (take(text, "bar") || take(text, "b")) return backgammon::kBar;
    if (take(text, "off") || take(text, "o")) return backgammon::kOff;
    unsigned point = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), point);
    text.remove_prefix(stop - text.data());
    return error == std::errc{} && point <= backgammon::kBar ? static_cast<int>(point) : -1;
  }
};

}  // namespace sparring
