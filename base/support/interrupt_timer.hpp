#pragma once

#include <thread>

#include "base/support/interrupt.hpp"

namespace miscue {

/// Raises the interrupt flag at a deadline, unless it is destroyed first. No signal is recorded, so
/// the process can still end as it likes.
class InterruptTimer {
public:
    explicit InterruptTimer(Clock::time_point deadline);

private:
    std::jthread waiter_;
};

}  // namespace miscue
