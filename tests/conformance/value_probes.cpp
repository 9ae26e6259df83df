// Probes for the value instructions, made from their table.
#include <fmt/format.h>

#include "base/support/text.hpp"
#include "simulator/ptx/values/table.hpp"
#include "tests/conformance/probe.hpp"

namespace miscue::conformance {
namespace {

using simulator::ptx::ValueOp;
using simulator::ptx::values::Form;

/// Division by zero is unspecified, and the lowest integer over -1 is not described.
void leave_out_undefined_quotients(Columns& columns, const TypeInfo& type) {
    const std::uint64_t minus_one = type.element(~std::uint64_t{0}, 0);
    for (std::size_t thread = 0; thread < columns[0].size(); ++thread) {
        std::uint64_t& divisor = columns[1][thread];
        const bool overflows =
            type.is_signed() && divisor == minus_one && columns[0][thread] == minus_one / 2 + 1;
        if (divisor == 0 || overflows) divisor = 7;
    }
}

std::function<void(Columns&)> adjustment_for(const Form& form) {
    const TypeInfo& type = info(form.sources.front());
    if ((form.opcode.starts_with("div.") || form.opcode.starts_with("rem.")) && !type.is_float()) {
        return [&type](Columns& columns) { leave_out_undefined_quotients(columns, type); };
    }
    if (form.opcode.starts_with("fns.")) {
        // PTX ISA, "fns": the base must be a position in the word.
        return [](Columns& columns) {
            for (std::uint64_t& base : columns[1]) base %= 32;
        };
    }
    return {};
}

std::size_t threads_for(const Form& form) {
    // The record holds each answer of an approximate form.
    if (form.routine.approximate) return 1024 * form.sources.size();
    return form.opcode.starts_with("set") ? 2048 : 4096;
}

/// These only move bits, so a NaN must keep its payload.
bool copies_bits(const Form& form) {
    return form.opcode.starts_with("selp.") || form.opcode.starts_with("slct.") ||
           form.opcode.starts_with("copysign.");
}

Words registers_named(char letter, std::size_t count) {
    Words names;
    for (std::size_t index = 0; index < count; ++index) {
        names.push_back(fmt::format("%{}{}", letter, index));
    }
    return names;
}

/// The table must be a literal, so one kernel has the instruction once for each.
void ask_every_lut(Probe& probe, const Form& form) {
    constexpr int luts = 256;
    probe.threads = block_threads;
    probe.sources.pop_back();
    probe.results.assign(luts, form.results.front());
    const std::string sources = join(registers_named('s', probe.sources.size()), ", ");
    for (int lut = 0; lut < luts; ++lut) {
        probe.body += fmt::format("{0} %r{1}, {2}, {1};\n", form.opcode, lut, sources);
    }
}

/// A byte may live in a wider register, but not in a `cvt` with bf16 or with 4-bit floats.
bool needs_byte_register(Type type, Type other) {
    return type == Type::e2m1x2 || (info(type).bits == 8 && other == Type::bf16);
}

/// The carry flag is set and read through instructions of the same family, subtracting or adding.
void ask_once(Probe& probe, const Form& form, const ValueOp& op) {
    const bool scalar_half = info(form.sources[0]).is_float() && info(form.sources[0]).bits == 16;
    if (form.opcode.starts_with("setp.") && scalar_half)
        probe.results.pop_back();  // It has no `q`.

    const std::string_view family = form.opcode.starts_with("sub") ? "sub" : "add";
    Words results = registers_named('r', probe.results.size());
    Words sources = registers_named('s', probe.sources.size());
    std::string after;
    if (op.reads_carry) {
        probe.body = fmt::format("selp.b32 %w0, -1, 0, {};\n{}.cc.u32 %w0, 1, %w0;\n",
                                 sources.back(), family);
        sources.pop_back();
    }
    if (op.writes_carry) {
        after =
            fmt::format("\n{}c.u32 %w0, 0, 0;\nsetp.ne.b32 {}, %w0, 0;", family, results.back());
        results.pop_back();
    }
    if (needs_byte_register(form.sources[0], form.results[0])) {
        probe.body = ".reg .b8 %byte;\ncvt.u8.u16 %byte, %s0;\n";
        sources[0] = "%byte";
    }
    if (needs_byte_register(form.results[0], form.sources[0])) {
        probe.body = ".reg .b8 %byte;\n";
        results[0] = "%byte";
        after = fmt::format("\ncvt.{0}16.{0}8 %r0, %byte;", op.results[0].is_signed ? 's' : 'u');
    }
    probe.body +=
        fmt::format("{} {}, {};{}", form.opcode, join(results, "|"), join(sources, ", "), after);
}

Probe probe_for(const Form& form, std::string_view target) {
    Probe probe{.name = fmt::format("{}/{}", form.opcode, form.operand_count),
                .results = form.results,
                .sources = form.sources,
                .threads = threads_for(form),
                .adjust = adjustment_for(form),
                .approximate = form.routine.approximate,
                .target = std::string{target}};
    if (form.ends_with_lut) {
        ask_every_lut(probe, form);
    } else {
        ask_once(probe, form,
                 simulator::ptx::find_value_op(form.opcode, form.operand_count).value());
    }
    if (copies_bits(form) && info(form.results[0]).is_float()) {
        probe.results[0] = form.results[0] == Type::f64 ? Type::b64 : Type::b32;
    }
    return probe;
}

}  // namespace

std::vector<ProbeGroup> value_probes() {
    std::vector<ProbeGroup> groups;
    for (const auto& [title, instructions] : simulator::ptx::values::instruction_groups()) {
        ProbeGroup& group = groups.emplace_back(ProbeGroup{.title = std::string{title}});
        for (const auto& instruction : instructions) {
            for (const Form& form : forms_of(instruction)) {
                group.probes.push_back(probe_for(form, instruction.target));
            }
        }
    }
    return groups;
}

}  // namespace miscue::conformance
