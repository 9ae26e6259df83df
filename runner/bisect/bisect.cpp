#include "runner/bisect/bisect.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include <fmt/core.h>

#include "base/support/task_pool.hpp"
#include "runner/bisect/candidate.hpp"
#include "runner/bisect/findings.hpp"
#include "runner/bisect/version.hpp"
#include "runner/program/build_answer.hpp"

namespace miscue::bisect {
namespace {

using Candidates = std::vector<Candidate>;

/// Once one toolkit is flaky, a single pass says little of the others.
constexpr std::size_t tries_if_flaky = 5;

bool is_tested(const Candidate& candidate) {
    return candidate.typical().passes() || candidate.typical().fails();
}

Candidates candidates_of(const Request& request) {
    Candidates candidates;
    for (const Toolkit& toolkit : request.toolkits) candidates.emplace_back(request, toolkit);
    for (const auto& [toolkit, problem] : request.broken) {
        if (toolkit.version.empty()) continue;
        candidates.emplace_back(request, toolkit).attempts = {
            Attempt::stopped_by(SetupError(problem))};
    }
    std::ranges::sort(candidates, {}, [](const Candidate& c) {
        return std::pair(Version::parse(c.toolkit.version), c.toolkit.name);
    });
    return candidates;
}

/// Those that need another try: each failure and the passes beside it get a second one.
std::vector<Candidate*> due_for_a_try(Candidates& candidates, std::size_t least_tries) {
    std::vector<Candidate*> due;
    std::vector<Candidate*> tested;
    for (Candidate& candidate : candidates) {
        if (candidate.attempts.empty()) {
            due.push_back(&candidate);
        } else if (is_tested(candidate)) {
            tested.push_back(&candidate);
        }
    }
    if (std::ranges::any_of(tested, &Candidate::is_flaky)) {
        least_tries = std::max(least_tries, tries_if_flaky);
    }
    const auto needs_proof = [&](std::size_t i) {
        if (i >= tested.size()) return false;
        const Attempt& attempt = tested[i]->typical();
        return attempt.fails() && attempt.answer.blame != Blame::source;
    };
    for (std::size_t i = 0; i < tested.size(); ++i) {
        const bool matters = needs_proof(i) || needs_proof(i + 1) || (i > 0 && needs_proof(i - 1));
        if (tested[i]->tries() < std::max<std::size_t>(least_tries, matters ? 2 : 1)) {
            due.push_back(tested[i]);
        }
    }
    return due;
}

void try_until_settled(Candidates& candidates, const Request& request) {
    for (bool is_repeat = false;; is_repeat = true) {
        const std::vector<Candidate*> due = due_for_a_try(candidates, request.least_tries);
        if (due.empty()) return;
        std::atomic<std::size_t> begun = 0;
        for_each_index(due.size(), request.jobs, [&](std::size_t i) {
            if (request.on_progress) {
                request.on_progress(fmt::format("{} nvcc {}, {} of {}",
                                                is_repeat ? "repeating" : "trying",
                                                due[i]->toolkit.name, ++begun, due.size()));
            }
            due[i]->try_once(std::max<unsigned>(request.jobs / due.size(), 1));
        });
    }
}

/// The nearest older and the nearest newer toolkit that build the program. Blame asks no more.
std::vector<Toolkit> controls_for(const Candidates& candidates, const ProgramBuilder& failing) {
    std::vector<Toolkit> controls;
    for (const Candidate& candidate : candidates) {
        if (!candidate.typical().builds) continue;
        if (Version::parse(candidate.toolkit.version) >=
            Version::parse(failing.toolkit().version)) {
            controls.push_back(candidate.toolkit);
            break;
        }
        controls = {candidate.toolkit};
    }
    return controls;
}

/// `alike` are failed builds with one signature, which get one answer between them.
void blame_builds(const std::vector<Attempt*>& alike, const std::vector<Toolkit>& controls) {
    // Only a failure that came again at once has kept its files.
    const auto kept = std::ranges::find_if(alike, [](const Attempt* attempt) {
        return !attempt->failed_build.value().folder.empty();
    });
    const Attempt& sample = kept == alike.end() ? *alike.front() : **kept;
    const FailedBuild& failed = sample.failed_build.value();
    const bool is_crash = failed.failure.kind == BuildFailure::Kind::crash;
    Answer answer = sample.answer;
    try {
        if (kept != alike.end() && (is_crash || alike.size() > 1)) {
            answer = answer_for_failed_build(*sample.builder, failed,
                                             is_crash ? std::vector<Toolkit>() : controls, false);
        } else if (is_crash && alike.size() > 1) {
            answer.blame = failed.failure.stage;
            answer.cause = "crash";
        } else {
            answer.cause = "flaky";
            answer.next_step = "it happened only once: try `--repeat 20`, and test the machine";
        }
        for (Attempt* attempt : alike) attempt->answer = answer;
    } catch (const Error& error) {
        for (Attempt* attempt : alike) *attempt = Attempt::stopped_by(error);
    }
}

void blame_failed_builds(Candidates& candidates, const Request& request) {
    std::map<std::string, std::vector<Attempt*>> by_signature;
    for (Candidate& candidate : candidates) {
        for (Attempt& attempt : candidate.attempts) {
            if (attempt.failed_build) by_signature[attempt.answer.signature].push_back(&attempt);
        }
    }
    std::vector<std::pair<std::vector<Attempt*>, std::vector<Toolkit>>> groups;
    groups.reserve(by_signature.size());
    for (const auto& [signature, alike] : by_signature) {
        groups.emplace_back(alike, controls_for(candidates, *alike.front()->builder));
    }
    for_each_index(groups.size(), request.jobs,
                   [&](std::size_t i) { blame_builds(groups[i].first, groups[i].second); });
}

void require_usable_request(const Candidates& candidates) {
    const UsageError* objection = nullptr;
    for (const Candidate& candidate : candidates) {
        if (candidate.tries() == 0) continue;
        const std::optional<UsageError>& own = candidate.typical().bad_usage;
        if (!own) return;
        objection = &*own;
    }
    if (objection != nullptr) throw UsageError(*objection);
}

/// Whether some toolkits fail to compile files that are no whole program, and others compile them.
bool is_about_compiling(const Candidates& candidates) {
    const auto any = [&](auto test) {
        return std::ranges::any_of(candidates, test, &Candidate::typical);
    };
    return any(&Attempt::lacks_main) && any(&Attempt::fails);
}

std::vector<Gap> missing_releases(const Candidates& candidates) {
    std::vector<Version> present;
    for (const Candidate& c : candidates) present.push_back(Version::parse(c.toolkit.version));
    std::vector<Gap> missing;
    for (const Version& release : releases_missing_from(present)) {
        missing.push_back({release.release_name(), "not installed, or not among those named"});
    }
    return missing;
}

}  // namespace

Bisection bisect_program(const Request& request) {
    Candidates candidates = candidates_of(request);
    try_until_settled(candidates, request);
    if (is_about_compiling(candidates)) {
        Request compile_only = request;
        compile_only.program.flags.emplace_back("-c");
        Bisection bisection = bisect_program(compile_only);
        bisection.not_covered.emplace_back(
            "there is no `main`, so it was only compiled, with `-c`");
        return bisection;
    }
    if (request.on_progress) request.on_progress("blaming, and pairing PTX with ptxas");
    blame_failed_builds(candidates, request);
    require_usable_request(candidates);

    Bisection bisection{.not_tried = missing_releases(candidates)};
    bisection.findings = findings_of(candidates, bisection.not_tried, request);
    for (const Arch arch : request.archs) bisection.archs.push_back(arch.name());
    for (const Candidate& candidate : candidates) {
        const ToolkitRow& row = bisection.toolkits.emplace_back(candidate.row());
        if (!is_tested(candidate)) bisection.not_tried.push_back({row.name, row.detail});
        if (row.verdict != Verdict::pass) continue;
        for (const std::string& gap : candidate.typical().answer.not_covered) {
            add_once(bisection.not_covered, gap);
        }
    }
    std::ranges::sort(bisection.not_tried, {},
                      [](const Gap& gap) { return Version::parse(gap.version); });
    for (const auto& [toolkit, problem] : request.broken) {
        if (toolkit.version.empty()) bisection.not_tried.push_back({toolkit.nvcc, problem});
    }
    return bisection;
}

}  // namespace miscue::bisect
