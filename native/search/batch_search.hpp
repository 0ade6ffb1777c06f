// Searches many given positions side by side, as an arena does for one move of all its games.
#pragma once

#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "search/search.hpp"

namespace sparring {

// Use: advance() with the evaluations of leaves() until there are none. Not thread-safe.
template <Game G>
class BatchSearch {
 public:
  // move_numbers: [positions], how far into its game each one is. width: see Search.
  BatchSearch(std::span<const G> positions, const int64_t* move_numbers,
              const SearchSettings& settings, uint64_t seed, int width) {
    Random seeds(seed);
    for (const G& position : positions) {
      unfinished_.push_back(searches_.size());
      const int move = static_cast<int>(*move_numbers++);
      searches_.emplace_back(settings, seeds.bits(), width)
          .start(position, move, settings.root_temperature(move));
      leaves_.push_back(position);
    }
  }

  size_t waiting() const { return leaves_.size(); }
  const G& leaf(size_t row) const { return leaves_[row]; }

  // logits: [waiting(), G::kActions]; values: [waiting()].
  void advance(const float* logits, const float* values) {
    leaves_.clear();
    size_t row = 0;
    for (const size_t i : unfinished_) {
      Search<G>& search = searches_[i];
      const size_t first = std::exchange(row, row + search.waiting());
      search.resume(logits + first * G::kActions, values + first);
      for (size_t leaf = 0; leaf < search.waiting(); ++leaf) leaves_.push_back(search.leaf(leaf));
    }
    std::erase_if(unfinished_, [&](size_t i) { return searches_[i].done(); });
  }

  std::vector<Decision<G>> decisions() {
    if (!unfinished_.empty()) throw std::logic_error("the search has not finished");
    std::vector<Decision<G>> decisions;
    for (Search<G>& search : searches_) decisions.push_back(search.decide());
    return decisions;
  }

 private:
  std::vector<Search<G>> searches_;
  std::vector<size_t> unfinished_;
  std::vector<G> leaves_;
};

}  // namespace sparring
