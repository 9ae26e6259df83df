#include "runner/upgrade/decision.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/results/observation.hpp"
#include "base/support/text.hpp"

namespace miscue::upgrade {
namespace {

/// A finding counts once, though its cells may be in several changes.
template <typename Test>
std::size_t count_findings(const Comparison& comparison, Test test) {
    std::set<std::string_view> signatures;
    for (const Change& change : comparison.changes) {
        if (test(change)) signatures.insert(change.finding.signature);
    }
    return signatures.size();
}

void add_count(Words& parts, std::size_t count, std::string_view noun,
               std::string_view after = "") {
    if (count > 0) parts.push_back(count_of(count, noun).append(after));
}

std::string what_got_worse(const Comparison& comparison) {
    const auto blocking = [&](Change::Kind kind) {
        return count_findings(
            comparison, [&](const Change& change) { return change.blocks && change.kind == kind; });
    };
    Words parts;
    add_count(parts, blocking(Change::Kind::appeared), "new finding");
    add_count(parts, blocking(Change::Kind::changed), "changed finding");
    const auto first = std::ranges::find(comparison.changes, true, &Change::blocks);
    if (first != comparison.changes.end()) {
        const Finding& finding = first->finding;
        const bool alone = std::ranges::count(comparison.changes, true, &Change::blocks) == 1;
        const std::string& case_name = finding.example->case_name;
        parts.back() += fmt::format(
            " ({}{}{})", alone ? "" : "such as ", finding.signature,
            names_case(finding.signature, case_name) ? "" : fmt::format(" in {}", case_name));
    }
    add_count(parts, std::ranges::count(comparison.growths, true, &Growth::blocks), "measure",
              " grew past the limit");
    return join(parts, ", ");
}

std::string what_is_untested(const Comparison& comparison) {
    std::vector<const Gap*> open;
    for (const Gap& gap : comparison.gaps) {
        if (gap.accepted.empty()) open.push_back(&gap);
    }
    if (open.empty())
        return comparison.cells_compared == 0 ? "no cell was tested on both sides" : "";
    const Gap& first = *open.front();
    return fmt::format(
        "less was tested ({}{}{})",
        first.example.empty() ? "" : fmt::format("{}: ", count_of(first.cells, "cell")),
        first.reason,
        open.size() > 1 ? fmt::format("; and {}", count_of(open.size() - 1, "other gap")) : "");
}

std::string what_else_is_known(const Comparison& comparison) {
    const auto count = [&](auto test) { return count_findings(comparison, test); };
    Words parts{fmt::format("no regression in {}", count_of(comparison.cells_compared, "cell"))};
    const std::size_t accepted = count([](const Change& change) {
        return !change.accepted.empty() && change.kind != Change::Kind::unchanged;
    });
    if (accepted > 0) {
        parts.back() += fmt::format(" but {}", count_of(accepted, "accepted finding"));
    }
    add_count(parts, count([](const Change& change) { return change.kind == Change::Kind::fixed; }),
              "finding", " fixed");
    add_count(parts, count([](const Change& change) {
                  return change.kind == Change::Kind::unchanged ||
                         (change.kind == Change::Kind::changed && change.accepted.empty());
              }),
              "finding", " on both sides");
    add_count(parts, comparison.gaps.size(), "accepted gap");
    add_count(parts, comparison.growths.size(), "measure", " grew");
    return join(parts, ", ");
}

}  // namespace

void decide(Comparison& comparison) {
    const std::string worse = what_got_worse(comparison);
    const std::string untested = what_is_untested(comparison);
    if (!worse.empty()) {
        comparison.decision = Decision::no_go;
        comparison.why = worse;
        if (!untested.empty() && !comparison.gaps.empty())
            comparison.why += ", and less was tested";
    } else if (!untested.empty()) {
        comparison.decision = Decision::undecided;
        comparison.why = untested;
    } else {
        comparison.decision = Decision::go;
        comparison.why = what_else_is_known(comparison);
    }
    comparison.why = replaced(printable(comparison.why), "\n", " ");
}

}  // namespace miscue::upgrade
