#include "tests/conformance/record.hpp"

#include <fmt/format.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/text.hpp"

namespace miscue::conformance {
namespace {

constexpr std::string_view record_heading = "miscue conformance record 1";
constexpr std::size_t digest_digits = 12;

int hex_digits(const Probe& probe) {
    return register_bits(probe.results.front()) / 4;
}

Column results_at(const Answers& answers, const Probe& probe, std::string_view level) {
    const auto found = answers.results.find({probe.name, std::string{level}});
    if (found == answers.results.end()) {
        throw UsageError(fmt::format("the GPU gave no answer for `{}` at {}", probe.name, level));
    }
    return unpacked_results(probe, found->second);
}

std::string entry_for(const Answers& answers, const Probe& probe) {
    const Column results = results_at(answers, probe, levels[0]);
    if (probe.approximate) {
        std::string entry;
        for (const std::uint64_t cell : results)
            entry += fmt::format("{:0{}x}", cell, hex_digits(probe));
        return entry;
    }
    std::string digest = digest_of_results(probe, results);
    if (!probe.shows_fault &&
        digest != digest_of_results(probe, results_at(answers, probe, levels[1]))) {
        throw UsageError(
            fmt::format("{} and {} disagree on `{}`", levels[0], levels[1], probe.name),
            "see which is wrong with `conformance_explain`");
    }
    return digest;
}

}  // namespace

Record condense(const Answers& answers) {
    Record record{answers.arch, answers.origin};
    for (const Probe* probe : probes_for(answers.arch)) {
        record.entries[probe->name] = entry_for(answers, *probe);
    }
    return record;
}

std::string format_record(const Record& record) {
    std::string text = fmt::format("{}\n{}\n{}\n", record_heading, record.arch, record.origin);
    for (const auto& [name, entry] : record.entries) text += fmt::format("{}\t{}\n", name, entry);
    return text;
}

Record parse_record(std::string_view text) {
    const auto lines = split(text, '\n');
    if (lines.size() < 3 || lines[0] != record_heading) throw UsageError("this is not a record");
    Record record{std::string{lines[1]}, std::string{lines[2]}};
    for (const std::string_view line : std::span{lines}.subspan(3)) {
        const auto fields = split(line, '\t');
        if (fields.size() != 2) throw UsageError(fmt::format("bad line in the record: {}", line));
        record.entries.emplace(fields[0], fields[1]);
    }
    return record;
}

std::uint64_t with_one_nan(Type type, std::uint64_t cell) {
    const TypeInfo& about = info(type);
    if (!about.is_float()) return cell;
    for (int index = 0; index < about.elements; ++index) {
        if (about.format.is_nan(about.element(cell, index))) {
            cell |= about.element(~std::uint64_t{0}, 0) << (index * about.element_bits());
        }
    }
    return cell;
}

std::string digest_of_results(const Probe& probe, Column cells) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
        cells[index] = with_one_nan(probe.results[index / probe.threads], cells[index]);
    }
    const std::string_view bytes{reinterpret_cast<const char*>(cells.data()),
                                 std::span{cells}.size_bytes()};
    return digest_of(bytes).substr(0, digest_digits);
}

Column approximate_results(const Probe& probe, std::string_view entry) {
    const std::size_t digits = hex_digits(probe);
    if (entry.size() != probe.threads * digits) {
        throw UsageError(fmt::format("the record of `{}` is for other operands", probe.name));
    }
    Column cells;
    for (std::size_t start = 0; start < entry.size(); start += digits) {
        cells.push_back(std::stoull(std::string{entry.substr(start, digits)}, nullptr, 16));
    }
    return cells;
}

}  // namespace miscue::conformance
