// The transposition table that the threads of a timed alpha-beta share, without locks.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

#include "engine/shared.hpp"

namespace sparring::pvs {

enum Bound : uint8_t { kNone = 0, kAtLeast = 1, kAtMost = 2, kExact = 3 };

struct Entry {
  explicit operator bool() const { return bound != kNone; }

  int16_t action = -1, score = 0;
  int16_t estimate = 0;  // the evaluation, with no search
  uint8_t depth = 0, bound : 2 = kNone, age : 6 = 0;
};

class Table {
 public:
  // Before a search, with no thread at work. A table that grows forgets what it knew.
  void prepare(size_t bytes) {
    age_ = (age_ + 1) % 64;
    const size_t wanted = std::bit_floor(std::max(bytes / sizeof(Slot), kFewest));
    if (wanted <= size_) return;
    // The system then clears each page when it is first used, and not on the first move's time.
    slots_.reset(static_cast<Slot*>(std::calloc(wanted, sizeof(Slot))));
    size_ = slots_ ? wanted : 0;
    if (!slots_) throw std::bad_alloc();
  }

  void prefetch(uint64_t key) const { __builtin_prefetch(&slot(key)); }

  Entry find(uint64_t key) const {
    const uint64_t data = slot(key).data.get();
    return (slot(key).check.get() ^ data) == key ? std::bit_cast<Entry>(data) : Entry{};
  }

  // A much deeper entry from the same search stays.
  void store(uint64_t key, int action, int score, int estimate, int depth, Bound bound) {
    constexpr int kMuchDeeper = 4;
    const uint64_t data = slot(key).data.get();
    const Entry old = std::bit_cast<Entry>(data);
    const bool is_same = (slot(key).check.get() ^ data) == key;
    if (old.age == age_ && old.depth >= depth + kMuchDeeper && bound != kExact) return;
    const Entry entry{static_cast<int16_t>(action < 0 && is_same ? old.action : action),
                      static_cast<int16_t>(score),
                      static_cast<int16_t>(estimate),
                      static_cast<uint8_t>(depth),
                      bound,
                      age_};
    slot(key).data.set(std::bit_cast<uint64_t>(entry));
    slot(key).check.set(key ^ std::bit_cast<uint64_t>(entry));
  }

  static constexpr size_t kSlotBytes = 16;

 private:
  static constexpr size_t kFewest = 1 << 12;

  // Hyatt and Mann's trick: if two threads' writes get mixed, the slot matches neither key.
  struct Slot {
    engine::Shared<uint64_t> check, data;
  };
  struct Free {
    void operator()(Slot* slots) const { std::free(slots); }
  };

  Slot& slot(uint64_t key) const { return slots_[key & (size_ - 1)]; }

  std::unique_ptr<Slot[], Free> slots_;
  size_t size_ = 0;
  uint8_t age_ = 0;
};

}  // namespace sparring::pvs
