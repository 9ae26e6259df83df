#include "runner/judge/expectation.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace miscue {

std::optional<Failure> apply_known_faults(const std::vector<KnownFault>& faults,
                                          const std::string& toolkit_version,
                                          const std::string& cause, Result& result) {
    const auto fault = std::ranges::find_if(faults, [&](const KnownFault& known) {
        const auto has = [](const Words& words, std::string_view word) {
            return std::ranges::find(words, word) != words.end();
        };
        return has(known.cases, result.case_name) && has(known.engines, name_of(result.engine)) &&
               has(known.toolkits, toolkit_version) && has(known.archs, result.arch) &&
               has(known.profiles, result.profile);
    });
    if (fault == faults.end()) return std::nullopt;

    const std::string fault_text =
        fmt::format("the known {} fault `{}`", name_of(fault->blame), fault->name);
    const Verdict symptom = fault->cause.empty() ? Verdict::wrong_result : Verdict::runtime_fault;
    if (result.verdict == symptom && cause == fault->cause) {
        result.verdict = Verdict::expected_failure;
        result.known_fault = fault->name;
        result.reason = fmt::format("{} through {}{}{}", name_of(symptom), fault_text,
                                    cause.empty() ? "" : ": ", cause);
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
