#include "runner/crosscheck/subject.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "fuzz/operations/types.hpp"
#include "runner/cases/manifest.hpp"
#include "runner/judge/compare.hpp"

namespace miscue::crosscheck {
namespace {

void promise_span(Bytes& promises, std::size_t offset, std::size_t size, Promise promise) {
    std::fill_n(promises.data() + offset, size, static_cast<std::uint8_t>(promise));
}

/// Inputs must stay as they are.
std::vector<Bytes> all_exact(const Snapshot& memory) {
    std::vector<Bytes> promises;
    promises.reserve(memory.allocations.size());
    for (const Allocation& allocation : memory.allocations) {
        promises.emplace_back(allocation.bytes.size(), static_cast<std::uint8_t>(Promise::exact));
    }
    return promises;
}

Bytes promises_of(const reference::Output& output) {
    Bytes promises(output.expected.size());
    std::size_t element = 0;
    for (std::size_t start = 0; start < promises.size(); start += output.record_size) {
        for (const reference::Field& field : output.fields) {
            const std::size_t offset = start + field.offset;
            const std::uint64_t bits = load_bits(field.type, &output.expected[offset]);
            const bool is_near =
                (!output.bounds.empty() && output.bounds[element] > 0) ||
                (is_float(field.type) && std::isnan(float_value(field.type, bits)));
            promise_span(promises, offset, size_of(field.type),
                         is_near ? Promise::near : Promise::exact);
            ++element;
        }
    }
    return promises;
}

void promise_series(Subject& subject, const fuzz::Expectation::Output& series) {
    const auto type = static_cast<fuzz::Type>(series.type);
    const Bytes& expected = subject.expected.allocations[series.allocation].bytes;
    for (std::size_t i = 0; i < series.count; ++i) {
        const std::size_t offset = series.offset + i * series.stride;
        fuzz::Bits bits = 0;
        std::copy_n(&expected[offset], size_of(type), reinterpret_cast<std::uint8_t*>(&bits));
        promise_span(subject.promises[series.allocation], offset, size_of(type),
                     is_nan(type, bits) ? Promise::near : Promise::exact);
    }
}

}  // namespace

Subject subject_of(const Case& source, reference::FloatMode mode) {
    const auto prepared = std::make_shared<const PreparedCase>(prepare_case(source, mode));
    Subject subject{
        .name = source.name,
        .launch = prepared->launch,
        .expected = expected_memory(*prepared),
        .promises = all_exact(prepared->launch.memory),
        .accepts = [prepared](const Snapshot& is) { return compare(*prepared, is).differing == 0; },
        .source = [&source] { return joined_source({&source}); },
        .kernel_alone = source.kernel};
    for (std::size_t i = 0; i < prepared->outputs.size(); ++i) {
        subject.promises[i] = promises_of(prepared->outputs[i]);
    }
    return subject;
}

Subject subject_of(const fuzz::Program& program, std::uint64_t seed, std::size_t index) {
    const auto oracle = std::make_shared<const fuzz::Expectation>(fuzz::expect(program).value());
    Subject subject{
        .name = fmt::format("fuzz/{}", seed),
        .launch = oracle->launch,
        .expected = oracle->memory,
        .promises = all_exact(oracle->memory),
        .accepts = [oracle](const Snapshot& is) { return fuzz::differences(*oracle, is).empty(); },
        .source = [program] { return fuzz::batch_source({&program, 1}); },
        .kernel_alone = fuzz::kernel_name(0)};
    subject.launch.kernel = fuzz::kernel_name(index);
    for (const auto& series : oracle->outputs) {
        Bytes& promises = subject.promises[series.allocation];
        promise_span(promises, 0, promises.size(), Promise::nothing);
    }
    for (const auto& series : oracle->outputs) promise_series(subject, series);
    return subject;
}

bool is_as_promised(const Subject& subject, const Outcome& outcome) {
    if (outcome.ending != Ending::finished) return false;
    if (subject.accepts) return subject.accepts(outcome.memory);
    for (std::size_t i = 0; i < subject.promises.size(); ++i) {
        const Bytes& expected = subject.expected.allocations[i].bytes;
        for (std::size_t at = 0; at < expected.size(); ++at) {
            if (static_cast<Promise>(subject.promises[i][at]) == Promise::exact &&
                outcome.memory.allocations[i].bytes[at] != expected[at]) {
                return false;
            }
        }
    }
    return outcome.memory.symbols == subject.expected.symbols;
}

}  // namespace miscue::crosscheck
