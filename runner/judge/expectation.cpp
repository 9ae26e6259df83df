#include "runner/judge/expectation.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace miscue {

const KnownFault* find_known_fault(const std::vector<KnownFault>& faults, const Case& source,
                                   const Recipe& recipe, EngineKind engine) {
    const bool has_default_ptx = engine == EngineKind::ptx && recipe.differs_only_after_ptx();
    const std::string profile = has_default_ptx ? "default" : recipe.profile.name;
    const auto fault = std::ranges::find_if(faults, [&](const KnownFault& known) {
        const auto has = [](const Words& words, std::string_view word) {
            return std::ranges::find(words, word) != words.end();
        };
        const bool on_engine =
            has(known.engines, name_of(engine)) ||
            (engine == EngineKind::sass && has(known.engines, name_of(EngineKind::gpu)));
        return has(known.cases, source.name) && on_engine &&
               has(known.toolkits, recipe.toolkit->version) &&
               has(known.archs, recipe.arch.name()) && has(known.profiles, profile);
    });
    return fault == faults.end() ? nullptr : &*fault;
}

std::optional<Failure> apply_known_fault(const KnownFault* fault, const std::string& cause,
                                         Result& result) {
    if (fault == nullptr) return std::nullopt;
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
