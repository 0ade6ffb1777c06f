// Large tables.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <mutex>
#include <new>
#include <vector>

namespace sparring::holdem {

// Zeros, which take memory only once they are written.
template <class T>
class Zeros {
 public:
  // Huge pages make random reads quicker, in a table that is going to be filled.
  explicit Zeros(size_t size, [[maybe_unused]] bool huge = true) : size_(size) {
    void* start =
        mmap(nullptr, bytes(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
#ifdef __linux__
    if (huge) madvise(start, bytes(), MADV_HUGEPAGE);
#endif
    data_ = static_cast<T*>(start);
  }
  Zeros(const Zeros&) = delete;
  ~Zeros() { munmap(data_, bytes()); }

  T* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  size_t bytes() const { return size_ * sizeof(T) + 1; }

  size_t size_;
  T* data_;
};

// Rows that are each worked out when they are first asked for. Thread-safe.
template <class T>
class LazyRows {
 public:
  LazyRows(size_t rows, size_t width) : width_(width), table_(rows * width, false), done_(rows) {}

  template <class Fill>
  const T* row(size_t number, Fill fill) const {
    T* start = table_.data() + number * width_;
    std::call_once(done_[number], fill, start);
    return start;
  }
  const T* data() const { return table_.data(); }

 private:
  size_t width_;
  Zeros<T> table_;
  mutable std::vector<std::once_flag> done_;
};

}  // namespace sparring::holdem
