#include "runner/judge/trial.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/engine/sass_engine.hpp"

namespace miscue {

Trial try_once(Engine& engine, const Image& image, Arch arch, const PreparedCase& prepared) {
    Outcome outcome = engine.run(image, arch, prepared.launch);
    switch (outcome.ending) {
        case Ending::fault: return {Verdict::runtime_fault, outcome.cause, outcome.message};
        case Ending::timeout: return {Verdict::timeout, "", outcome.message};
        case Ending::unsupported: return {Verdict::unsupported, "", outcome.message};
        case Ending::finished: break;
    }
    const auto has_unwritten_bits = [](const Allocation& one) { return !one.undefined.empty(); };
    const bool read_unwritten = engine.kind() == EngineKind::sass &&
                                std::ranges::any_of(outcome.memory.allocations, has_unwritten_bits);
    if (read_unwritten) expose_unwritten_bits(outcome, expected_memory(prepared));
    Agreement agreement = compare(prepared, outcome.memory);
    if (agreement.compared == 0) throw SetupError("the reference gives nothing to compare");
    if (agreement.differing == 0) return {};
    return {.verdict = Verdict::wrong_result,
            .reason = fmt::format("{} of {} differ{}", agreement.differing,
                                  count_of(agreement.compared, "element"),
                                  read_unwritten ? "; " + outcome.message : ""),
            .differences = std::move(agreement.first),
            .images = std::move(agreement.images)};
}

Trial try_repeatedly(Engine& engine, const Image& image, Arch arch, const PreparedCase& prepared) {
    Trial first = try_once(engine, image, arch, prepared);
    // Each run of a hang costs the whole time limit.
    const unsigned most_launches = first.verdict == Verdict::timeout ? 2 : 3;
    while (first.failed() && first.launches < most_launches) {
        ++first.launches;
        if (!try_once(engine, image, arch, prepared).passed()) continue;
        first.reason = fmt::format("{} at first ({}), but passed on run {}", name_of(first.verdict),
                                   first.reason, first.launches);
        first.verdict = Verdict::flaky;
        break;
    }
    return first;
}

}  // namespace miscue
