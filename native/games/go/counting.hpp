// Playouts decide which stones are dead, so the count depends on the stones and the komi alone, and
// not on who is playing.
#pragma once

#include <algorithm>
#include <numeric>

#include "games/counting.hpp"
#include "games/go/territory.hpp"

namespace sparring {

template <>
struct Counting<go::Go> {
  using Go = go::Go;

  static Go without_passes(const Go& position) {
    if (position.stones().passes == 0) return position;
    std::vector<int> layout = position.layout();
    layout.back() = 0;
    Go resumed = Go::arranged(layout);
    resumed.take_history(position);
    return resumed;
  }

  static Count count(const Go& position) {
    Counting board(position);
    Count found{
        .dead = board.take_off_dead(), .owners = board.owners(), .expected = board.expected};
    const double komi = position.stones().half_komi / 2.0;
    found.lead = std::accumulate(found.owners.begin(), found.owners.end(), -komi);
    double in_doubt = 0;
    for (size_t i = 0; i < found.owners.size(); ++i)
      in_doubt += !(found.owners[i] * found.expected[i] > kPlain);
    found.is_settled = in_doubt / found.owners.size() <= kMostInDoubt;
    if (!found.is_settled || !position.stones().passes || position.over()) return found;
    const int mover = position.mover();
    const double hoped = std::accumulate(found.expected.begin(), found.expected.end(), -komi);
    found.accepts_pass = seen_by(mover, found.lead) > 0 ? seen_by(mover, position.margin()) > 0
                                                        : seen_by(mover, hoped) < 0;
    return found;
  }

 private:
  using Points = std::vector<int>;
  static constexpr int kPlayouts = 600;
  static constexpr double kSafe = 0.7, kClearlyHealthier = 0.1;
  static constexpr double kPlain = 0.5;         // a point's expected owner
  static constexpr double kMostInDoubt = 0.15;  // the share of points that fall short of that

  explicit Counting(const Go& position) : size(position.stones().size), stones(position.layout()) {
    stones.resize(size * size);
    expected = Playouts<Go>::territory(bare(), kPlayouts);
  }

  Go bare() const {
    std::vector<int> layout = stones;
    layout.insert(layout.end(), {0, 0, -1, 0});
    return Go::arranged(layout);
  }

  std::vector<float> owners() const {
    std::vector<float> all(stones.size());
    bare().ownership(all.data());
    return all;
  }

  // From 1, if these stones live in every playout, to -1.
  double health(const Points& points) const {
    double sum = 0;
    for (const int point : points) sum += stones[point] * expected[point];
    return sum / points.size();
  }

  // The connected points around this one where inside(stone), and those that border on them.
  template <class Inside>
  std::pair<Points, Points> region(int first, Inside inside) const {
    Points within = {first}, border;
    std::vector<bool> seen(stones.size());
    seen[first] = true;
    for (size_t i = 0; i < within.size(); ++i) {
      const int at = within[i], column = at % size;
      for (const int next :
           {column ? at - 1 : -1, column + 1 < size ? at + 1 : -1, at - size, at + size}) {
        if (next < 0 || next >= size * size || seen[next]) continue;
        seen[next] = true;
        (inside(stones[next]) ? within : border).push_back(next);
      }
    }
    std::ranges::sort(within);
    return {within, border};
  }

  // The weakest chains first.
  std::vector<Points> take_off_dead() {
    std::vector<Points> chains, dead;
    for (const int colour : {1, -1}) {
      for (int point = 0; point < size * size; ++point) {
        if (stones[point] != colour) continue;
        const Points chain = region(point, [&](int stone) { return stone == colour; }).first;
        if (chain[0] == point) chains.push_back(chain);
      }
    }
    std::ranges::stable_sort(chains, {}, [&](const Points& chain) { return health(chain); });
    for (const Points& chain : chains) {
      if (health(chain) >= 0 && (health(chain) >= kSafe || !is_stranded(chain))) continue;
      for (const int point : chain) stones[point] = 0;
      dead.push_back(chain);
    }
    return dead;
  }

  // Whether it has no eye, inside a wall of healthier stones. Playouts defend a territory so badly
  // that such a stone often lives in them, and people take it off all the same.
  bool is_stranded(const Points& chain) const {
    const int colour = stones[chain[0]];
    const auto [inside, walls] = region(chain[0], [&](int stone) { return stone != -colour; });
    const auto is_eye = [&, all = owners()](int point) {
      return !stones[point] && all[point] == colour;
    };
    return std::ranges::none_of(inside, is_eye) && !walls.empty() &&
           health(walls) > health(chain) + kClearlyHealthier;
  }

  int size;
  std::vector<int> stones;  // 1 for Black and -1 for White
  std::vector<float> expected;
};

}  // namespace sparring
