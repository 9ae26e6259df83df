// Ctrl-C, as an exception in whichever thread next waits or checks.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>

namespace miscue {

class Interrupted : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// From now on SIGINT, SIGTERM and SIGHUP raise the flag instead of ending the process.
void catch_interrupts();

const std::atomic<bool>& interrupt_flag();

/// The signal that raised the flag, or 0.
int interrupting_signal();

void throw_if_interrupted();

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point deadline_after(Seconds limit) {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(limit);
}

/// Waits until a descriptor has one of these `poll` events. False if the deadline comes first.
/// Throws `Interrupted`.
bool wait_for_events(int descriptor, short events, Clock::time_point deadline);

}  // namespace miscue
