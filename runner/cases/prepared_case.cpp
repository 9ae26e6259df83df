#include "runner/cases/prepared_case.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"

namespace miscue {
namespace {

const Allocation& buffer_named(const Snapshot& memory, const std::string& name) {
    const auto found = std::ranges::find(memory.allocations, name, &Allocation::name);
    if (found == memory.allocations.end()) {
        throw std::invalid_argument(fmt::format("its reference has no buffer `{}`", name));
    }
    return *found;
}

Bytes part_bytes(const ArgumentPart& part, const Snapshot& memory) {
    if (part.kind == ArgumentPart::Kind::number) return part.number;
    const Allocation& buffer = buffer_named(memory, part.buffer);
    if (part.kind == ArgumentPart::Kind::contents) return buffer.bytes;
    const std::uint64_t address = buffer.address + part.offset;
    const auto* first = reinterpret_cast<const std::uint8_t*>(&address);
    return {first, first + sizeof address};
}

}  // namespace

PreparedCase lay_out(const Case& source, reference::Workload workload) {
    Launch launch{.kernel = source.kernel,
                  .grid = source.grid,
                  .block = source.block,
                  .shared_bytes = source.shared_bytes};
    for (reference::Output& output : workload.outputs) {
        if (output.initial.size() != output.expected.size()) {
            throw std::invalid_argument(fmt::format("`{}` has two sizes", output.name));
        }
        add_allocation(launch.memory, output.name, std::move(output.initial));
    }
    for (reference::Input& input : workload.inputs) {
        add_allocation(launch.memory, input.name, std::move(input.bytes));
    }
    for (const auto& [symbol, input] : source.symbols) {
        launch.memory.symbols.push_back({symbol, buffer_named(launch.memory, input).bytes});
    }
    for (const std::vector<ArgumentPart>& parts : source.arguments) {
        Bytes& argument = launch.arguments.emplace_back();
        for (const ArgumentPart& part : parts) {
            const Bytes bytes = part_bytes(part, launch.memory);
            argument.insert(argument.end(), bytes.begin(), bytes.end());
        }
    }
    return {std::move(launch), std::move(workload.outputs)};
}

PreparedCase prepare_case(const Case& source, reference::FloatMode mode) {
    try {
        return lay_out(
            source, reference::make_workload(source.family, *source.parameters, source.seed, mode));
    } catch (const std::exception& error) {
        throw SetupError(fmt::format("cannot prepare `{}`: {}", source.name, error.what()));
    }
}

}  // namespace miscue
