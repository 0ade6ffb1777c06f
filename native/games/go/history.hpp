// The earlier positions of a game, as hashes, for superko.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "games/go/bitboard.hpp"
#include "numeric/random.hpp"

namespace sparring::go {

template <class... Sets>
uint64_t hash_of(const Sets&... sets) {
  uint64_t hash = 0;
  const auto add = [&](const auto& set) {
    for (const uint64_t word : set.words) hash = Random(hash ^ word).bits();
  };
  return (add(sets), ..., hash);
}

// The last few hashes are its own, so that most moves allocate nothing. Copies share the rest,
// which never changes.
class History {
 public:
  History() = default;
  // The hashes end at the first zero.
  History(const Cells& used, std::span<const uint64_t> hashes) : used_(used) {
    const auto end = std::ranges::find(hashes, uint64_t{0});
    if (end != hashes.begin()) older_ = std::make_shared<Hashes>(hashes.begin(), end);
    for (const uint64_t hash : older()) sum_ += hash;
  }

  bool operator==(const History& other) const { return sum_ == other.sum_; }

  // The cells that have had a stone.
  const Cells& used() const { return used_; }
  std::array<std::span<const uint64_t>, 2> hashes() const {
    return {older(), std::span(recent_).first(count_)};
  }

  void add(uint64_t hash, const Cells& stones) {
    if (count_ == recent_.size()) {
      auto all = std::make_shared<Hashes>(older().size() + count_);
      std::ranges::copy(recent_, std::ranges::copy(older(), all->begin()).out);
      older_ = std::move(all);
      count_ = 0;
    }
    sum_ += recent_[count_++] = hash;
    used_ |= stones;
  }

  // Fills the room with the hashes and then zeros. Only a game that was resumed can have too many,
  // and loses its first.
  void write(std::span<uint64_t> room) const {
    const auto old = older().last(std::min(older().size(), room.size() - count_));
    const auto end = std::copy_n(recent_.begin(), count_, std::ranges::copy(old, room.begin()).out);
    std::fill(end, room.end(), 0);
  }

 private:
  using Hashes = std::vector<uint64_t>;

  std::span<const uint64_t> older() const { return older_ ? *older_ : std::span<const uint64_t>(); }

  std::shared_ptr<const Hashes> older_;
  std::array<uint64_t, 8> recent_{};
  size_t count_ = 0;
  uint64_t sum_ = 0;
  Cells used_;
};

}  // namespace sparring::go
