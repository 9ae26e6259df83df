#include "runner/bisect/findings.hpp"

#include <algorithm>
#include <tuple>

#include "base/support/task_pool.hpp"
#include "runner/bisect/guard.hpp"
#include "runner/bisect/pairing.hpp"
#include "runner/bundle/sweep.hpp"
#include "runner/matrix/nvcc.hpp"

namespace miscue::bisect {
namespace {

/// A version, and what it shows about one signature.
struct Sighting {
    std::string name;
    Version version;
    const Candidate* candidate = nullptr;  ///< Null for a release that is missing.
    Mark mark = Mark::unknown;
    std::string doubt;  ///< Why the mark is `unknown`.
};

/// Whether a build that failed otherwise got through the step at which `fault` stops.
bool got_past(const Attempt& other, const Attempt& fault) {
    if (other.builds) return true;
    if (!other.failed_build || !fault.failed_build) return false;
    const FailedBuild& early = *fault.failed_build;
    const FailedBuild& late = *other.failed_build;
    // The host compiler has several steps, and so its name does not tell one.
    if (early.commands.empty() || late.commands.empty() || early.source != late.source ||
        early.failure.stage == Blame::host_compiler ||
        fault.builder->arch() != other.builder->arch()) {
        return false;
    }
    const std::string tool = tool_of(early.commands.back());
    return tool_of(late.commands.back()) != tool &&
           std::ranges::count(late.commands, tool, tool_of) > 0;
}

/// Why an attempt without the fault's signature does not clear its toolkit; empty if it does.
std::string doubt_about(const Attempt& other, const Attempt& fault) {
    if (fault.failed_build && got_past(other, fault)) return {};
    if (other.passes()) return blind_spot(fault.answer.blame, other.answer, *other.builder);
    return other.fails() ? "another failure may hide this one" : other.answer.summary;
}

std::vector<Sighting> sightings_of(const Attempt& fault, const std::vector<Candidate>& candidates,
                                   const std::vector<Gap>& missing) {
    std::vector<Sighting> sightings;
    for (const Candidate& candidate : candidates) {
        Sighting sighting{candidate.toolkit.name, Version::parse(candidate.toolkit.version),
                          &candidate};
        if (candidate.failure(fault.answer.signature) != nullptr) {
            sighting.mark = Mark::affected;
        } else if (std::ranges::any_of(candidate.attempts, [&](const Attempt& other) {
                       return doubt_about(other, fault).empty();
                   })) {
            sighting.mark = Mark::clear;
        } else {
            sighting.doubt = doubt_about(candidate.typical(), fault);
        }
        sightings.push_back(std::move(sighting));
    }
    for (const Gap& gap : missing) {
        sightings.push_back(
            {.name = gap.version, .version = Version::parse(gap.version), .doubt = gap.reason});
    }
    std::ranges::sort(sightings, {}, [](const Sighting& s) { return std::tie(s.version, s.name); });
    return sightings;
}

template <typename Field>
std::vector<Field> column_of(const std::vector<Sighting>& sightings, Field Sighting::* field) {
    std::vector<Field> column;
    column.reserve(sightings.size());
    for (const Sighting& sighting : sightings) column.push_back(sighting.*field);
    return column;
}

AffectedRange named(const Range& range, const std::vector<Sighting>& sightings) {
    AffectedRange names{sightings[range.first].name, sightings[range.last].name};
    if (range.clear_before) names.clear_before = sightings[*range.clear_before].name;
    if (range.clear_after) names.clear_after = sightings[*range.clear_after].name;
    const std::size_t end = range.clear_after.value_or(sightings.size());
    for (std::size_t i = range.clear_before.value_or(0); i < end; ++i) {
        if (sightings[i].mark == Mark::unknown) names.unknown.push_back(sightings[i].name);
    }
    return names;
}

GuardAdvice guard_for(const std::vector<Sighting>& sightings) {
    const Guard guard(column_of(sightings, &Sighting::version),
                      column_of(sightings, &Sighting::mark));
    GuardAdvice advice{.condition = guard.condition(),
                       .true_on_older = guard.is_open_to_older(),
                       .true_on_newer = guard.is_open_to_newer()};
    for (const Sighting& sighting : sightings) {
        if (sighting.mark != Mark::affected && guard.holds_on(sighting.version)) {
            advice.also_true_on.push_back(sighting.name);
        }
    }
    return advice;
}

/// Pairs the toolkits on either side of each turning point, until a pair is compatible.
StageCheck check_stage(const std::string& signature, const std::vector<Range>& ranges,
                       const std::vector<Sighting>& sightings, const Request& request) {
    StageCheck stage{.summary = "no toolkit that is clear of it builds the program"};
    for (const Range& range : ranges) {
        for (const auto& [affected, clear] : {std::pair(range.first, range.clear_before),
                                              std::pair(range.last, range.clear_after)}) {
            if (!clear) continue;
            const Candidate& suspect = *sightings[affected].candidate;
            if (suspect.is_flaky()) {
                stage.summary = "the failure comes and goes, so a pairing would prove nothing";
                continue;
            }
            const Attempt& fault = *suspect.failure(signature);
            ProgramBuilder* control =
                sightings[*clear].candidate->good_build(fault.builder->arch());
            if (control == nullptr) continue;
            // The newer toolkit's nvdisasm reads the cubins of both.
            const Toolkit& newer = sightings[std::max(affected, *clear)].candidate->toolkit;
            const Machine machine(request.machine, newer, control->arch());
            const bool ran_there = fault.answer.engine >= EngineKind::sass &&
                                   !is_unchecked_model(machine.kind(), control->arch());
            stage = pair_toolkits(fault, *control, ran_there ? machine.engine() : nullptr);
            if (stage.status != StageCheck::Status::not_tried) return stage;
        }
    }
    return stage;
}

Finding finding_of(const Attempt& fault, const std::vector<Sighting>& sightings,
                   const Request& request) {
    Finding finding{.answer = fault.answer, .arch = fault.builder->arch().name()};
    for (const Sighting& sighting : sightings) {
        if (sighting.mark == Mark::unknown) {
            finding.unknown.push_back({sighting.name, sighting.doubt});
        } else if (sighting.mark == Mark::clear) {
            finding.clear.push_back(sighting.name);
        } else {
            finding.affected.push_back(sighting.name);
            if (sighting.candidate->is_flaky()) finding.flaky.push_back(sighting.name);
        }
    }
    const std::vector<Range> ranges = ranges_of(column_of(sightings, &Sighting::mark));
    for (const Range& range : ranges) finding.ranges.push_back(named(range, sightings));

    const Blame blame = fault.answer.blame;
    if (blames_toolchain(blame)) {
        finding.stage = check_stage(fault.answer.signature, ranges, sightings, request);
    }
    const bool follows_version = !finding.clear.empty() && finding.flaky.empty();
    if (blames_toolchain(blame) || (blame == Blame::undecided && follows_version)) {
        finding.guard = guard_for(sightings);
    }
    return finding;
}

}  // namespace

std::vector<Finding> findings_of(const std::vector<Candidate>& candidates,
                                 const std::vector<Gap>& missing, const Request& request) {
    std::vector<const Attempt*> faults;
    Words signatures;
    for (const Candidate& candidate : candidates) {
        for (const Attempt& attempt : candidate.attempts) {
            if (attempt.fails()) add_once(signatures, attempt.answer.signature);
            if (signatures.size() > faults.size()) faults.push_back(&attempt);
        }
    }
    std::vector<Finding> findings(faults.size());
    for_each_index(faults.size(), request.jobs, [&](std::size_t i) {
        findings[i] =
            finding_of(*faults[i], sightings_of(*faults[i], candidates, missing), request);
    });
    return findings;
}

}  // namespace miscue::bisect
