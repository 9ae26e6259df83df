#include "runner/run/program_verdict.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace miscue {
namespace {

bool is_build_verdict(Verdict verdict) {
    return verdict == Verdict::compiler_crash || verdict == Verdict::rejected;
}

std::string blame_text(const std::vector<Blame>& blames, const Words& causes) {
    Words names;
    for (const Blame blame : blames) names.emplace_back(name_of(blame));
    return fmt::format("blame {}{}{}", join(names, " or "), causes.empty() ? "" : ", cause ",
                       join(causes, " or "));
}

std::string answer_text(const Answer& answer) {
    const SourcePlace& place = answer.location.place;
    return place.file.empty() ? answer.summary
                              : fmt::format("{}:{}: {}", place.file, place.line, answer.summary);
}

std::string unmet_blame(const Expected& expected, const Observed& observed) {
    const Answer& answer = observed.answer;
    if (std::ranges::count(expected.blames, answer.blame) == 0 ||
        (!expected.causes.empty() && std::ranges::count(expected.causes, answer.cause) == 0)) {
        return fmt::format("expected {}, but got {}", blame_text(expected.blames, expected.causes),
                           blame_text({answer.blame}, {answer.cause}));
    }
    const auto is_there = [&](const std::string& text) {
        return contains(observed.blamed_line, text);
    };
    if (expected.places.empty() || std::ranges::any_of(expected.places, is_there)) return {};
    return fmt::format("expected the blame on a line with `{}`", join(expected.places, "` or `"));
}

/// Nothing if all is as expected. An empty text if a case that should pass failed.
std::optional<std::string> unmet_expectation(const Expected& expected, const Observed& observed) {
    const Answer& answer = observed.answer;
    for (const std::string& text : expected.errors) {
        if (answer.verdict == Verdict::rejected && contains(observed.diagnostics, text)) continue;
        return fmt::format("expected the build to be refused with `{}`", text);
    }
    if (!expected.blames.empty()) {
        if (std::string unmet = unmet_blame(expected, observed); !unmet.empty()) return unmet;
    } else if (expected.errors.empty() && answer.verdict != Verdict::pass) {
        return "";
    }
    for (const std::string& text : expected.outputs) {
        if (contains(answer.program_output, text)) continue;
        return fmt::format("expected the program to print `{}`", text);
    }
    return std::nullopt;
}

bool expects_trouble(const Expected& expected) {
    if (!expected.errors.empty()) return true;
    if (expected.blames.empty()) return false;
    return std::ranges::count(expected.blames, Blame::none) == 0 ||
           (!expected.causes.empty() && std::ranges::count(expected.causes, "none") == 0);
}

Verdict verdict_of_miss(const Expected& expected, const Answer& answer) {
    if (standing_of(answer.verdict) == Standing::failed) return answer.verdict;
    // A check with a hole in it has shown nothing, unless the plain run has.
    if (standing_of(answer.verdict) == Standing::untested) return answer.verdict;
    if (answer.blame == Blame::undecided && !expected.blames.empty()) return Verdict::unsupported;
    return expects_trouble(expected) ? Verdict::unexpected_pass : Verdict::wrong_result;
}

/// Whether nothing but machine code can show such a failure.
bool needs_machine_code(std::string_view signature) {
    const auto parts = split(signature, ':');
    return parts.size() >= 2 && parts[1].starts_with(name_of(Blame::ptxas)) &&
           parts[0] != name_of(Verdict::compiler_crash) && parts[0] != name_of(Verdict::rejected);
}

bool matches_signature(std::string_view recorded, std::string_view signature) {
    constexpr std::string_view rest = "...";
    if (!recorded.ends_with(rest)) return recorded == trim(signature);
    return signature.starts_with(recorded.substr(0, recorded.size() - rest.size()));
}

Result untested_on_ptx(Result cell) {
    cell.verdict = Verdict::not_run;
    cell.engine = EngineKind::none;
    cell.reason = "only machine code can show the fault of ptxas, and none was run";
    return cell;
}

Result judge_success(Result cell, const RecordedFailure* recorded) {
    cell.verdict = Verdict::pass;
    if (recorded == nullptr) return cell;
    if (cell.engine == EngineKind::ptx && needs_machine_code(recorded->signature)) {
        return untested_on_ptx(std::move(cell));
    }
    cell.verdict = Verdict::unexpected_pass;
    cell.known_fault = cell.case_name;
    cell.reason = fmt::format("the case passes, although `{}` is on record", recorded->signature);
    cell.failure = std::make_shared<const Failure>(
        Failure{.signature = "unexpected-pass:" + cell.case_name,
                .evidence = "the record, or this toolkit, is not what it was"});
    return cell;
}

Failure failure_of(const Answer& answer, std::string signature) {
    const bool of_build = is_build_verdict(answer.verdict);
    const std::string evidence = join(answer.evidence, "; ");
    return {.signature = std::move(signature),
            .blame = answer.blame,
            .evidence = answer.cause + (evidence.empty() ? "" : ": ") + evidence,
            .differences = answer.differences,
            .log = of_build ? answer.excerpt : answer.program_output};
}

}  // namespace

