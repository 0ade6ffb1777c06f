// A search frees thousands of positions at once and then makes as many, which is malloc's worst
// case. So each thread keeps some of the memory that it frees, for the next object of that type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

namespace sparring::plugin {

// The base class of T, which no class may derive from.
template <class T>
class Recycled {
 public:
  static void* operator new(size_t) {
    Spare& own = spare();
    if (!own.first) return ::operator new(size(), std::align_val_t{alignof(T)});
    own.room += size();
    prefetch(own.first->next);
    return std::exchange(own.first, own.first->next);
  }

  static void operator delete(void* memory) {
    Spare& own = spare();
    if (own.room < size()) return ::operator delete(memory, std::align_val_t{alignof(T)});
    own.room -= size();
    own.first = ::new (memory) Link{own.first};
  }

  [[gnu::always_inline]] static void prefetch(const void* object) {
    constexpr size_t kLine = 64, kMost = 4 * kLine;
    for (size_t offset = 0; offset < size() + kLine - 1 && offset < kMost; offset += kLine) {
      __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(object) + offset));
    }
  }

 private:
  struct Link {
    Link* next;
  };

  struct Spare {
    ~Spare() {
      for (room = 0; first;) Recycled::operator delete(std::exchange(first, first->next));
    }

    Link* first = nullptr;
    size_t room = 4 << 20;  // bytes
  };

  static Spare& spare() {
    static thread_local Spare own;
    return own;
  }
  static constexpr size_t size() { return sizeof(T) < sizeof(Link) ? sizeof(Link) : sizeof(T); }
};

}  // namespace sparring::plugin
