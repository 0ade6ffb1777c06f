// What games/plugin/watchdog.py needs to report a call from which no exception can come.
#pragma once

#include <unistd.h>

#include <chrono>
#include <thread>

#include "bindings/handles.hpp"
#include "bindings/python_rules.hpp"
#include "plugin/signals.hpp"

namespace sparring::bindings {

class LostCalls {
 public:
  static void report_to(py::object report) {
    report_ = report.release();
    plugin::Signals::intercept(receive, {plugin::Signals::kHung});
    std::thread(count_down).detach();
  }

  // A loop in compiled code can keep Python's lock, and so keep the watchdog from running.
  static void expect_watchdog(double seconds) { ticks_left_ = seconds / kTickSeconds + 1; }

 private:
  static constexpr double kTickSeconds = 0.1;

  static void count_down() {
    for (;;) {
      std::this_thread::sleep_for(std::chrono::duration<double>(kTickSeconds));
      const pthread_t caller = PythonRules::caller;
      if (--ticks_left_ == 0 && caller) pthread_kill(caller, plugin::Signals::kHung);
    }
  }

  static void receive(int number, void*) {
    if (!Py_IsInitialized() || !PyGILState_GetThisThreadState()) return;
    const bool holds_up_all = PythonRules::caller == pthread_self() && PyGILState_Check();
    if (number == plugin::Signals::kHung && !holds_up_all) return;
    alarm(plugin::Signals::kSecondsToReport);
    const py::gil_scoped_acquire locked;
    Py_XDECREF(PyObject_CallFunction(report_.ptr(), "i", number));
    alarm(0);
  }

  static inline py::handle report_;
  static inline std::atomic<int64_t> ticks_left_;
};

}  // namespace sparring::bindings
