// Adds the draw by repetition to a game's rules.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "games/game.hpp"

namespace sparring {

// G's key() must be equal for positions that repeat each other, and its reversible_plies() counts
// back to the last move that cannot be undone, up to kQuietPlies. Half of each earlier key is kept:
// a position would have to come twice, and then match a third by chance, to be drawn wrongly.
template <Game G>
class WithRepetition : public G {
 public:
  using Bare = G;
  static constexpr int kWords = G::kWords + 1;

  WithRepetition(const G& position = {}) : G(position) {}
  bool operator==(const WithRepetition& other) const {
    return key() == other.key() && std::ranges::equal(earlier(), other.earlier());
  }

  // Those that could still be repeated, oldest first.
  std::span<const uint32_t> earlier() const { return {earlier_.data(), count_}; }

  bool over() const { return repeats_ + 1 >= G::kRepetitions || is_over<G>(*this); }
  auto legal() const {
    return repeats_ + 1 < G::kRepetitions ? G::legal() : decltype(G::legal()){};
  }

  int winning_move() const
    requires HasWinningMove<G>
  {
    return repeats_ + 1 < G::kRepetitions ? G::winning_move() : -1;
  }

  WithRepetition after(int action) const {
    WithRepetition next(G::after(action));
    if (next.reversible_plies() == 0) return next;
    next.count_ = std::min<uint32_t>(count_ + 1, G::kQuietPlies);
    std::copy_n(earlier_.begin(), count_, next.earlier_.begin());
    next.earlier_[next.count_ - 1] = static_cast<uint32_t>(G::key());
    const auto key = static_cast<uint32_t>(next.G::key());
    next.repeats_ = static_cast<uint32_t>(std::ranges::count(next.earlier(), key));
    next.repeated_ = repeated_ + (next.repeats_ ? key : 0);
    return next;
  }

  // The plies keep the engine's graph free of cycles. With the positions that have come twice, a
  // node knows which of its moves draw at once, by whichever line it is reached.
  uint64_t key() const {
    return G::key() + Random(uint64_t{repeated_} << 32 | G::reversible_plies()).bits();
  }

  static size_t words() { return kWords + 1 + G::kQuietPlies / 2; }

  void pack(std::span<uint64_t> row) const {
    G::pack(row);
    row[G::kWords] = repeats_;
    if (row.size() == kWords) return;
    row[kWords] = uint64_t{repeated_} << 32 | count_;
    std::ranges::fill(row.subspan(kWords + 1), 0);
    std::memcpy(&row[kWords + 1], earlier_.data(), count_ * sizeof(uint32_t));
  }

  static WithRepetition unpack(std::span<const uint64_t> row) {
    WithRepetition position(G::unpack(row));
    position.repeats_ = static_cast<uint8_t>(row[G::kWords]);
    if (row.size() == kWords) return position;
    position.repeated_ = static_cast<uint32_t>(row[kWords] >> 32);
    position.count_ = std::min<uint32_t>(static_cast<uint32_t>(row[kWords]), G::kQuietPlies);
    std::memcpy(position.earlier_.data(), &row[kWords + 1], position.count_ * sizeof(uint32_t));
    return position;
  }

 private:
  uint32_t repeats_ = 0;   // of this position, before now
  uint32_t repeated_ = 0;  // the sum of the keys that have come again
  uint32_t count_ = 0;
  std::array<uint32_t, G::kQuietPlies> earlier_;
};

}  // namespace sparring
