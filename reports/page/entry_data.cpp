#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/core.h>

#include "reports/page/page_data.hpp"
#include "reports/page/script_json.hpp"

namespace miscue::page {
namespace {

std::string distinct_json(const Finding& finding, std::string Result::* field) {
    std::set<std::string_view, decltype(&naturally_before)> values(naturally_before);
    for (const Result* cell : finding.cells) values.insert(cell->*field);
    return json_strings(values);
}

std::string entry_json(const Entry& entry) {
    const Finding& finding = *entry.finding;
    return JsonObject()
        .text("status", entry.status)
        .text("signature", finding.signature)
        .text("blame", name_of(finding.blame))
        .text("verdict", name_of(entry.example->verdict))
        .text("case", entry.example->case_name)
        .text("since", entry.failing_since)
        .number("cells", finding.cells.size())
        .json("toolkit", distinct_json(finding, &Result::toolkit))
        .json("profile", distinct_json(finding, &Result::profile))
        .json("arch", distinct_json(finding, &Result::arch))
        .json("family", distinct_json(finding, &Result::family))
        .finish();
}

std::string difference_json(const Difference& difference) {
    return JsonObject()
        .text("element", difference.element)
        .text("expected", difference.expected)
        .text("actual", difference.actual)
        .text("inputs", difference.inputs)
        .finish();
}

/// JSON has no NaN or infinity, so these go as the strings that JavaScript's `Number` takes.
std::string value_json(double value) {
    if (std::isnan(value)) return "\"NaN\"";
    if (std::isinf(value)) return value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
    const bool is_single = value != std::trunc(value) && static_cast<float>(value) == value;
    return is_single ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

bool is_drawable(const Picture& picture) {
    const auto [width, height, depth] = picture.size;
    const std::size_t slice = std::size_t{width} * height;
    const std::size_t count = picture.expected.size();
    return slice > 0 && depth > 0 && count % slice == 0 && count / slice == depth &&
           picture.actual.size() == count;
}

/// The actual values are given only where they differ, as pairs of index and value.
std::string picture_json(const Picture& picture) {
    Words differences;
    for (std::size_t i = 0; i < picture.expected.size(); ++i) {
        const double want = picture.expected[i];
        const double got = picture.actual[i];
        const bool same = std::isnan(want) ? std::isnan(got)
                                           : want == got && std::signbit(want) == std::signbit(got);
        if (!same) differences.push_back(fmt::format("[{},{}]", i, value_json(got)));
    }
    return JsonObject()
        .text("buffer", picture.buffer)
        .json("size", json_array(picture.size, [](auto side) { return std::to_string(side); }))
        .json("expected", json_array(picture.expected, value_json))
        .json("differences", json_array(differences, std::identity()))
        .finish();
}

std::string cell_label(const Result& cell) {
    return fmt::format(
        "{} with {}, {}, {}{}", cell.case_name, cell.toolkit, cell.profile, cell.arch,
        cell.engine == EngineKind::none ? "" : fmt::format(", engine {}", name_of(cell.engine)));
}

void put_exhibit(JsonObject& object, const Entry& entry) {
    constexpr std::size_t most_source_bytes = 128 << 10;
    const Exhibit& exhibit = *entry.exhibited->failure->exhibit;
    if (entry.exhibited != entry.example) object.text("exhibited", cell_label(*entry.exhibited));
    Words pictures;
    for (const Picture& picture : exhibit.pictures) {
        if (is_drawable(picture)) pictures.push_back(picture_json(picture));
    }
    object.text("source", exhibit.source, most_source_bytes)
        .json("pictures", json_array(pictures, std::identity()));
}

std::string detail_json(const Entry& entry, bool in_full) {
    constexpr std::size_t most_text_bytes = 16 << 10;
    const Failure& failure = *entry.example->failure;
    JsonObject object;
    object.text("cell", cell_label(*entry.example))
        .text("reason", entry.example->reason, most_text_bytes)
        .text("evidence", failure.evidence, most_text_bytes)
        .text("confirmation", name_of(failure.confirmation))
        // Half a command is of no use.
        .text("command", failure.command, std::numeric_limits<std::size_t>::max())
        .text("repro", entry.repro)
        .json("differences", json_array(failure.differences, difference_json));
    if (entry.change != nullptr) {
        object.text("before", entry.change->before)
            .text("accepted", entry.change->accepted)
            .json("blocks", entry.change->blocks ? "true" : "false")
            .number("withoutControl", entry.change->cells_without_control);
    }
    if (!in_full) return object.json("abridged", "true").finish();
    object.text("log", failure.log, most_text_bytes);
    if (entry.exhibited != nullptr) put_exhibit(object, entry);
    return object.finish();
}

}  // namespace

std::span<const Entry> listed_entries(const Report& report) {
    constexpr std::size_t most_entries = 20'000;
    return {report.entries.data(), std::min(report.entries.size(), most_entries)};
}

std::string entries_json(const Report& report) {
    return json_array(listed_entries(report), entry_json);
}

std::string detail_lines(const Report& report, std::size_t budget) {
    std::string lines;
    for (const Entry& entry : listed_entries(report)) {
        lines += detail_json(entry, lines.size() < budget);
        lines += '\n';
    }
    return lines;
}

}  // namespace miscue::page
