#include "tests/fuzz/operations/operation_kernels.hpp"

#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

#include "base/launch/layout.hpp"
#include "base/support/text.hpp"

namespace miscue::fuzz {
namespace {

constexpr std::uint32_t block_size = 64;

std::string applied(const Operation& operation, Words operands) {
    for (std::string& operand : operands) {
        if (!binds_tightly(operand)) operand = fmt::format("({})", operand);
    }
    operands.resize(3);
    return fmt::format(fmt::runtime(operation.text), operands[0], operands[1], operands[2]);
}

std::string with_literals(const Operation& operation, const Example& example) {
    Words operands;
    for (const Type type : operation.operands) {
        operands.push_back(literal(type, example.operands.at(operands.size())));
    }
    return applied(operation, operands);
}

std::string kernel_of(const OperationTrial& trial, std::size_t index) {
    const Operation& operation = *trial.operation;
    std::string parameters;
    std::string loads;
    Words names;
    for (const Type type : operation.operands) {
        names.emplace_back(1, "abc"[names.size()]);
        parameters += fmt::format("const {}* all_{}, ", spelling_of(type), names.back());
        loads += fmt::format("    {0} {1} = all_{1}[i];\n", spelling_of(type), names.back());
    }
    std::string constants;
    for (std::size_t i = 0; i < trial.written; ++i) {
        constants +=
            fmt::format("        out[{}] = {};\n", i, with_literals(operation, trial.examples[i]));
    }
    return fmt::format(
        "extern \"C\" __global__ void k{0}({1}{2}* out) {{\n"
        "    unsigned i = blockIdx.x * {3} + threadIdx.x;\n"
        "    if (i == 0) {{\n{4}    }}\n"
        "    if (i < {5}) return;\n{6}"
        "    auto result = {7};\n"
        "    static_assert(Same<decltype(result), {2}>::value, \"{8}\");\n"
        "    out[i] = result;\n}}\n",
        index, parameters, spelling_of(operation.result), block_size, constants, trial.written,
        loads, applied(operation, names), operation.name);
}

Bytes little_endian(Bits value, std::size_t size) {
    Bytes bytes(size);
    std::memcpy(bytes.data(), &value, size);
    return bytes;
}

Example random_example(const Operation& operation, Random& random) {
    Example example;
    for (std::size_t i = 0; i < operation.operands.size(); ++i) {
        const Type type = operation.operands[i];
        Bits& operand = example.operands.at(i);
        operand = random.one_in(8) ? random.bits() : random_value(type, random);
        if (i > 0 && random.one_in(8)) {
            operand = example.operands.at(i - 1) ^ (random.one_in(3) ? top_bit_of(type) : 0);
        }
        if (operation.guards[i] == Guard::below_width) operand %= 64;
        operand &= mask_of(type);
    }
    return example;
}

}  // namespace

OperationTrial trial_of(const Operation& operation, std::size_t written, std::size_t loaded) {
    OperationTrial trial{&operation, {}, written};
    Random random(&operation - operations().data());
    const auto keep = [&](Example example) {
        const auto result = operation.evaluate(example.operands.data());
        if (result) trial.examples.push_back({example.operands, *result});
    };
    const auto fill_to = [&](std::size_t count) {
        for (std::size_t tries = 0; trial.examples.size() < count; ++tries) {
            if (tries > 1000 * count)
                throw std::runtime_error(operation.name + " is never defined");
            keep(random_example(operation, random));
        }
    };
    fill_to(written);

    const auto firsts = boundary_values(operation.operands.front());
    const bool unary = operation.operands.size() == 1;
    const auto seconds = unary ? firsts.first(1) : boundary_values(operation.operands[1]);
    const std::size_t pairs = firsts.size() * seconds.size();
    for (std::size_t i = 0; i < std::min(pairs, loaded / 2); ++i) {
        const std::size_t pair = pairs <= loaded / 2 ? i : random.below(pairs);
        Example example = random_example(operation, random);
        example.operands[0] = firsts[pair % firsts.size()];
        example.operands[1] = seconds[pair / firsts.size()];
        keep(example);
    }
    fill_to((written + loaded + block_size - 1) / block_size * block_size);
    return trial;
}

std::string source_of(std::span<const OperationTrial> trials) {
    Words headers;
    Words helpers;
    std::string kernels;
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const Operation& operation = *trials[i].operation;
        add_once(headers, operation.header);
        add_once(headers, std::string(header_of(operation.result)));
        for (const Type type : operation.operands) add_once(headers, std::string(header_of(type)));
        for (const std::string& helper : operation.helpers) add_once(helpers, helper);
        kernels += kernel_of(trials[i], i);
    }
    std::string source;
    for (const std::string& header : headers) {
        if (!header.empty()) source += fmt::format("#include <{}>\n", header);
    }
    source +=
        "template <class A, class B> struct Same { static const bool value = false; };\n"
        "template <class A> struct Same<A, A> { static const bool value = true; };\n";
    return source + join(helpers, "") + kernels;
}

Launch launch_of(const OperationTrial& trial, std::size_t index) {
    Launch launch{.kernel = fmt::format("k{}", index)};
    launch.block.x = block_size;
    launch.grid.x = trial.examples.size() / block_size;
    const auto pass = [&](const char* name, Type type, const auto& value_of) {
        Bytes bytes(size_of(type) * trial.examples.size());
        for (std::size_t i = 0; i < trial.examples.size(); ++i) {
            const Bits value = value_of(trial.examples[i]);
            std::memcpy(&bytes[i * size_of(type)], &value, size_of(type));
        }
        launch.arguments.push_back(little_endian(add_allocation(launch.memory, name, bytes), 8));
    };
    for (std::size_t i = 0; i < trial.operation->operands.size(); ++i) {
        pass("operands", trial.operation->operands[i],
             [i](const Example& example) { return example.operands.at(i); });
    }
    pass("results", trial.operation->result,
         [](const Example& example) { return ~example.result; });
    return launch;
}

std::string wrong_results(const OperationTrial& trial, const Snapshot& memory) {
    const Operation& operation = *trial.operation;
    const std::size_t size = size_of(operation.result);
    const Bytes& results = memory.allocations.at(operation.operands.size()).bytes;
    std::size_t wrong = 0;
    std::string lines;
    for (std::size_t i = 0; i < trial.examples.size(); ++i) {
        const Example& example = trial.examples[i];
        Bits actual = 0;
        std::memcpy(&actual, &results.at(i * size), size);
        if (same_value(operation.result, actual, example.result) || ++wrong > 3) continue;
        lines += fmt::format("\n    {} {} gave {:#x}, not {:#x}",
                             i < trial.written ? "literal" : "loaded",
                             with_literals(operation, example), actual, example.result);
    }
    return wrong == 0 ? "" : fmt::format("{} of {} wrong{}", wrong, trial.examples.size(), lines);
}

}  // namespace miscue::fuzz