const RecordedFailure* failure_on_record(const CaseHeader& header, const std::string& version,
                                         const Result& cell) {
    const auto covers = [](const HeaderWords& words, const std::string& name) {
        return words.empty() || std::ranges::count(words, name, &HeaderWord::text) > 0;
    };
    const auto found = std::ranges::find_if(header.failures, [&](const RecordedFailure& failure) {
        return any_holds(failure.toolkits, version) && covers(failure.archs, cell.arch) &&
               covers(failure.profiles, cell.profile);
    });
    return found == header.failures.end() ? nullptr : &*found;
}

Result judge_program(Result cell, const Expected& expected, const RecordedFailure* recorded,
                     const Observed& observed) {
    const Answer& answer = observed.answer;
    cell.engine = answer.engine;
    const std::optional<std::string> unmet = unmet_expectation(expected, observed);
    if (!unmet) return judge_success(std::move(cell), recorded);
    if (cell.engine == EngineKind::ptx && answer.blame == Blame::none &&
        expected.blames == std::vector{Blame::ptxas}) {
        return untested_on_ptx(std::move(cell));
    }

    cell.verdict = verdict_of_miss(expected, answer);
    cell.reason = answer_text(answer);
    if (standing_of(cell.verdict) == Standing::untested) return cell;
    if (!unmet->empty()) cell.reason = *unmet + "\n" + cell.reason;

    const std::string signature =
        answer.signature.empty()
            ? fmt::format("{}:{}", name_of(cell.verdict), name_of(answer.blame))
            : answer.signature;
    // A run cannot tell whether two programs go wrong for one reason, but a crash says so itself.
    const std::string of_finding =
        is_build_verdict(cell.verdict) ? signature : signature + ":" + cell.case_name;
    if (recorded != nullptr) {
        if (matches_signature(recorded->signature, signature) ||
            recorded->signature == of_finding) {
            cell.verdict = Verdict::expected_failure;
            cell.known_fault = cell.case_name;
            cell.reason = fmt::format("{} fails as on record: {}", cell.case_name, signature);
            return cell;
        }
        if (answer.cause == "needs-source-engine" &&
            recorded->signature.starts_with(name_of(cell.verdict))) {
            cell.verdict = Verdict::unsupported;
            cell.reason = fmt::format(
                "the case fails, but only the source engine, which needs clang, can tell whether "
                "as on record: `{}`",
                recorded->signature);
            return cell;
        }
        cell.reason +=
            fmt::format("\nthis is not the failure on record, `{}`", recorded->signature);
    }
    cell.failure = std::make_shared<const Failure>(failure_of(answer, of_finding));
    return cell;
}

}  // namespace miscue
