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
#include <mutex>
#include <set>
#include <span>
#include <stdexcept>
#include <thread>

#include "plugin/header.hpp"
#include "plugin/signals.hpp"

namespace sparring::plugin {

// One for each library. Any number of threads may call it at once.
class Guard final : public Rules {
 public:
  static constexpr int kExited = 0, kHung = Signals::kHung;  // beside the signals of a crash

  Guard(Rules* (*make)(), double hang_seconds) : make_(make) {
    void* frame;
    pthread_key_create(&key_, [](void* caller) { delete static_cast<Caller*>(caller); });
    backtrace(&frame, 1);  // its first call allocates, which a signal handler must not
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
  void observe(State state, int player, float* zeros) override {
    guarded([&] { rules_->observe(state, player, zeros); });
  }
  int scores(State state, Query query, double* out) override {
    return guarded([&] { return rules_->scores(state, query, out); });
  }
  State resample(State state, int player, uint64_t seed) override {
    return guarded([&] { return rules_->resample(state, player, seed); });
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
  const char* show(State state, int action, int player) override {
    return guarded([&] { return rules_->show(state, action, player); });
  }

  // Leaves the call that this thread is in, if any. `at` is the instruction that was interrupted.
  static void abandon(int cause, void* at) {
    Caller* caller = Caller::own();
    if (!caller || caller->calls % 2 == 0) return;
    if (!std::exchange(caller->leaving, true)) {  // tracing a damaged stack can crash too
      alarm(Signals::kSecondsToReport);
      caller->cause = cause, caller->interrupted = at, caller->depth = 0;
      caller->depth = backtrace(caller->frames.data(), caller->frames.size());
    }
    siglongjmp(caller->way_out, 1);
  }

 private:
  static constexpr int kPoliteTries = 1000;
  static constexpr size_t kSignalStackBytes = 1 << 20, kReportBytes = 4096;

  // A thread that has called the game. A signal handler may look it up, unlike a thread_local.
  struct Caller {
    static Caller* own() { return static_cast<Caller*>(pthread_getspecific(key_)); }

    Caller() {
      sigaltstack(&stack, &earlier_stack);  // endless recursion leaves no room on the thread's own
      pthread_setspecific(key_, this);
      const std::lock_guard lock(callers_->mutex);
      callers_->all.insert(this);
    }
    ~Caller() {
      sigaltstack(&earlier_stack, nullptr);
      const std::lock_guard lock(callers_->mutex);
      callers_->all.erase(this);
    }

    void count() {
      std::atomic_signal_fence(std::memory_order_seq_cst);
      calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_release);
      std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    const pthread_t thread = pthread_self();
    std::unique_ptr<char[]> room{new char[kSignalStackBytes]};
    stack_t earlier_stack, stack = {.ss_sp = room.get(), .ss_size = kSignalStackBytes};
    std::atomic<uint64_t> calls = 0, overdue = 0;  // the count is odd while a call lasts
    std::atomic<int> tries = 0;                    // to end the overdue one
    uint64_t last_seen = 0, ticks = 0;             // the watchdog's
    sigjmp_buf way_out;
    bool leaving = false;
    int cause = 0, depth = 0;
    void* interrupted = nullptr;
    std::array<void*, 64> frames;
  };

  struct Callers {
    std::mutex mutex;
    std::set<Caller*> all;
  };

  template <class Call>
  static auto guarded(Call call) -> decltype(call()) {
    Caller* known = Caller::own();
    Caller& caller = known ? *known : *new Caller;
    if (sigsetjmp(caller.way_out, 0)) {
      caller.count();
      throw std::runtime_error(report(caller));
    }
    return counted(caller, call);
  }

  // Apart, since a function that calls sigsetjmp is poorly optimised.
  template <class Call>
  [[gnu::noinline]] static auto counted(Caller& caller, Call call) {
    caller.count();
    const auto count_again = [](Caller* it) { it->count(); };
    const std::unique_ptr<Caller, decltype(count_again)> at_the_end(&caller, count_again);
    return call();
  }

  // It counts ticks and not time, so that pausing the process is no hang.
  static void watch(double hang_seconds) {
    constexpr int kTicks = 20;
    for (;;) {
      std::this_thread::sleep_for(std::chrono::duration<double>(hang_seconds / kTicks));
      const std::lock_guard lock(callers_->mutex);
      for (Caller* caller : callers_->all) {
        const uint64_t now = caller->calls;
        const bool is_stuck = now % 2 && now == std::exchange(caller->last_seen, now);
        if ((caller->ticks = is_stuck ? caller->ticks + 1 : 0) < kTicks) continue;
        for (caller->overdue = now, caller->tries = 0; caller->calls == now; ++caller->tries) {
          pthread_kill(caller->thread, kHung);
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
      }
    }
  }

  // A loop is left from its own code if possible, where it holds none of the C library's locks.
  static void receive(int number, void* at) {
    const Caller* caller = Caller::own();
    const bool is_overdue = caller && caller->overdue == caller->calls;
    if (number != kHung || (is_overdue && (caller->tries > kPoliteTries || offset(at))))
      abandon(number, at);
  }

  // Within this library, or else 0.
  static uintptr_t offset(void* code) {
    Dl_info found, own;
    if (!dladdr(code, &found) || !dladdr(&key_, &own) || found.dli_fbase != own.dli_fbase) return 0;
    return reinterpret_cast<uintptr_t>(code) - reinterpret_cast<uintptr_t>(own.dli_fbase);
  }

  // The cause and the stack's code, from the innermost, as games/plugin/header.py reads them.
  static std::string report(Caller& caller) {
    std::string text;
    text.reserve(kReportBytes);
    alarm(0);
    caller.leaving = false;
    text += "abandoned " + std::to_string(caller.cause);
    for (void* frame : std::span(caller.frames.data(), caller.depth)) {
      const bool is_return_address = frame != caller.interrupted;  // which is just after its call
      if (const uintptr_t at = offset(frame)) text += " " + std::to_string(at - is_return_address);
    }
    return text;
  }

  Rules* (*make_)();
  Rules* rules_ = nullptr;

  static inline pthread_key_t key_;
  static inline Callers* const callers_ = new Callers;  // the watchdog outlives static objects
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
