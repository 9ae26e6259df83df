// Turns the oracle's cells into a launch and its result, and compares an engine's memory with that.
#include <fmt/format.h>

#include <algorithm>

#include "base/launch/layout.hpp"
#include "fuzz/language/oracle/oracle.hpp"
#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::size_t differences_shown = 8;

Bits element_bits(const Snapshot& memory, const Expectation::Output& series, std::size_t index) {
    const Bytes& bytes = memory.allocations[series.allocation].bytes;
    Bits bits = 0;
    for (unsigned i = 0; i < size_of(static_cast<Type>(series.type)); ++i) {
        bits |= Bits{bytes[series.offset + index * series.stride + i]} << (8 * i);
    }
    return bits;
}

std::string element_name(const Expectation::Output& series, std::size_t index) {
    const std::size_t end = std::min(series.name.find_first_of(".["), series.name.size());
    return fmt::format("{}[{}]{}", series.name.substr(0, end), index, series.name.substr(end));
}

std::string shown_value(const Expectation::Output& series, Bits bits) {
    const auto type = static_cast<Type>(series.type);
    if (is_float(type)) return fmt::format("{} ({:#x})", real_of(type, bits), bits);
    return is_signed(type) ? fmt::to_string(extended(type, bits)) : fmt::to_string(bits);
}

std::string shown_inputs(const Expectation& expected, std::size_t thread) {
    std::vector<std::string> parts;
    for (const auto& input : expected.inputs) {
        if (thread >= input.count) continue;
        const Bits bits = element_bits(expected.launch.memory, input, thread);
        parts.push_back(
            fmt::format("{} = {}", element_name(input, thread), shown_value(input, bits)));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

void add_buffer(Expectation& expected, const Tree& tree, const Variable& variable,
                const Usage::OfVariable& use, const Cells& result) {
    const bool is_common = variable.home == Home::common;
    const Layout layout =
        tree.shapes.layout(is_common ? tree.shapes[variable.shape].element : variable.shape);
    const std::size_t count = result.size() / layout.leaves.size();
    Bytes before = variable.data ? bytes_of_cells(layout, *variable.data)
                                 : Bytes(layout.size * count, poison_byte);
    const std::size_t allocation = expected.memory.allocations.size();
    add_allocation(expected.memory, use.name,
                   use.may_change ? bytes_of_cells(layout, result) : before);
    const auto address = add_allocation(expected.launch.memory, use.name, std::move(before));
    expected.launch.arguments.push_back(
        bytes_of_cells(tree.shapes.layout(shape_of(Type::u64)), {address}));
    for (const Leaf& leaf : layout.leaves) {
        if (leaf.dropped || leaf.bits != 0) continue;
        const Expectation::Output series{use.name + leaf.path, allocation, leaf.bit_offset / 8,
                                         layout.size,          count,      std::uint8_t(leaf.type)};
        if (use.may_change) expected.outputs.push_back(series);
        if (variable.data && !is_common) expected.inputs.push_back(series);
    }
}

}  // namespace

Bytes bytes_of_cells(const Layout& layout, const Cells& cells) {
    const std::size_t count = cells.size() / layout.leaves.size();
    Bytes bytes(layout.size * count);
    const Bits* cell = cells.data();
    for (std::size_t index = 0; index < count; ++index) {
        for (const Leaf& leaf : layout.leaves) {
            const Bits value = *cell++;
            if (leaf.dropped) continue;
            const std::size_t start = index * layout.size * 8 + leaf.bit_offset;
            const unsigned width = leaf.bits != 0 ? leaf.bits : size_of(leaf.type) * 8;
            const unsigned unit = leaf.bits != 0 ? 1 : 8;
            for (unsigned bit = 0; bit < width; bit += unit) {
                bytes[(start + bit) / 8] |= (value >> bit & ((1U << unit) - 1))
                                            << (start + bit) % 8;
            }
        }
    }
    return bytes;
}

std::optional<Expectation> expect(const Program& program) {
    const Tree& tree = *program;
    Evaluation evaluation;
    if (!tree.known_result) evaluation = evaluate_program(tree);
    if (!evaluation.refusal.empty()) return std::nullopt;
    const FinalCells& cells = tree.known_result ? *tree.known_result : evaluation.cells;
    const Usage usage(tree);
    Expectation expected;
    expected.launch.block.x = tree.threads;
    for (const VariableId id : usage.arguments) {
        const Variable& variable = tree.variables[id];
        if (variable.home == Home::parameter) {
            expected.launch.arguments.push_back(
                bytes_of_cells(tree.shapes.layout(variable.shape), *variable.data));
        } else {
            add_buffer(expected, tree, variable, usage.variables[id], cells[id]);
        }
    }
    return expected;
}

std::vector<Difference> differences(const Expectation& expected, const Snapshot& actual) {
    const auto& wanted = expected.memory.allocations;
    const auto size_of_buffer = [](const Allocation& buffer) { return buffer.bytes.size(); };
    if (!std::ranges::equal(wanted, actual.allocations, {}, size_of_buffer, size_of_buffer)) {
        return {{"memory", 0, "the launch's allocations", "others", ""}};
    }
    std::vector<Difference> found;
    // The padding of an output may hold anything, but an input must stay as it was.
    std::vector<bool> is_output(wanted.size());
    for (const auto& output : expected.outputs) {
        is_output[output.allocation] = true;
        for (std::size_t i = 0; i < output.count && found.size() < differences_shown; ++i) {
            const Bits want = element_bits(expected.memory, output, i);
            const Bits got = element_bits(actual, output, i);
            if (same_value(static_cast<Type>(output.type), want, got)) continue;
            found.push_back({element_name(output, i), i, shown_value(output, want),
                             shown_value(output, got), shown_inputs(expected, i)});
        }
    }
    for (std::size_t i = 0; i < wanted.size() && found.size() < differences_shown; ++i) {
        if (is_output[i]) continue;
        const Bytes& bytes = wanted[i].bytes;
        const auto [want, got] = std::ranges::mismatch(bytes, actual.allocations[i].bytes);
        if (want == bytes.end()) continue;
        const auto byte = static_cast<std::size_t>(want - bytes.begin());
        found.push_back({fmt::format("byte {} of {}", byte, wanted[i].name),
                         byte * expected.launch.block.x / bytes.size(), fmt::to_string(*want),
                         fmt::to_string(*got), ""});
    }
    return found;
}

}  // namespace miscue::fuzz
