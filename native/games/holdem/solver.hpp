// What the ways to fill a table have in common.
#pragma once

#include <atomic>
#include <span>

#include "engine/thread_pool.hpp"
#include "games/holdem/strategy.hpp"

namespace sparring::holdem {

class Solver {
 public:
  Solver(const Abstraction& abstraction, int threads) : abstraction(abstraction), pool_(threads) {}
  virtual ~Solver() = default;

  // All that it has learnt, for a checkpoint.
  virtual std::span<float> numbers() = 0;
  // Goes on from so many iterations, each a deal, a board or a pass over all flops.
  virtual void run(int64_t done, int64_t count, uint64_t seed) = 0;
  // The average strategy of a round, [rows, columns].
  virtual void write(int round, Entry* out) = 0;

  const Abstraction& abstraction;

 protected:
  template <class T>
  static std::span<float> floats_of(const Zeros<T>& table) {
    return {reinterpret_cast<float*>(table.data()), table.size() * sizeof(T) / sizeof(float)};
  }

  // Calls work(thread, i) for each i below `count`.
  template <class Work>
  void in_parallel(int64_t count, Work work) {
    std::atomic<int64_t> next = 0;
    const auto take_turns = [&](int thread) {
      for (int64_t i; (i = next++) < count;) work(thread, i);
    };
    pool_.run(take_turns, [](int) {});
  }

  // Calls visit(row) for each row of a round.
  template <class Visit>
  void each_row(int round, Visit visit) {
    const int64_t rows = abstraction.buckets[round]->rows(), part = rows / 256 + 1;
    in_parallel((rows + part - 1) / part, [&](int, int64_t i) {
      for (int64_t row = i * part; row < std::min(rows, (i + 1) * part); ++row) visit(row);
    });
  }

 private:
  engine::ThreadPool pool_;
};

}  // namespace sparring::holdem
