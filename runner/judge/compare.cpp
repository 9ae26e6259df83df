#include "runner/judge/compare.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace miscue {
namespace {

constexpr std::size_t most_differences_shown = 4;
constexpr std::size_t most_images_kept = 2;

bool agrees(Scalar type, std::uint64_t expected, std::uint64_t actual, double bound) {
    if (expected == actual) return true;
    if (!is_float(type)) return false;
    const double want = float_value(type, expected);
    const double got = float_value(type, actual);
    if (std::isnan(want) || std::isnan(got)) return std::isnan(want) && std::isnan(got);
    return bound > 0 && std::abs(got - want) <= bound;
}

bool is_poison(Scalar type, std::uint64_t bits) {
    constexpr std::uint64_t all_poison = reference::poison * 0x0101'0101'0101'0101ULL;
    return bits == all_poison >> (64 - 8 * size_of(type));
}

std::string show_value(Scalar type, std::uint64_t bits) {
    const bool poisoned = size_of(type) > 1 && is_poison(type, bits);
    return fmt::format("{} (0x{:0{}x}{})", value_text(type, bits), bits, 2 * size_of(type),
                       poisoned ? ", the poison" : "");
}

void compare_output(const reference::Output& output, const Bytes& actual, Agreement& agreement) {
    const std::size_t records = output.expected.size() / output.record_size;
    agreement.compared += records * output.fields.size();
    if (actual == output.expected) return;

    for (std::size_t element = 0; element < records * output.fields.size(); ++element) {
        if (element_agrees(output, actual, element)) continue;
        if (++agreement.differing > most_differences_shown) continue;
        const std::size_t record = element / output.fields.size();
        const reference::Field& field = output.fields[element % output.fields.size()];
        const std::size_t offset = record * output.record_size + field.offset;
        const std::uint64_t want = load_bits(field.type, &output.expected[offset]);
        const std::uint64_t got = load_bits(field.type, &actual[offset]);
        const double bound = output.bounds.empty() ? 0 : output.bounds[element];
        const char* dot = field.name.empty() || field.name.starts_with('[') ? "" : ".";
        agreement.first.push_back(
            {.element = fmt::format("{}[{}]{}{}", output.name, record, dot, field.name),
             .index = record,
             .expected = show_value(field.type, want) +
                         (bound > 0 ? fmt::format(" within {:.3g}", bound) : ""),
             .actual = show_value(field.type, got),
             .inputs = output.explain ? output.explain(record) : ""});
    }
}

void compare_input(const std::string& name, const Bytes& before, const Bytes& after,
                   Agreement& agreement) {
    if (before == after || ++agreement.differing > most_differences_shown) return;
    const auto [was, is] = std::ranges::mismatch(before, after);
    const auto index = static_cast<std::size_t>(was - before.begin());
    agreement.first.push_back({.element = fmt::format("byte {} of the input `{}`", index, name),
                               .index = index,
                               .expected = show_value(Scalar::u8, *was),
                               .actual = show_value(Scalar::u8, *is)});
}

}  // namespace

bool element_agrees(const reference::Output& output, const Bytes& actual, std::size_t element) {
    const reference::Field& field = output.fields[element % output.fields.size()];
    const std::size_t offset = element / output.fields.size() * output.record_size + field.offset;
    const std::uint64_t got = load_bits(field.type, &actual[offset]);
    // A bound must not excuse a value that was never written: the poison is a tiny float.
    const double bound =
        output.bounds.empty() || is_poison(field.type, got) ? 0 : output.bounds[element];
    return agrees(field.type, load_bits(field.type, &output.expected[offset]), got, bound);
}

Snapshot expected_memory(const PreparedCase& prepared) {
    Snapshot memory = prepared.launch.memory;
    for (std::size_t i = 0; i < prepared.outputs.size(); ++i) {
        memory.allocations[i].bytes = prepared.outputs[i].expected;
    }
    return memory;
}

Agreement compare(const PreparedCase& prepared, const Snapshot& after) {
    const Snapshot& before = prepared.launch.memory;
    Agreement agreement;
    for (std::size_t i = 0; i < before.allocations.size(); ++i) {
        const Bytes& actual = after.allocations.at(i).bytes;
        if (i < prepared.outputs.size()) {
            const std::size_t differing_before = agreement.differing;
            compare_output(prepared.outputs[i], actual, agreement);
            if (agreement.differing > differing_before && prepared.outputs[i].raster.width > 0 &&
                agreement.images.size() < most_images_kept) {
                agreement.images.push_back({i, actual});
            }
        } else {
            compare_input(before.allocations[i].name, before.allocations[i].bytes, actual,
                          agreement);
        }
    }
    for (std::size_t i = 0; i < before.symbols.size(); ++i) {
        compare_input(before.symbols[i].name, before.symbols[i].bytes, after.symbols.at(i).bytes,
                      agreement);
    }
    return agreement;
}

}  // namespace miscue
