#include "base/results/observation.hpp"

#include <cstring>

#include <fmt/core.h>

#include "base/results/caveat.hpp"

namespace miscue {
namespace {

Verdict symptom_at_start_of(std::string_view text) {
    for (const VerdictRow& row : verdict_rows) {
        if (row.standing == Standing::failed && text.starts_with(row.name)) return row.verdict;
    }
    return Verdict::wrong_result;
}

/// The first blame that stands between `before` and `after` in the text.
Blame blame_named_in(std::string_view text, std::string_view before, std::string_view after) {
    for (int index = 0; index < static_cast<int>(Blame::none); ++index) {
        const auto blame = static_cast<Blame>(index);
        if (text.find(fmt::format("{}{}{}", before, name_of(blame), after)) != std::string::npos) {
            return blame;
        }
    }
    return Blame::undecided;
}

}  // namespace

Depth depth_of(const Result& cell) {
    if (!was_tested(cell)) return cell.code.empty() ? Depth::nothing : Depth::built;
    return static_cast<Depth>(static_cast<int>(Depth::built) + static_cast<int>(cell.engine));
}

bool shows_fault(const Result& cell) {
    // Without a known fault, it is a case that had to be refused or blamed and was not.
    if (cell.verdict == Verdict::unexpected_pass) return cell.known_fault.empty();
    return was_tested(cell) && cell.verdict != Verdict::pass;
}

// Only the reason tells how an expected failure failed. A program case has `CASE fails as on
// record: SIGNATURE`, and a kernel case `VERDICT through the known BLAME fault NAME[: CAUSE]`.
Result restated_as_failure(const Result& cell) {
    constexpr std::string_view lead_in = " fails as on record: ";
    const std::string reason = reason_without_caveat(cell);
    Result restated = cell;
    Failure failure{.evidence = fmt::format("it is the known fault `{}`", cell.known_fault)};
    if (const std::size_t at = reason.find(lead_in); at != std::string::npos) {
        const std::string recorded = reason.substr(at + lead_in.size());
        restated.verdict = symptom_at_start_of(recorded);
        const bool of_build =
            restated.verdict == Verdict::compiler_crash || restated.verdict == Verdict::rejected;
        failure.signature = of_build ? recorded : fmt::format("{}:{}", recorded, cell.case_name);
        failure.blame = blame_named_in(recorded, fmt::format("{}:", name_of(restated.verdict)), "");
    } else {
        restated.verdict = symptom_at_start_of(reason);
        failure.signature = fmt::format("{}:{}", name_of(restated.verdict), cell.case_name);
        if (const std::size_t cause = reason.rfind("`: "); cause != std::string::npos) {
            failure.signature += fmt::format(":{}", reason.substr(cause + 3));
        }
        failure.blame = blame_named_in(reason, "the known ", " fault");
    }
    restated.failure = std::make_shared<const Failure>(std::move(failure));
    return restated;
}

std::string fault_signature(const Result& cell) {
    if (!shows_fault(cell)) return {};
    return cell.failure ? cell.failure->signature : restated_as_failure(cell).failure->signature;
}

bool is_same_fault(std::string_view left, std::string_view right, std::string_view case_name) {
    if (left == right) return true;
    if (left.size() > right.size()) std::swap(left, right);
    return right.starts_with(left) && right[left.size()] == ':' &&
           left == fmt::format("{}:{}", name_of(Verdict::runtime_fault), case_name);
}

bool names_case(std::string_view signature, std::string_view case_name) {
    return fmt::format("{}:", signature).find(fmt::format(":{}:", case_name)) != std::string::npos;
}

std::string cell_name(const Result& cell) {
    return fmt::format("{}:{}:{}:{}", cell.case_name, cell.toolkit, cell.profile, cell.arch);
}

bool is_older_toolkit(std::string_view left, std::string_view right) {
    return left != right && ::strverscmp(std::string(left).c_str(), std::string(right).c_str()) < 0;
}

}  // namespace miscue
