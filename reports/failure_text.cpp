#include "reports/failure_text.hpp"

#include <fmt/core.h>

#include "base/support/text.hpp"

namespace miscue {
namespace {

const char* confirmation_text(Confirmation confirmation) {
    switch (confirmation) {
        case Confirmation::confirmed: return "confirmed by a plain nvcc build of this case alone";
        case Confirmation::batch_only:
            return "shows only in the batch: a plain nvcc build of this case alone is right";
        case Confirmation::inconclusive:
            return "a plain nvcc build of this case alone could not confirm it";
        case Confirmation::not_tried: break;
    }
    return nullptr;
}

}  // namespace

std::string describe_failure(const Result& cell, const std::string& indent) {
    constexpr std::size_t most_log_lines = 8;
    const Failure& failure = *cell.failure;
    std::string text;
    const auto line = [&](std::string_view words) { text += indent + printable(words) + "\n"; };

    const std::string engine =
        cell.engine == EngineKind::none ? "" : fmt::format(", engine {}", name_of(cell.engine));
    line(fmt::format("{} with {}, {}, {}{}:", cell.case_name, cell.toolkit, cell.profile, cell.arch,
                     engine));
    for (const std::string_view said : split(cell.reason, '\n')) line(fmt::format("  {}", said));
    for (const Difference& difference : failure.differences) {
        line(fmt::format("  {}: expected {}, actual {}", difference.element, difference.expected,
                         difference.actual));
        if (!difference.inputs.empty()) line("    from " + difference.inputs);
    }
    const auto log = split(failure.log, '\n');
    for (std::size_t i = log.size() - std::min(log.size(), most_log_lines); i < log.size(); ++i) {
        line(fmt::format("  | {}", log[i]));
    }
    if (const char* words = confirmation_text(failure.confirmation)) line(words);
    line(fmt::format("blame: {} ({})", name_of(failure.blame), failure.evidence));
    line("reproduce: " + failure.command);
    return text;
}

}  // namespace miscue
