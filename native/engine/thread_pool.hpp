// Threads that sleep between moves. The system may take milliseconds to find a core for a new one.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace sparring::engine {

using Work = std::function<void(int thread)>;

#ifdef __wasi__

inline constexpr bool kInBrowser = true;  // where there are no threads, and no exceptions

struct ThreadPool {
  explicit ThreadPool(int /*threads*/) {}
  void run(const Work& work, const Work& /*ended*/) { work(0); }
};

#else

inline constexpr bool kInBrowser = false;

// Thread 0 is the caller's.
class ThreadPool {
 public:
  explicit ThreadPool(int threads) {
    try {
      for (int thread = 1; thread < threads; ++thread) {
        others_.emplace_back(&ThreadPool::serve, this, thread);
      }
    } catch (const std::system_error&) {  // the system has no more, so fewer do the work
    }
  }

  ~ThreadPool() {
    with_lock([&] { closing_ = true; });
    for (std::thread& other : others_) other.join();
  }

  // Each thread that wakes before thread 0 is done calls work(), and then ended() even if it threw.
  void run(const Work& work, const Work& ended) {
    const Work guarded = [&](int thread) {
      try {
        work(thread);
      } catch (...) {
        with_lock([&] { error_ = std::current_exception(); });
      }
      ended(thread);
    };
    with_lock([&] { work_ = &guarded, ++round_; });
    guarded(0);
    std::unique_lock lock(mutex_);
    work_ = nullptr;
    changed_.wait(lock, [&] { return at_work_ == 0; });
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  void with_lock(const std::function<void()>& change) {
    std::unique_lock lock(mutex_);
    change();
    lock.unlock();
    changed_.notify_all();
  }

  void serve(int thread) {
    for (uint64_t seen = 0;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closing_ || (work_ && round_ != seen); });
      if (closing_) return;
      const Work& work = *work_;
      seen = round_, ++at_work_;
      lock.unlock();
      work(thread);
      with_lock([&] { --at_work_; });
    }
  }

  std::vector<std::thread> others_;
  std::condition_variable changed_;
  std::mutex mutex_;  // guards the rest
  const Work* work_ = nullptr;
  uint64_t round_ = 0;
  int at_work_ = 0;
  bool closing_ = false;
  std::exception_ptr error_;
};

#endif

}  // namespace sparring::engine
