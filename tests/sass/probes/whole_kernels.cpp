#include "tests/sass/probes/whole_kernels.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "base/launch/layout.hpp"
#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "simulator/core/scramble.hpp"
#include "simulator/sass/syntax/cubin.hpp"

namespace miscue::sass_probes {
namespace {

constexpr std::string_view kernels_heading = "miscue sass kernels 1";

}  // namespace

Words kernels_in(std::string_view cubin) {
    Words kernels;
    for (const auto& symbol : simulator::sass::read_cubin(cubin).symbols) {
        if (symbol.is_kernel) kernels.emplace_back(symbol.name);
    }
    std::ranges::sort(kernels);
    return kernels;
}

Launch launch_of_kernel(const std::string& kernel) {
    constexpr std::size_t buffer_bytes = 8192;
    Launch launch{.kernel = kernel, .grid = {2}, .block = {96}, .shared_bytes = 1024};
    Bytes random(buffer_bytes);
    for (std::size_t byte = 0; byte < random.size(); ++byte) {
        random[byte] = static_cast<std::uint8_t>(simulator::scramble(0, byte));
    }
    for (const std::uint64_t address : {add_allocation(launch.memory, "out", Bytes(buffer_bytes)),
                                        add_allocation(launch.memory, "in", random)}) {
        std::memcpy(launch.arguments.emplace_back(sizeof address).data(), &address, sizeof address);
    }
    return launch;
}

std::string kernel_answer(const Outcome& outcome) {
    if (outcome.ending == Ending::fault) return "fault";
    if (outcome.ending != Ending::finished) return outcome.message;
    std::vector<std::string_view> lines = split(outcome.printed, '\n');
    std::ranges::sort(lines);
    const Bytes& bytes = outcome.memory.allocations.at(0).bytes;
    return digest_of(fmt::format("{} {}", fmt::join(bytes, ","), fmt::join(lines, "\n")))
        .substr(0, 12);
}

KernelRecord parse_kernel_record(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    if (lines.empty() || lines.front() != kernels_heading) {
        throw UsageError("this is no record of kernels, or one of another version");
    }
    KernelRecord record;
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> fields = split(line, '\t');
        record.emplace(fields.at(0), fields.at(1));
    }
    return record;
}

std::string format_kernel_record(const KernelRecord& record) {
    std::string text = fmt::format("{}\n", kernels_heading);
    for (const auto& [kernel, answer] : record) text += fmt::format("{}\t{}\n", kernel, answer);
    return text;
}

}  // namespace miscue::sass_probes
