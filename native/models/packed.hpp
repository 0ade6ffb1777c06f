// A network's arrays, as sparring/models/inference/layout.py joins them.
#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

namespace sparring {

// Zeroed memory that starts on a cache line.
class Aligned {
 public:
  static constexpr size_t kLine = 64;

  explicit Aligned(size_t bytes) : lines_((bytes + kLine - 1) / kLine) {}

  template <class T>
  T* as() {
    return reinterpret_cast<T*>(lines_.data());
  }
  template <class T>
  const T* as() const {
    return reinterpret_cast<const T*>(lines_.data());
  }

 private:
  struct alignas(kLine) Line {
    std::byte bytes[kLine];
  };
  std::vector<Line> lines_;
};

// Keeps a copy of the arrays, and hands them out in order.
class Packed {
 public:
  explicit Packed(std::span<const char> packed) : memory_(packed.size()), size_(packed.size()) {
    std::memcpy(memory_.as<char>(), packed.data(), size_);
  }
  Packed(const Packed&) = delete;

  template <class T>
  const T* next(size_t count) {
    const size_t start = (used_ + Aligned::kLine - 1) / Aligned::kLine * Aligned::kLine;
    if ((used_ = start + count * sizeof(T)) > size_) {
      throw std::invalid_argument("the packed network is cut short");
    }
    return reinterpret_cast<const T*>(memory_.as<char>() + start);
  }

 private:
  Aligned memory_;
  size_t size_, used_ = 0;
};

// A game has so many numbers in an observation, so many actions, and so many values.
void require_fit(const auto& header, int numbers, int actions, int values) {
  if (header.numbers != numbers || header.actions != actions || header.values != values) {
    throw std::invalid_argument("the packed network is for another game");
  }
}

}  // namespace sparring
