// The earlier positions of a game, as hashes, for superko.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "games/go/bitboard.hpp"

namespace sparring::go {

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

  // Those of the moves for which leads_to(cell) is an earlier position's hash.
  template <class Set, class LeadsTo>
  Set repeating(const Set& moves, LeadsTo leads_to) const {
    const Set doubtful = moves & used_;  // a stone on any other cell makes a new position
    Set found;
    if (!doubtful) return found;
    std::array<uint64_t, kMostCells> hashes;
    std::array<bool, 1024> may_match{};  // by a hash's low bits
    doubtful.each([&](int cell) { may_match[(hashes[cell] = leads_to(cell)) % 1024] = true; });
    for (const auto part : {older(), std::span(recent_.data(), count_)}) {
      for (const uint64_t earlier : part) {
        if (!may_match[earlier % 1024]) continue;
        doubtful.each([&](int cell) {
          if (hashes[cell] == earlier) found.add(cell);
        });
      }
    }
    return found;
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
