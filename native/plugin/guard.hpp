// What a user's header is compiled into. A call that crashes or never returns is abandoned by a
// long jump and thrown as an exception, so it is reported as any other mistake is.
#pragma once

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <stdexcept>
#include <thread>

#include "plugin/header.hpp"
#include "plugin/signals.hpp"

namespace sparring::plugin {

// One for each library. Python's lock keeps its calls from overlapping.
class Guard final : public Rules {
 public:
  static constexpr int kExited = 0, kHung = Signals::kHung;  // beside the signals of a crash

  Guard(Rules* (*make)(), double hang_seconds) : make_(make) {
    backtrace(frames_.data(), 1);  // its first call allocates, which a signal handler must not
    Signals::intercept(receive, {kHung});
    std::thread(watch, hang_seconds).detach();
  }

  State start() override {
    return guarded([&] { return (rules_ = rules_ ? rules_ : make_())->start(); });
  }
  State after(State state, int action) override {
    return guarded([&] { return rules_->after(state, action); });
  }
  void release(State state) override { rules_->release(state); }
  int expand(State state, Actions& actions) override {
    return guarded([&] { return rules_->expand(state, actions); });
  }
  void observe(State state, float* zeros) override {
    guarded([&] { rules_->observe(state, zeros); });
  }
  double ask(State state, Query query) override {
    return guarded([&] { return rules_->ask(state, query); });
  }
  void ownership(State state, float* zeros) override {
    guarded([&] { rules_->ownership(state, zeros); });
  }
  uint64_t hash(State state) override {
    return guarded([&] { return rules_->hash(state); });
  }
  bool same(State first, State second) override { return rules_->same(first, second); }
  double play_out(State state, uint32_t seed) override {
    return guarded([&] { return rules_->play_out(state, seed); });
  }
  const char* show(State state, int action) override {
    return guarded([&] { return rules_->show(state, action); });
  }

  // Leaves the call that this thread is in, if any. `at` is the instruction that was interrupted.
  static void abandon(int cause, void* at) {
    if (!is_caller()) return;
    if (!std::exchange(leaving_, true)) {  // tracing a damaged stack can crash too
      alarm(Signals::kSecondsToReport);
      cause_ = cause, interrupted_ = at, depth_ = 0;
      depth_ = backtrace(frames_.data(), frames_.size());
    }
    siglongjmp(way_out_, 1);
  }

 private:
  static constexpr int kPoliteTries = 1000;
  static constexpr size_t kSignalStackBytes = 1 << 20, kReportBytes = 4096;

  // Makes the count of calls odd while one lasts.
  struct Counted {
    Counted() { count(); }
    ~Counted() { count(); }
    static void count() {
      std::atomic_signal_fence(std::memory_order_seq_cst);
      calls_.store(calls_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }
  };

  template <class Call>
  static auto guarded(Call call) -> decltype(call()) {
    if (!pthread_equal(caller_, pthread_self())) change_caller();
    if (sigsetjmp(way_out_, 0)) {
      Counted::count();
      throw std::runtime_error(report());
    }
    return counted(call);
  }

  // Apart, since a function that calls sigsetjmp is poorly optimised.
  template <class Call>
  [[gnu::noinline]] static auto counted(Call call) {
    const Counted counted;
    return call();
  }

  static bool is_caller() { return calls_ % 2 && pthread_equal(caller_, pthread_self()); }

  // Endless recursion leaves a handler no room on the thread's own stack.
  static void change_caller() {
    caller_ = pthread_self();
    static thread_local struct Stack {
      Stack() { sigaltstack(&ours, &earlier); }
      ~Stack() {
        sigaltstack(&earlier, nullptr);
        pthread_t self = pthread_self();  // which the next new thread may be called too
        caller_.compare_exchange_strong(self, {});
      }
      std::unique_ptr<char[]> room{new char[kSignalStackBytes]};
      stack_t earlier, ours = {.ss_sp = room.get(), .ss_size = kSignalStackBytes};
    } stack;
  }

  // It counts ticks and not time, so that pausing the process is no hang.
  static void watch(double hang_seconds) {
    constexpr int kTicks = 20;
    for (uint64_t last = 0, ticks = 0;;) {
      std::this_thread::sleep_for(std::chrono::duration<double>(hang_seconds / kTicks));
      const uint64_t now = calls_;
      ticks = now % 2 && now == std::exchange(last, now) ? ticks + 1 : 0;
      if (ticks < kTicks) continue;
      for (overdue_ = now, tries_ = 0; calls_ == now; ++tries_) {
        pthread_kill(caller_, kHung);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    }
  }

  // A loop is left from its own code if possible, where it holds none of the C library's locks.
  static void receive(int number, void* at) {
    const bool may_leave = overdue_ == calls_ && (tries_ > kPoliteTries || offset(at));
    if (number != kHung || may_leave) abandon(number, at);
  }

  // Within this library, or else 0.
  static uintptr_t offset(void* code) {
    Dl_info found, own;
    if (!dladdr(code, &found) || !dladdr(&depth_, &own) || found.dli_fbase != own.dli_fbase)
      return 0;
    return reinterpret_cast<uintptr_t>(code) - reinterpret_cast<uintptr_t>(own.dli_fbase);
  }

  // The cause and the stack's code, from the innermost, as games/plugin/header.py reads them.
  static std::string report() {
    std::string text;
    text.reserve(kReportBytes);
    alarm(0);
    leaving_ = false;
    text += "abandoned " + std::to_string(cause_);
    for (void* frame : std::span(frames_.data(), depth_)) {
      const bool is_return_address = frame != interrupted_;  // which is just after its call
      if (const uintptr_t at = offset(frame)) text += " " + std::to_string(at - is_return_address);
    }
    return text;
  }

  Rules* (*make_)();
  Rules* rules_ = nullptr;

  static inline std::atomic<uint64_t> calls_, overdue_;
  static inline std::atomic<int> tries_;
  static inline std::atomic<pthread_t> caller_;
  static inline sigjmp_buf way_out_;
  static inline bool leaving_;
  static inline int cause_, depth_;
  static inline void* interrupted_;
  static inline std::array<void*, 64> frames_;
};

template <class G>
Rules* make_rules() {
  return new Header<G>;
}

}  // namespace sparring::plugin

// On Linux the linker sends the header's calls of exit() here.
extern "C" void __wrap_exit(int status) {
  sparring::plugin::Guard::abandon(sparring::plugin::Guard::kExited, nullptr);
  _exit(status);
}

#define SPARRING_EXPORT extern "C" __attribute__((visibility("default")))
#define SPARRING_PLUGIN(Game)                                                          \
  SPARRING_EXPORT void* sparring_rules(double hang_seconds) {                          \
    static sparring::plugin::Rules* const rules =                                      \
        new sparring::plugin::Guard(sparring::plugin::make_rules<Game>, hang_seconds); \
    return rules;                                                                      \
  }                                                                                    \
  SPARRING_EXPORT const char* sparring_description() {                                 \
    static const std::string text = sparring::plugin::Header<Game>::describe();        \
    return text.c_str();                                                               \
  }
