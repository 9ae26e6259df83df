#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reports/bisect/bisection.hpp"
#include "reports/table.hpp"

namespace miscue::bisect {
namespace {

std::string labelled(std::string_view label, const std::string& text) {
    return text.empty() ? "" : fmt::format("  {:<11}{}\n", label, text);
}

/// A line for each reason, with the versions that share it.
std::string gap_lines(std::string_view label, const std::vector<Gap>& gaps) {
    Words reasons;
    for (const Gap& gap : gaps) add_once(reasons, gap.reason);
    std::string text;
    for (const std::string& reason : reasons) {
        Words versions;
        for (const Gap& gap : gaps) {
            if (gap.reason == reason) versions.push_back(gap.version);
        }
        text += labelled(text.empty() ? label : "",
                         fmt::format("{}: {}", join(versions, ", "), reason));
    }
    return text;
}

std::string toolkit_table(const Bisection& bisection) {
    std::vector<Words> rows{{"toolkit", "verdict", ""}};
    for (const ToolkitRow& row : bisection.toolkits) {
        Words notes;
        for (std::size_t i = 0; i < bisection.findings.size(); ++i) {
            if (std::ranges::count(bisection.findings[i].affected, row.name) > 0) {
                notes.push_back(fmt::format("finding {}", i + 1));
            }
        }
        if (notes.empty() || row.verdict == Verdict::flaky) notes.push_back(row.detail);
        rows.push_back({row.name, std::string(name_of(row.verdict)), join(notes, ", ")});
    }
    return format_table(rows);
}

std::string whose_fault(Blame blame) {
    switch (blame) {
        case Blame::source: return "the program's own fault, not nvcc's";
        case Blame::floating_point: return "legal floating-point variation, no fault of nvcc";
        case Blame::none: return "the program fails, but no fault of nvcc was found";
        case Blame::undecided: return "undecided whose fault it is";
        case Blame::host_compiler: return "a fault of the host compiler";
        default: return fmt::format("a fault of nvcc, in {}", name_of(blame));
    }
}

std::string range_text(const AffectedRange& range) {
    const auto side = [](const std::string& clear, const char* age) {
        return clear.empty() ? fmt::format("no {} toolkit is clear", age)
                             : fmt::format("{} is clear", clear);
    };
    return fmt::format(
        "{} ({}; {})",
        range.first == range.last ? range.first : fmt::format("{} to {}", range.first, range.last),
        side(range.clear_before, "older"), side(range.clear_after, "newer"));
}

std::string stage_lines(const StageCheck& stage) {
    constexpr std::array statuses{"confirmed", "not confirmed", "not paired"};
    constexpr std::array results{"passes", "fails", "not tried"};
    std::string text = labelled(
        "stage",
        fmt::format("{}: {}", statuses.at(static_cast<std::size_t>(stage.status)), stage.summary));
    for (const Pairing& pairing : stage.pairings) {
        text += labelled(
            "", fmt::format("PTX of {} with ptxas of {}: {}{}", pairing.ptx, pairing.ptxas,
                            results.at(static_cast<std::size_t>(pairing.result)),
                            pairing.detail.empty() ? "" : fmt::format(" ({})", pairing.detail)));
    }
    return text;
}

std::string guard_lines(const GuardAdvice& guard) {
    Words others = guard.also_true_on;
    if (guard.true_on_older) others.emplace_back("all older versions");
    if (guard.true_on_newer) others.emplace_back("all future versions");
    std::string meaning = "true on the affected toolkits";
    if (!others.empty()) meaning += fmt::format(", and to be safe on {}", join(others, ", "));
    if (!guard.true_on_newer) meaning += "; false on future versions";
    return labelled("guard", meaning) + fmt::format("#if {}\n", guard.condition);
}

std::string finding_text(const Finding& finding, std::size_t number) {
    const Answer& answer = finding.answer;
    const auto& [file, line] = answer.location.place;
    std::string text = fmt::format("\nfinding {}: {}\n", number, whose_fault(answer.blame));
    text += labelled("what", answer.summary);
    text += labelled("where", line > 0 ? fmt::format("{}:{}", file, line) : file);
    text += labelled("arch", finding.arch);
    text += labelled("signature", answer.signature);
    for (const AffectedRange& range : finding.ranges) {
        text += labelled(&range == finding.ranges.data() ? "affected" : "", range_text(range));
    }
    text += labelled("flaky", join(finding.flaky, ", "));
    if (!finding.guard) return text + labelled("next", answer.next_step);
    text += gap_lines("unknown", finding.unknown);
    if (finding.stage) text += stage_lines(*finding.stage);
    return text + guard_lines(*finding.guard);
}

}  // namespace

std::string bisection_text(const Bisection& bisection) {
    std::string text = toolkit_table(bisection);
    if (!bisection.not_tried.empty()) {
        text += "\nnot tried, and so neither affected nor clear:\n";
        text += replaced(gap_lines("", bisection.not_tried), std::string(13, ' '), "  ");
    }
    for (std::size_t i = 0; i < bisection.findings.size(); ++i) {
        text += finding_text(bisection.findings[i], i + 1);
    }
    if (bisection.findings.empty()) {
        const auto passes = static_cast<std::size_t>(
            std::ranges::count(bisection.toolkits, Verdict::pass, &ToolkitRow::verdict));
        text += passes == 0 ? std::string("\nno toolkit could be tried\n")
                            : fmt::format("\nnothing wrong was found with {} for {}\n",
                                          count_of(passes, "toolkit"), join(bisection.archs, ", "));
    }
    if (!bisection.not_covered.empty()) {
        text += fmt::format("\nnot covered:\n  {}\n", join(bisection.not_covered, "\n  "));
    }
    return printable(text);
}

}  // namespace miscue::bisect
