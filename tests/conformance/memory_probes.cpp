// Probes for loads and stores: each type, vector length and register width, in each space.
#include <fmt/format.h>

#include <algorithm>

#include "base/support/text.hpp"
#include "tests/conformance/places.hpp"
#include "tests/conformance/probe.hpp"

namespace miscue::conformance {
namespace {

/// What one access moves, such as `.v2.s8`.
struct Shape {
    char kind = 'b';
    int bits = 0;
    int length = 1;

    [[nodiscard]] int bytes() const { return length * bits / 8; }
    /// The last aligned position in the 16 bytes.
    [[nodiscard]] int offset() const { return 16 - bytes(); }
    [[nodiscard]] std::string suffix() const {
        return fmt::format("{}.{}{}", length == 1 ? "" : fmt::format(".v{}", length), kind, bits);
    }
    /// The registers that can hold an element: an integer's may be wider than it is.
    [[nodiscard]] std::vector<Type> holders() const {
        std::vector<Type> types;
        for (const Type type : {Type::b16, Type::b32, Type::b64}) {
            if (info(type).bits == bits || (info(type).bits > bits && kind != 'f')) {
                types.push_back(type);
            }
        }
        return types;
    }
};

std::vector<Shape> all_shapes() {
    std::vector<Shape> shapes;
    for (const int length : {1, 2, 4}) {
        for (const char kind : {'b', 'u', 's', 'f'}) {
            for (const int bits : {8, 16, 32, 64}) {
                const Shape shape{kind, bits, length};
                if (shape.bytes() <= 16 && (kind != 'f' || bits >= 32)) shapes.push_back(shape);
            }
        }
    }
    return shapes;
}

/// Adds `length` registers to `list`, and gives them as an operand.
std::string new_operand(std::vector<Type>& list, char letter, Type type, int length) {
    Words names;
    for (int index = 0; index < length; ++index) {
        names.push_back(fmt::format("%{}{}", letter, list.size()));
        list.push_back(type);
    }
    return length == 1 ? names[0] : fmt::format("{{{}}}", join(names, ", "));
}

Probe memory_probe(std::string name, std::string_view setup) {
    return {.name = std::move(name),
            .sources = {Type::b64, Type::b64},
            .body = std::string{setup},
            .threads = block_threads,
            .adjust = [](Columns& columns) {
                // Most boundary values are small, and would leave the high bytes zero.
                for (Column& column : columns) {
                    for (std::uint64_t& value : column) value *= 0x9e3779b97f4a7c15;
                }
            }};
}

std::string fill(const Place& place) {
    return fmt::format("{}st{}.v2.b64 [%d0], {{%s0, %s1}};\n", place.setup, place.space);
}

Probe load_probe(const std::string& opcode, std::string_view where, std::string_view setup,
                 std::string_view address, const Shape& shape) {
    Probe probe = memory_probe(fmt::format("{}{} from {}", opcode, shape.suffix(), where), setup);
    for (const Type holder : shape.holders()) {
        const std::string operand = new_operand(probe.results, 'r', holder, shape.length);
        probe.body += fmt::format("{}{} {}, [{}+{}];\n", opcode, shape.suffix(), operand, address,
                                  shape.offset());
    }
    return probe;
}

Probe store_probe(const std::string& opcode, const Place& place, const Shape& shape) {
    Probe probe =
        memory_probe(fmt::format("{}{} to {}", opcode, shape.suffix(), place.name), fill(place));
    for (const Type holder : shape.holders()) {
        const std::string value = new_operand(probe.sources, 's', holder, shape.length);
        const std::string after = new_operand(probe.results, 'r', Type::b64, 2);
        probe.body += fmt::format("{}{} [%d0+{}], {};\nld{}.v2.b64 {}, [%d0];\n", opcode,
                                  shape.suffix(), shape.offset(), value, place.space, after);
    }
    return probe;
}

/// Bytes beyond the source's size, which varies by thread, are filled with zeros.
Probe async_copy_probe(std::string_view cache, int size) {
    const Place& shared = *std::ranges::find(places, "shared", &Place::name);
    Probe probe =
        memory_probe(fmt::format("cp.async.{}.shared.global {}", cache, size), fill(shared));
    probe.results = {Type::b64, Type::b64};
    probe.body += fmt::format(R"(and.b64 %d1, %in, -16;
        rem.u32 %w1, %thread, {1} + 1;
        cp.async.{0}.shared.global [%d0], [%d1], {1}, %w1;
        cp.async.wait_all;
        ld.shared.v2.b64 {{%r0, %r1}}, [%d0];)",
                              cache, size);
    return probe;
}

Probe space_probe(const Place& place) {
    Probe probe = memory_probe(fmt::format("isspacep of {}", place.name), place.setup);
    for (const std::string_view space : {"global", "shared", "local", "const"}) {
        probe.body += fmt::format("isspacep.{} {}, %d0;\n", space,
                                  new_operand(probe.results, 'r', Type::pred, 1));
    }
    return probe;
}

}  // namespace

ProbeGroup memory_probes() {
    std::vector<Probe> probes;
    for (const Shape& shape : all_shapes()) {
        for (const Place& place : places) {
            const std::string space{place.space};
            probes.push_back(load_probe("ld" + space, place.name, fill(place), "%d0", shape));
            probes.push_back(store_probe("st" + space, place, shape));
            if (space.empty() || !place.has_atomics || shape.length > 1) continue;
            probes.push_back(
                load_probe("ld.volatile" + space, place.name, fill(place), "%d0", shape));
            probes.push_back(store_probe("st.volatile" + space, place, shape));
        }
        probes.push_back(load_probe("ld.const", "const", "", "constants", shape));
        probes.push_back(load_probe("ld.param", "param", "", "pattern", shape));
        probes.push_back(
            load_probe("ld", "generic const", "cvta.const.u64 %d0, constants;\n", "%d0", shape));
        // Only the sources are never written, as `.nc` demands.
        probes.push_back(
            load_probe("ld.global.nc", "global", "and.b64 %d0, %in, -16;\n", "%d0", shape));
    }
    for (const Place& place : places) {
        if (place.space.empty()) probes.push_back(space_probe(place));
    }
    for (const int size : {4, 8, 16}) probes.push_back(async_copy_probe("ca", size));
    probes.push_back(async_copy_probe("cg", 16));

    const Place& global = places.front();
    const Shape narrow{'s', 16};
    for (const std::string kind : {"relaxed.gpu", "acquire.cta", "ca", "cg", "cs", "lu", "cv"}) {
        probes.push_back(load_probe("ld.global." + kind, global.name, fill(global), "%d0", narrow));
    }
    for (const std::string kind : {"relaxed.sys", "release.gpu", "wb", "cg", "cs", "wt"}) {
        probes.push_back(store_probe("st.global." + kind, global, narrow));
    }
    return {"Loads and stores", std::move(probes)};
}

}  // namespace miscue::conformance
