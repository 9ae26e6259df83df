#include "runner/judge/expectation.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace miscue {

std::optional<Failure> apply_known_faults(const std::vector<KnownFault>& faults,
                                          const std::string& toolkit_version, Result& result) {
    const auto fault = std::ranges::find_if(faults, [&](const KnownFault& known) {
        const auto has = [](const Words& words, const std::string& word) {
            return std::ranges::find(words, word) != words.end();
        };
        const bool engine_sees_it = known.blame == Blame::cicc || result.engine > EngineKind::ptx;
        return engine_sees_it && has(known.cases, result.case_name) &&
               has(known.toolkits, toolkit_version) && has(known.archs, result.arch) &&
               has(known.profiles, result.profile);
    });
    if (fault == faults.end()) return std::nullopt;

    const std::string fault_text =
        fmt::format("the known {} fault `{}`", name_of(fault->blame), fault->name);
    if (result.verdict == Verdict::wrong_result) {
        result.verdict = Verdict::expected_failure;
        result.known_fault = fault->name;
        result.reason = "wrong result through " + fault_text;
    } else if (result.verdict == Verdict::pass) {
        result.verdict = Verdict::unexpected_pass;
        result.known_fault = fault->name;
        result.reason =
            fmt::format("the result is right, although {} is on record here", fault_text);
        return Failure{.signature = "unexpected-pass:" + fault->name,
                       .evidence = "the record, or this toolkit, is not what it was"};
    }
    return std::nullopt;
}

}  // namespace miscue
