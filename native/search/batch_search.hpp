// Searches many given positions side by side, as an arena does for one move of all its games.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "games/stones.hpp"
#include "search/search.hpp"

namespace sparring {

// Use: advance() with the evaluations of leaves() until there are none. Not thread-safe.
template <Game G>
class BatchSearch {
 public:
  // move_numbers: [positions], how far into its game each one is. width: see Search. earlier: null,
  // or the searches of these games' last moves, whose evaluations need not be asked for again.
  BatchSearch(std::span<const G> positions, const int64_t* move_numbers,
              const SearchSettings& settings, uint64_t seed, int width,
              const BatchSearch* earlier) {
    const Subtrees subtrees = earlier ? earlier->subtrees() : Subtrees{};
    Random seeds(seed);
    for (const G& position : positions) {
      unfinished_.push_back(searches_.size());
      const int move = static_cast<int>(*move_numbers++);
      Search<G>& search = searches_.emplace_back(settings, seeds.bits(), width);
      const auto found = subtrees.find(key_of(position));
      if (found != subtrees.end() && found->second.holds(position)) {
        search.follow(*found->second.tree, found->second.node, move,
                      settings.root_temperature(move));
      } else {
        search.start(position, move, settings.root_temperature(move));
      }
    }
    collect_leaves();
  }

  size_t waiting() const { return leaves_.size(); }
  const G& leaf(size_t row) const { return leaves_[row]; }

  // logits: [waiting(), actions]; values: [waiting(), value_count()].
  void advance(const float* logits, const float* values) {
    size_t row = 0;
    for (const size_t i : unfinished_) {
      const size_t first = std::exchange(row, row + searches_[i].waiting());
      const G& leaf = leaves_[first];
      searches_[i].resume(logits + first * action_count(leaf), values + first * value_count(leaf));
    }
    collect_leaves();
  }

  void hurry() {
    for (Search<G>& search : searches_) search.hurry();
  }

  std::vector<Decision<G>> decisions() {
    if (!unfinished_.empty()) throw std::logic_error("the search has not finished");
    std::vector<Decision<G>> decisions;
    for (Search<G>& search : searches_) decisions.push_back(search.decide());
    return decisions;
  }

 private:
  struct Subtree {
    // One key may stand for several histories.
    bool holds(const G& wanted) const {
      if constexpr (std::equality_comparable<G>) return *position == wanted;
      return true;
    }

    const Search<G>* tree;
    int node;
    const G* position;
  };
  using Subtrees = std::map<decltype(key_of(std::declval<G>())), Subtree>;

  Subtrees subtrees() const {
    Subtrees found;
    for (const Search<G>& search : searches_) {
      search.for_each_subtree([&](const G& position, int node) {
        found.try_emplace(key_of(position), Subtree{&search, node, &position});
      });
    }
    return found;
  }

  void collect_leaves() {
    std::erase_if(unfinished_, [&](size_t i) { return searches_[i].done(); });
    leaves_.clear();
    for (const size_t i : unfinished_) {
      const Search<G>& search = searches_[i];
      for (size_t leaf = 0; leaf < search.waiting(); ++leaf) leaves_.push_back(search.leaf(leaf));
    }
  }

  std::vector<Search<G>> searches_;
  std::vector<size_t> unfinished_;
  std::vector<G> leaves_;
};

}  // namespace sparring
