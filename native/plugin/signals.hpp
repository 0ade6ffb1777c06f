// Lets a plugin's guard see the signals of a crash before whoever was handling them.
#pragma once

#include <signal.h>

#include <array>
#include <initializer_list>

namespace sparring::plugin {

class Signals {
 public:
  static constexpr int kHung = SIGURG;  // which a watchdog sends, and which by default is ignored
  static constexpr int kSecondsToReport =
      10;  // before an alarm: the heap may have been left locked

  // Once for each library. `handler` gets the signal and the instruction that it interrupted, and
  // returns only if they are none of its business.
  static void intercept(void (*handler)(int, void*), std::initializer_list<int> more = {}) {
    handler_ = handler;
    struct sigaction ours = {};
    ours.sa_sigaction = receive;
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
    const auto crashes = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (const auto& numbers : {crashes, more}) {
      for (const int number : numbers) sigaction(number, &ours, &earlier_[number]);
    }
  }

 private:
  static void* instruction([[maybe_unused]] const ucontext_t& context) {
#if defined(__linux__) && defined(__x86_64__)
    return reinterpret_cast<void*>(context.uc_mcontext.gregs[REG_RIP]);
#elif defined(__linux__) && defined(__aarch64__)
    return reinterpret_cast<void*>(context.uc_mcontext.pc);
#else
    return nullptr;
#endif
  }

  static void receive(int number, siginfo_t* about, void* context) {
    handler_(number, instruction(*static_cast<ucontext_t*>(context)));
    const struct sigaction& earlier = earlier_[number];
    if (earlier.sa_flags & SA_SIGINFO) return earlier.sa_sigaction(number, about, context);
    struct sigaction ours;
    sigaction(number, &earlier, &ours);
    raise(number);
    sigaction(number, &ours, nullptr);
  }

  static inline void (*handler_)(int, void*);
  static inline std::array<struct sigaction, NSIG> earlier_;
};

}  // namespace sparring::plugin
