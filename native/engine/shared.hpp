// Numbers that the engine's threads share without locks.
#pragma once

namespace sparring::engine {

// A number that any thread may read and write. Unlike std::atomic it can be copied, while no other
// thread runs. What a thread wrote before it set one is seen by whoever gets that value.
template <class T>
class Shared {
 public:
  Shared(T value = {}) : value_(value) {}

  T get() const {
    T value;
    __atomic_load(&value_, &value, __ATOMIC_ACQUIRE);
    return value;
  }
  void set(T value) { __atomic_store(&value_, &value, __ATOMIC_RELEASE); }
  // Returns what it was before.
  T add(T amount) { return __atomic_fetch_add(&value_, amount, __ATOMIC_RELAXED); }
  // If it is not `expected`, that becomes what it is.
  bool replace(T& expected, T value) {
    return __atomic_compare_exchange_n(&value_, &expected, value, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
  }
  void raise_to(T value) {
    for (T seen = get(); seen < value && !replace(seen, value);) continue;
  }
  void lower_to(T value) {
    for (T seen = get(); seen > value && !replace(seen, value);) continue;
  }

 private:
  T value_;
};

}  // namespace sparring::engine
