#include "reports/page/report.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/results/caveat.hpp"
#include "reports/repro_files.hpp"

namespace miscue::page {
namespace {

std::string_view status_of(const Change& change) {
    if (change.kind == Change::Kind::fixed) return "fixed";
    if (!change.accepted.empty()) return "accepted";
    if (change.kind == Change::Kind::unchanged) return "unchanged";
    return change.kind == Change::Kind::appeared ? "new" : "changed";
}

auto urgency_of(const Entry& entry) {
    constexpr std::array<std::string_view, 6> order{"new",      "changed",   "fixed",
                                                    "accepted", "unchanged", "found"};
    return std::ranges::find(order, entry.status) - order.begin();
}

bool has_exhibit(const Result* cell) {
    return cell->failure && cell->failure->exhibit;
}

/// A stored run has an exhibit only on the example of the `whole` finding, which a change may lack.
void choose_example(Entry& entry, const Finding* whole) {
    const Finding& finding = *entry.finding;
    entry.example = finding.example;
    if (!has_exhibit(entry.example)) {
        const auto other = std::ranges::find_if(finding.cells, has_exhibit);
        if (other != finding.cells.end()) entry.example = *other;
    }
    if (has_exhibit(entry.example)) {
        entry.exhibited = entry.example;
    } else if (whole != nullptr && has_exhibit(whole->example)) {
        entry.exhibited = whole->example;
    }
}

std::vector<Entry> list_entries(const Report& report, const std::vector<Finding>& findings) {
    std::vector<Entry> entries;
    std::set<std::string_view> compared;
    if (report.comparison != nullptr) {
        for (const Change& change : report.comparison->changes) {
            entries.push_back({status_of(change), &change.finding, &change});
            compared.insert(change.finding.signature);
        }
    }
    std::map<std::string_view, const Finding*> by_signature;
    for (const Finding& finding : findings) {
        by_signature[finding.signature] = &finding;
        if (!compared.contains(finding.signature)) entries.push_back({"found", &finding});
    }
    for (Entry& entry : entries) {
        choose_example(entry, by_signature[entry.finding->signature]);
        if (report.trend == nullptr || entry.status == "fixed") continue;
        const auto since = report.trend->failing_since.find(entry.finding->signature);
        if (since != report.trend->failing_since.end()) entry.failing_since = since->second;
    }
    std::ranges::stable_sort(entries, {}, urgency_of);
    return entries;
}

Headline headline_of_comparison(const Comparison& comparison) {
    const bool go = comparison.decision == Decision::go;
    const bool no_go = comparison.decision == Decision::no_go;
    return {.tone = go      ? Tone::good
                    : no_go ? Tone::bad
                            : Tone::unsure,
            .word = go      ? "Go"
                    : no_go ? "No-go"
                            : "Undecided",
            .subject = comparison.old_name.empty()
                           ? comparison.new_name
                           : fmt::format("{} → {}", comparison.old_name, comparison.new_name),
            .why = comparison.why};
}

Headline headline_of_run(const RunRecord& run, const Tally& tally, std::size_t findings) {
    Words toolkits;
    for (const ToolkitRecord& toolkit : run.toolkits) toolkits.push_back(toolkit.name);
    const std::string subject =
        toolkits.empty() ? "" : fmt::format("nvcc {}", join(toolkits, ", "));
    const std::size_t tested = tally.total() - tally.untested;
    if (tally.failed > 0) {
        return {Tone::bad, "Failed", subject,
                fmt::format("{} in {} of {}", count_of(findings, "finding"), tally.failed,
                            count_of(tested, "tested cell"))};
    }
    if (tested == 0) return {Tone::unsure, "Not tested", subject, "no cell was run"};
    // A run's matrix has cells that no toolkit supports, but a project needs all of its files.
    if (run.results.size() < run.planned_cells || (run.kind == "scan" && tally.untested > 0) ||
        std::ranges::any_of(run.results, &Result::setup_error)) {
        return {
            Tone::unsure, "Incomplete", subject,
            fmt::format("nothing new failed in {}, but not all was run", count_of(tested, "cell"))};
    }
    const std::string known =
        tally.known == 0 ? "" : fmt::format(", and {} failed as on record", tally.known);
    return {Tone::good, "No findings", subject,
            fmt::format("{} passed{}", count_of(tally.passed, "cell"), known)};
}

Words caveats_of(const RunRecord& run, const Tally& tally) {
    Words caveats;
    if (run.shard.count > 1) {
        caveats.push_back(
            fmt::format("this is only shard {} of {}", run.shard.index, run.shard.count));
    }
    if (run.results.size() < run.planned_cells) {
        caveats.push_back(fmt::format("no verdict for {} of {}",
                                      run.planned_cells - run.results.size(),
                                      count_of(run.planned_cells, "planned cell")));
    }
    if (tally.untested > 0) {
        const auto set_up = std::ranges::count(run.results, true, &Result::setup_error);
        caveats.push_back(
            fmt::format("{} not tested{}", count_of(tally.untested, "cell"),
                        set_up == 0 ? "" : fmt::format(", {} through set-up errors", set_up)));
    }
    const auto mention = [&](EngineKind engine, std::string_view limit) {
        const auto cells = std::ranges::count_if(run.results, [&](const Result& cell) {
            return cell.engine == engine && standing_of(cell.verdict) != Standing::untested;
        });
        if (cells > 0) caveats.push_back(fmt::format("{} {}", count_of(cells, "cell"), limit));
    };
    mention(EngineKind::sass, "simulated from machine code, which shows no fault of scheduling");
    if (const auto unchecked = std::ranges::count_if(run.results, has_unchecked_caveat)) {
        caveats.push_back(fmt::format("{} on an arch whose simulation is {}",
                                      count_of(unchecked, "cell"), unchecked_caveat));
    }
    mention(EngineKind::ptx, "simulated from PTX, which does not test ptxas's machine code");
    if (run.kind == "scan") caveats.emplace_back("a scan builds the code and does not run it");
    return caveats;
}

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

}  // namespace

Report::Report(const RunRecord& record, const std::vector<Finding>& findings,
               const Comparison* compared, const Trend* past, const std::filesystem::path& folder)
    : run(record),
      comparison(compared != nullptr && !compared->old_name.empty() ? compared : nullptr),
      trend(past) {
    for (const Result& cell : run.results) tally.add(cell.verdict);
    entries = list_entries(*this, findings);
    for (Entry& entry : entries) {
        if (entry.exhibited != nullptr) entry.repro = repro_of(folder, *entry.exhibited);
    }
    headline = compared != nullptr ? headline_of_comparison(*compared)
                                   : headline_of_run(run, tally, findings.size());
    headline.caveats = caveats_of(run, tally);
    if (comparison != nullptr) {
        const Words& notes = comparison->notes;
        headline.caveats.insert(headline.caveats.end(), notes.begin(), notes.end());
    }
}

std::string clipped(std::string_view text, std::size_t most_bytes) {
    std::string clean = printable(without(text, "\r"));
    if (clean.size() <= most_bytes) return clean;
    std::size_t from = most_bytes / 2;
    std::size_t to = clean.size() - most_bytes / 2;
    while (continues_character(clean[from])) --from;
    while (continues_character(clean[to])) ++to;
    return clean.replace(from, to - from, fmt::format(" [{} bytes left out] ", to - from));
}

bool naturally_before(std::string_view a, std::string_view b) {
    const auto digits = [](std::string_view text, std::size_t from) {
        return std::min(text.find_first_not_of("0123456789", from), text.size()) - from;
    };
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    const std::size_t in_a = digits(a, same);
    const std::size_t in_b = digits(b, same);
    return in_a != in_b ? in_a < in_b : a < b;
}

}  // namespace miscue::page
