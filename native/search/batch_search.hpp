// Searches many given positions side by side, as an arena does for one move of all its games.
#pragma once

#include <span>
#include <stdexcept>
#include <vector>

#include "search/search.hpp"

namespace sparring {

// Use: advance() with the evaluations of leaves() until there are none. Not thread-safe.
template <Game G>
class BatchSearch {
 public:
  // move_numbers: [positions], how far into its game each one is.
  BatchSearch(std::span<const G> positions, const int64_t* move_numbers,
              const SearchSettings& settings, uint64_t seed) {
    Random seeds(seed);
    for (const G& position : positions) {
      waiting_.push_back(searches_.size());
      const int move = static_cast<int>(*move_numbers++);
      searches_.emplace_back(settings, seeds.bits())
          .start(position, move, settings.root_temperature(move));
    }
  }

  size_t waiting() const { return waiting_.size(); }
  const G& leaf(size_t row) const { return searches_[waiting_[row]].leaf(); }

  // logits: [waiting(), G::kActions]; values: [waiting()].
  void advance(const float* logits, const float* values) {
    for (size_t row = 0; row < waiting(); ++row) {
      searches_[waiting_[row]].resume(logits + row * G::kActions, values[row]);
    }
    std::erase_if(waiting_, [&](size_t i) { return searches_[i].done(); });
  }

  std::vector<Decision<G>> decisions() {
    if (waiting() > 0) throw std::logic_error("the search has not finished");
    std::vector<Decision<G>> decisions;
    for (Search<G>& search : searches_) decisions.push_back(search.decide());
    return decisions;
  }

 private:
  std::vector<Search<G>> searches_;
  std::vector<size_t> waiting_;
};

}  // namespace sparring
