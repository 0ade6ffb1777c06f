// What alpha-beta has found out about the positions that it has searched.
#pragma once

#include <vector>

#include "bots/choice.hpp"

namespace sparring {

struct Searched {
  int depth = 0;
  int low = -kInfiniteScore, high = kInfiniteScore;  // bounds on the mover's score
  int best = -1;
};

// A newer entry takes the place of an older one.
template <Game G>
class TranspositionTable {
 public:
  explicit TranspositionTable(int bits) : entries_(size_t{1} << bits) {}

  const Searched* find(const G& position) const {
    const Entry& entry = entries_[place(position)];
    return entry.tag == tag_of(position) ? &entry.found : nullptr;
  }

  void store(const G& position, Searched found) {
    entries_[place(position)] = {tag_of(position), found};
  }

 private:
  // A large position is known by its key alone.
  static auto tag_of(const G& position) {
    if constexpr (sizeof(G) > 4 * sizeof(uint64_t) && !StoneGame<G>) {
      return position.key();
    } else {
      return position;
    }
  }

  struct Entry {
    decltype(tag_of(G{})) tag = {};
    Searched found;
  };

  size_t place(const G& position) const { return hash_of(position) & (entries_.size() - 1); }

  std::vector<Entry> entries_;
};

}  // namespace sparring
