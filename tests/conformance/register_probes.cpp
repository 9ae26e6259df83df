// Probes for moves, literals, guards, special registers, and the carry flag between instructions.
#include <fmt/format.h>

#include "tests/conformance/probe.hpp"

namespace miscue::conformance {

ProbeGroup register_probes() {
    using enum Type;
    ProbeGroup group{.title = "Moves and operands"};
    const auto add = [&](std::string name, std::vector<Type> results, std::vector<Type> sources,
                         std::string body) {
        group.probes.push_back(
            {std::move(name), std::move(results), std::move(sources), std::move(body), 1024});
    };

    for (const Type type : {pred, b16, b32, b64, u16, u32, u64, s16, s32, s64}) {
        const std::string opcode = fmt::format("mov.{}", info(type).name);
        add(opcode, {type}, {type}, opcode + " %r0, %s0;");
    }
    add("mov.f32", {b32}, {f32}, "mov.f32 %r0, %s0;");
    add("mov.f64", {b64}, {f64}, "mov.f64 %r0, %s0;");

    add("mov.b32 pack 2", {b32}, {b16, b16}, "mov.b32 %r0, {%s0, %s1};");
    add("mov.b64 pack 2", {b64}, {b32, b32}, "mov.b64 %r0, {%s0, %s1};");
    add("mov.b64 pack 4", {b64}, {b16, b16, b16, b16}, "mov.b64 %r0, {%s0, %s1, %s2, %s3};");
    add("mov.b32 pack literal", {b32}, {b16}, "mov.b32 %r0, {0, %s0};");
    add("mov.b32 unpack 2", {b16, b16}, {b32}, "mov.b32 {%r0, %r1}, %s0;");
    add("mov.b64 unpack 2", {b32, b32}, {b64}, "mov.b64 {%r0, %r1}, %s0;");
    add("mov.b64 unpack 4", {b16, b16, b16, b16}, {b64}, "mov.b64 {%r0, %r1, %r2, %r3}, %s0;");
    add("mov.b64 unpack sink", {b32}, {b64}, "mov.b64 {_, %r0}, %s0;");
    add("mov.b32 bytes", {b32}, {b32}, R"(.reg .b8 %byte<4>;
        mov.b32 {%byte0, %byte1, %byte2, %byte3}, %s0;
        mov.b32 %r0, {%byte2, %byte0, %byte3, %byte1};)");

    add("integer literals", {b32, b32, b32, b64, b64, b16}, {b32, b64, b16}, R"(
        add.s32 %r0, %s0, -2147483648;
        xor.b32 %r1, %s0, 0xDEADbeefU;
        mad.lo.s32 %r2, %s0, 017, 0b101;
        add.s64 %r3, %s1, -1;
        mul.wide.u32 %r4, %s0, -3;
        max.s16 %r5, %s2, -300;)");
    add("float literals", {f32, f32, f32, f64, f64}, {f32, f64}, R"(
        add.rn.f32 %r0, %s0, 0fBF8CCCCD;
        mul.rn.f32 %r1, %s0, 0.1;
        mul.rn.f32 %r2, %s0, 0d3FD5555555555555;
        add.rn.f64 %r3, %s1, 0d3FB999999999999A;
        mul.rn.f64 %r4, %s1, -1.5e-3;)");

    add("guards", {b32}, {b32, pred, pred}, R"(mov.b32 %r0, %s0;
        @%s1 add.s32 %r0, %r0, 5;
        @!%s2 shl.b32 %r0, %r0, 1;)");
    add("brx.idx", {b32}, {b32}, R"(targets: .branchtargets first, second, third;
        mov.b32 %r0, %s0;
        rem.u32 %w0, %s0, 3;
        brx.idx %w0, targets;
        first: add.s32 %r0, %r0, 100;
        second: not.b32 %r0, %r0;
        third: brev.b32 %r0, %r0;)");
    add("negated predicate", {pred, pred}, {s32, s32, pred},
        "setp.lt.and.s32 %r0|%r1, %s0, %s1, !%s2;");
    add("cvt in wider registers", {b32, b64, b64, b32}, {b64}, R"(cvt.s8.s32 %r0, %s0;
        cvt.s16.u8 %r1, %s0;
        cvt.u16.s8 %r2, %s0;
        cvt.s32.s16 %r3, %s0;)");

    add("borrow read by addc", {u32, u32}, {u32, u32},
        "sub.cc.u32 %r0, %s0, %s1;\naddc.u32 %r1, %s0, 0;");
    add("carry read by subc", {u32, u32}, {u32, u32},
        "add.cc.u32 %r0, %s0, %s1;\nsubc.u32 %r1, %s0, 0;");

    for (const std::string name : {"laneid", "lanemask_eq", "lanemask_lt", "lanemask_le",
                                   "lanemask_gt", "lanemask_ge", "ntid.x", "nctaid.x"}) {
        add("mov.u32 %" + name, {b32}, {b32}, "mov.u32 %r0, %" + name + ";");
    }
    return group;
}

}  // namespace miscue::conformance
