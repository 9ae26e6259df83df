#include "reports/progress.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

#include <fmt/core.h>

#include "base/support/files.hpp"

namespace miscue {
namespace {

std::string duration_text(double seconds) {
    const long whole = std::lround(seconds);
    return whole < 120 ? fmt::format("{} s", whole) : fmt::format("{} min", (whole + 30) / 60);
}

}  // namespace

std::string progress_text(const Tally& done, std::size_t free, std::size_t planned, Seconds gone) {
    std::string text = fmt::format("[{}/{}] {} failed, {} gone", done.total(), planned, done.failed,
                                   duration_text(gone.count()));
    if (done.total() > free) {
        const double each = gone.count() / static_cast<double>(done.total() - free);
        text += fmt::format(", about {} left",
                            duration_text(each * static_cast<double>(planned - done.total())));
    }
    return text;
}

ProgressLine::ProgressLine(std::size_t planned_cells) : planned_cells_(planned_cells) {
    if (::isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb") {
        painter_ = std::jthread([this](const std::stop_token& stop) { draw(stop); });
    }
}

void ProgressLine::add(const Result& result) {
    const std::lock_guard lock(mutex_);
    done_.add(result.verdict);
    if (result.verdict == Verdict::unsupported && result.code.empty()) ++free_;
}

void ProgressLine::draw(const std::stop_token& stop) {
    constexpr const char* erase_line = "\r\x1b[K";
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
        const std::string text = progress_text(done_, free_, planned_cells_, Clock::now() - start_);
        lock.unlock();
        std::fputs((erase_line + text).c_str(), stderr);
        lock.lock();
        sleeper.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
    }
    std::fputs(erase_line, stderr);
}

}  // namespace miscue
