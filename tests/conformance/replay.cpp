#include "tests/conformance/replay.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/launch/layout.hpp"
#include "simulator/ptx/simulate.hpp"
#include "tests/conformance/record.hpp"

namespace miscue::conformance {
namespace {

using Approximation = simulator::Variation::Approximation;

Bytes bytes_of(std::span<const std::uint64_t> cells) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(cells.data());
    return {first, first + cells.size_bytes()};
}

/// In the order -∞ … -0, +0 … +∞. A NaN lies only between NaNs.
bool lies_between(const TypeInfo& type, std::uint64_t low, std::uint64_t value,
                  std::uint64_t high) {
    for (int index = 0; index < type.elements; ++index) {
        const auto is_nan = [&](std::uint64_t cell) {
            return type.format.is_nan(type.element(cell, index));
        };
        const auto rank = [&](std::uint64_t cell) {
            const auto element = type.element(cell, index);
            const auto magnitude = static_cast<std::int64_t>(type.format.magnitude(element));
            return type.format.is_negative(element) ? ~magnitude : magnitude;
        };
        if (is_nan(low) != is_nan(value) || is_nan(high) != is_nan(value)) return false;
        if (!is_nan(value) && (rank(value) < rank(low) || rank(value) > rank(high))) return false;
    }
    return true;
}

}  // namespace

Launch launch_of(const Probe& probe) {
    Launch launch{.kernel = kernel_name(0),
                  .grid = {static_cast<std::uint32_t>(probe.threads / block_threads)},
                  .block = {block_threads}};
    const auto pass = [&](std::string name, Bytes bytes) {
        const std::uint64_t address =
            add_allocation(launch.memory, std::move(name), std::move(bytes));
        launch.arguments.push_back(bytes_of({&address, 1}));
    };
    pass("sources", bytes_of(source_cells(probe)));
    pass("results", Bytes(probe.results.size() * probe.threads * sizeof(Column::value_type)));
    pass("scratch", Bytes(probe.threads * scratch_bytes));
    launch.arguments.emplace_back(pattern_bytes.begin(), pattern_bytes.end());
    return launch;
}

Column results_of(const Outcome& outcome) {
    const Bytes& bytes = outcome.memory.allocations[1].bytes;
    Column cells(bytes.size() / sizeof(Column::value_type));
    std::memcpy(cells.data(), bytes.data(), bytes.size());
    return cells;
}

Column simulate_probe(const Probe& probe, simulator::Variation variation) {
    const std::array probes{&probe};
    const auto module = simulator::ptx::parse_module(
        module_text(probes, probe.target.empty() ? "sm_90" : probe.target, Machine::simulator));
    const Outcome outcome = simulator::ptx::simulate(*module, launch_of(probe),
                                                     {.check = false, .variation = variation})
                                .outcome;
    if (outcome.ending != Ending::finished) throw std::runtime_error(outcome.message);
    return results_of(outcome);
}

Words differences(const Probe& probe, const Column& gpu) {
    const Column sources = source_cells(probe);
    const Column nearest = simulate_probe(probe);
    const Column low = probe.approximate ? simulate_probe(probe, {Approximation::low}) : Column{};
    const Column high = probe.approximate ? simulate_probe(probe, {Approximation::high}) : Column{};

    Words lines;
    for (std::size_t cell = 0; cell < gpu.size(); ++cell) {
        const Type type = probe.results[cell / probe.threads];
        const bool agrees =
            probe.approximate ? lies_between(info(type), low[cell], gpu[cell], high[cell]) &&
                                    lies_between(info(type), low[cell], nearest[cell], high[cell])
                              : with_one_nan(type, gpu[cell]) == with_one_nan(type, nearest[cell]);
        if (agrees) continue;
        std::string& line = lines.emplace_back(fmt::format("%r{} of", cell / probe.threads));
        for (std::size_t source = cell % probe.threads; source < sources.size();
             source += probe.threads) {
            line += fmt::format(" {:#x}", sources[source]);
        }
        line += fmt::format(": GPU {:#x}, simulator {:#x}", gpu[cell], nearest[cell]);
        if (probe.approximate) line += fmt::format(" in [{:#x}, {:#x}]", low[cell], high[cell]);
    }
    return lines;
}

std::string replay(const Probe& probe, std::string_view entry) {
    try {
        if (probe.approximate) {
            const Words lines = differences(probe, approximate_results(probe, entry));
            return lines.empty() ? ""
                                 : fmt::format("{} out of bounds, such as {}",
                                               count_of(lines.size(), "result"), lines[0]);
        }
        const bool agrees = digest_of_results(probe, simulate_probe(probe)) == entry;
        if (probe.shows_fault)
            return agrees ? "the GPU agrees: this is no longer a known fault" : "";
        return agrees ? "" : "the results differ from the GPU's";
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

}  // namespace miscue::conformance
