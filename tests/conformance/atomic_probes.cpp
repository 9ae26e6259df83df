// Probes for `atom` and `red`: on a cell for each thread, and on one cell for a whole block.
#include <fmt/format.h>

#include "base/support/text.hpp"
#include "tests/conformance/places.hpp"
#include "tests/conformance/probe.hpp"

namespace miscue::conformance {
namespace {

struct Atomic {
    std::string_view operation;
    std::vector<Type> types;
    bool has_red = true;
    bool order_matters = false;
};

std::vector<Atomic> all_atomics() {
    using enum Type;
    return {
        {"add", {u32, s32, u64}},
        {"add", {f32, f64}, true, true},
        {"add.noftz", {f16, f16x2, bf16, bf16x2}, true, true},
        {"min", {u32, s32, u64, s64}},
        {"max", {u32, s32, u64, s64}},
        {"and", {b32, b64}},
        {"or", {b32, b64}},
        {"xor", {b32, b64}},
        {"inc", {u32}, true, true},
        {"dec", {u32}, true, true},
        {"exch", {b32, b64}, false, true},
        {"cas", {b16, b32, b64}, false, true},
    };
}

Probe private_cell_probe(std::string_view mnemonic, const Place& place, const Atomic& atomic,
                         Type type) {
    const std::string opcode =
        fmt::format("{}{}.{}.{}", mnemonic, place.space, atomic.operation, info(type).name);
    const bool returns = mnemonic == "atom";
    const bool compares = atomic.operation == "cas";
    return {
        .name = fmt::format("{} in {}", opcode, place.name),
        .results = std::vector(returns ? 2 : 1, type),
        .sources = std::vector(compares ? 3 : 2, type),
        .body = fmt::format(
            "{0}st{1}.b{2} [%d0], %s0;\n{3} {4}[%d0], %s1{5};\nld{1}.b{2} %r0, [%d0];", place.setup,
            place.space, info(type).bits, opcode, returns ? "%r1, " : "", compares ? ", %s2" : ""),
        .threads = 2048};
}

/// Every thread works on the cell of the block's first thread.
Probe common_cell_probe(const Place& place, const Atomic& atomic, Type type) {
    const std::string opcode =
        fmt::format("atom{}.{}.{}", place.space, atomic.operation, info(type).name);
    return {.name = fmt::format("{} contended in {}", opcode, place.name),
            .results = {type},
            .sources = {type, type},
            .body = fmt::format(R"({0}st{1}.b{2} [%d0], %s0;
                mov.u32 %w0, %tid.x;
                mad.wide.s32 %d0, %w0, -16, %d0;
                bar.sync 0;
                {3} %r0, [%d0], %s1;
                bar.sync 0;
                ld{1}.b{2} %r0, [%d0];)",
                                place.setup, place.space, info(type).bits, opcode),
            .threads = 2048};
}

/// Only global memory has these. They put `length` cells side by side.
Probe vector_probe(std::string_view operation, Type type, std::size_t length) {
    const auto vector = [&](char letter, std::size_t first) {
        Words names;
        for (std::size_t index = first; index < first + length; ++index) {
            names.push_back(fmt::format("%{}{}", letter, index));
        }
        return fmt::format("{{{}}}", join(names, ", "));
    };
    const std::string opcode =
        fmt::format("atom.global.v{}.{}.{}", length, info(type).name, operation);
    return {.name = opcode,
            .results = std::vector(2 * length, type),
            .sources = std::vector(2 * length, type),
            .body = fmt::format("st.global.{0} [%scratch], {1};\n{2} {3}, [%scratch], "
                                "{4};\nld.global.{0} {5}, [%scratch];",
                                fmt::format("v{}.b{}", length, info(type).bits), vector('s', 0),
                                opcode, vector('r', 0), vector('s', length), vector('r', length)),
            .threads = 1024};
}

/// The expected value differs from the cell in at most its high half.
Probe b128_probe(const Place& place, bool compares) {
    const std::string opcode =
        fmt::format("atom{}.{}.b128", place.space, compares ? "cas" : "exch");
    return {.name = fmt::format("{} in {}", opcode, place.name),
            .results = std::vector(4, Type::b64),
            .sources = std::vector(4, Type::b64),
            .body = fmt::format(R"({0}.reg .b128 %old, %expected, %new;
                st{1}.v2.b64 [%d0], {{%s2, %s0}};
                mov.b128 %expected, {{%s2, %s1}};
                mov.b128 %new, {{%s3, %s2}};
                {2} %old, [%d0], {3}%new;
                mov.b128 {{%r0, %r1}}, %old;
                ld{1}.v2.b64 {{%r2, %r3}}, [%d0];)",
                                place.setup, place.space, opcode, compares ? "%expected, " : ""),
            .threads = 512};
}

}  // namespace

ProbeGroup atomic_probes() {
    std::vector<Probe> probes;
    for (const Place& place : places) {
        if (!place.has_atomics) continue;
        probes.insert(probes.end(), {b128_probe(place, false), b128_probe(place, true)});
        for (const Atomic& atomic : all_atomics()) {
            for (const Type type : atomic.types) {
                probes.push_back(private_cell_probe("atom", place, atomic, type));
                if (atomic.has_red)
                    probes.push_back(private_cell_probe("red", place, atomic, type));
                if (!atomic.order_matters) probes.push_back(common_cell_probe(place, atomic, type));
            }
        }
    }
    for (const std::size_t length : {2, 4}) {
        probes.push_back(vector_probe("add", Type::f32, length));
        for (const Type type : {Type::f16, Type::f16x2, Type::bf16, Type::bf16x2}) {
            for (const std::string_view operation : {"add.noftz", "min.noftz", "max.noftz"}) {
                probes.push_back(vector_probe(operation, type, length));
            }
        }
    }
    return {"Atomics", std::move(probes)};
}

}  // namespace miscue::conformance
