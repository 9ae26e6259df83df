#include "base/support/interrupt.hpp"

#include <poll.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>

#include "base/support/interrupt_timer.hpp"

namespace miscue {
namespace {

std::atomic<bool> interrupt_raised = false;
std::atomic<int> signal_caught = 0;

void note_interrupt(int signal) {
    signal_caught = signal;
    interrupt_raised = true;
}

}  // namespace

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        ::sigaction(signal, nullptr, &action);
        if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Started by nohup.
        action = {};
        action.sa_handler = note_interrupt;
        action.sa_flags = SA_RESTART;
        ::sigaction(signal, &action, nullptr);
    }
}

InterruptTimer::InterruptTimer(Clock::time_point deadline)
    : waiter_([deadline](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
          if (!stop.stop_requested()) interrupt_raised = true;
      }) {}

const std::atomic<bool>& interrupt_flag() {
    return interrupt_raised;
}

int interrupting_signal() {
    return signal_caught;
}

void throw_if_interrupted() {
    if (interrupt_raised) throw Interrupted();
}

bool wait_for_events(int descriptor, short events, Clock::time_point deadline) {
    using std::chrono::milliseconds;
    constexpr milliseconds between_checks(50);
    for (;;) {
        throw_if_interrupted();
        const auto left = std::chrono::ceil<milliseconds>(deadline - Clock::now());
        pollfd request{.fd = descriptor, .events = events, .revents = 0};
        const auto wait = std::clamp(left, milliseconds(0), between_checks);
        if (::poll(&request, 1, static_cast<int>(wait.count())) > 0) return true;
        if (left.count() <= 0) return false;
    }
}

}  // namespace miscue
