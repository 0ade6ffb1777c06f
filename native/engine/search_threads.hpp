// The threads that work on a move, and their decision to stop.
#pragma once

#include <chrono>

#include "engine/shared.hpp"
#include "engine/thread_pool.hpp"

namespace sparring::engine {

class SearchThreads {
 public:
  // Thread 0, the caller's, calls `poll` now and then, which may throw to end the work.
  SearchThreads(int threads, void (*poll)()) : poll_(poll), pool_(threads) {}

  void start_clock() { start_ = Clock::now(), polled_ = 0; }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  void stop() { stopped_.set(true); }

  bool stopped(int thread) {
    constexpr double kPollSeconds = 0.1;
    const double now = seconds();
    if (thread == 0 && poll_ && now > polled_ + kPollSeconds) {
      polled_ = now;
      poll_();
    }
    return stopped_.get() || now >= deadline_;
  }

  // Calls work(thread) in every thread, and stops them all when the first returns or throws. If the
  // others only help thread 0, it goes on without them.
  void run(double deadline, const Work& work, bool others_only_help = false) {
    deadline_ = deadline;
    stopped_.set(false);
    pool_.run(work, [&](int thread) {
      if (thread == 0 || !others_only_help) stop();
    });
  }

 private:
  using Clock = std::chrono::steady_clock;

  void (*poll_)();
  Clock::time_point start_;
  double deadline_ = 0, polled_ = 0;  // seconds from the start
  Shared<bool> stopped_;
  ThreadPool pool_;
};

}  // namespace sparring::engine
