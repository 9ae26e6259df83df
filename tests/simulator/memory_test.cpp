// Moves, loads, stores and atomics, and the checks of their addresses.
#include <bit>

#include "tests/simulator/ptx_kernel.hpp"

namespace miscue::simulator::ptx {
namespace {

std::uint32_t one_thread(const std::string& body, const Values& data = Values(16),
                         const std::string& declarations = {}) {
    return PtxKernel{.body = body, .declarations = declarations, .threads = 1, .data = data}
        .output()[0];
}

TEST(Moves, PackAndUnpack) {
    EXPECT_EQ(one_thread("mov.b16 %h0, 0x1234; mov.b16 %h1, -2; mov.b32 %v, {%h0, %h1};"),
              0xFFFE1234);
    EXPECT_EQ(one_thread("mov.b64 {_, %v}, 0x1122334455667788;"), 0x11223344);
    EXPECT_EQ(
        one_thread("mov.b64 {%h0, %h1, %h2, %h3}, 0x1122334455667788; mov.b32 %v, {%h3, %h0};"),
        0x77881122);
    EXPECT_EQ(
        one_thread(
            "{ .reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, 0x01020304; mov.b32 %v, {d, c, b, a}; }"),
        0x04030201);
    EXPECT_EQ(
        one_thread(
            "{ .reg .b128 q; mov.b128 q, {1, 7}; mov.b128 {%d0, %d1}, q; cvt.u32.u64 %v, %d1; }"),
        7);
    EXPECT_EQ(one_thread("{ .reg .v2 .u32 w; mov.v2.u32 w, {3, 4}; mul.lo.u32 %v, w.x, w.y; }"),
              12);
}

TEST(Moves, ARegisterMayBeWiderThanItsType) {
    EXPECT_EQ(one_thread("ld.global.s8 %d0, [%data]; mov.b64 {_, %v}, %d0;", {0x80}), ~0U);
    EXPECT_EQ(one_thread("ld.global.u8 %d0, [%data]; mov.b64 {_, %v}, %d0;", {0x80}), 0);
    EXPECT_EQ(one_thread("mov.b64 %d0, 0x1280; cvt.s32.s8 %v, %d0;"), 0xFFFFFF80);
    EXPECT_EQ(one_thread("mov.b64 %d0, -2; st.global.u16 [%data], %d0; ld.global.u32 %v, [%data];"),
              0xFFFE);
}

TEST(Moves, SpecialRegistersOfAThreeDimensionalLaunch) {
    const PtxKernel kernel{.body = R"(
        mad.lo.u32 %r0, %ctaid.z, %nctaid.y, %ctaid.y;
        mad.lo.u32 %r0, %r0, %nctaid.x, %ctaid.x;
        mad.lo.u32 %r0, %r0, %ntid.z, %tid.z;
        mad.lo.u32 %r0, %r0, %ntid.y, %tid.y;
        mad.lo.u32 %r0, %r0, %ntid.x, %tid.x;
        mad.wide.u32 %d0, %r0, 4, %data;
        popc.b32 %r1, %lanemask_lt;
        mad.lo.u32 %r1, %warpid, WARP_SZ, %r1;
        st.u32 [%d0], %r1;
        ret;)",
                           .data = Values(12 * 60)};
    Launch launch = kernel.launch();
    launch.grid = {2, 3, 2};
    launch.block = {5, 4, 3};
    const Outcome outcome = simulate(*parse_module(kernel.text()), launch, {}).outcome;
    EXPECT_TRUE(ended(outcome, Ending::finished));
    EXPECT_EQ(values_of(outcome.memory.allocations[1].bytes),
              tabulate(720, [](auto t) { return t % 60; }));
}

TEST(Memory, VectorsPassThroughEverySpace) {
    const PtxKernel kernel{.body = R"(
        .local .align 32 .b8 own[64];
        .shared .align 32 .b8 tile[1024];
        mad.wide.u32 %d0, %t, 32, %data;
        ld.global.nc.L1::evict_last.L2::128B.v8.b32 {%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}, [%d0];
        mad.lo.u32 %r8, %t, 32, tile;
        st.shared.v4.u32 [%r8], {%r7, %r6, %r5, %r4};
        ld.shared.v2.u64 {%d1, %d2}, [%r8];
        and.b32 %r9, %t, 1;
        mad.wide.u32 %d3, %r9, 32, own;
        st.local.v2.u64 [%d3+16], {%d2, %d1};
        ld.local.v4.u8 {%h0, %h1, %h2, %h3}, [%d3+24];
        st.local.u8 [%d3+17], %h0;
        ld.local.u32 %v, [%d3+16];)",
                           .data = tabulate(256, [](auto index) { return index; })};
    EXPECT_EQ(kernel.output(), tabulate(32, [](auto t) { return (8 * t + 7) << 8 | (8 * t + 5); }));
}

TEST(Memory, OneGenericLoadMayReachFourSpaces) {
    const PtxKernel kernel{.body = R"(
        .local .u32 own; .shared .u32 common; .local .u64 pointers[4];
        st.local.u32 [own], 1;
        st.shared.u32 [common], 2;
        bar.sync 0;
        cvta.local.u64 %d0, own;
        cvta.shared.u64 %d1, common;
        cvta.const.u64 %d2, fixed;
        st.local.v4.u64 [pointers], {%d0, %d1, %d2, %data};
        and.b32 %r0, %t, 3;
        mad.wide.u32 %d3, %r0, 8, pointers;
        ld.local.u64 %d4, [%d3];
        ld.u32 %v, [%d4];
        isspacep.shared %p0, %d4;
        @%p0 add.u32 %v, %v, 10;
        isspacep.global %p0, %d4;
        @%p0 add.u32 %v, %v, 20;)",
                           .declarations = ".const .u32 fixed = 3;",
                           .data = {4}};
    EXPECT_EQ(kernel.output(), tabulate(32, [](auto t) { return Values{1, 12, 3, 24}[t % 4]; }));
}

TEST(Memory, Initialisers) {
    const std::string declarations = R"(
        .global .s16 grid[2][3] = {{1, -2}, {4}};
        .const .f32 reals[] = {0.5, -0f40000000, 3};
        .global .u64 pointer = generic(reals)+4;
        .global .align 8 .u8 packed[8] = {0xFF(grid+6), 0xFF00(grid+6), 0xFF0000(grid+6),
            0xFF000000(grid+6), 0xFF00000000(grid+6), 0xFF0000000000(grid+6)};)";
    const auto value = [&](const std::string& body) { return one_thread(body, {}, declarations); };
    EXPECT_EQ(value("ld.global.s16 %v, [grid+2];"), -2U);
    EXPECT_EQ(value("ld.global.s16 %v, [grid+10];"), 0);
    EXPECT_EQ(value("ld.const.b32 %v, [reals+8];"), std::bit_cast<std::uint32_t>(3.0F));
    EXPECT_EQ(value("ld.u64 %d0, [pointer]; ld.b32 %v, [%d0];"),
              std::bit_cast<std::uint32_t>(-2.0F));
    EXPECT_EQ(value("ld.u64 %d0, [packed]; ld.global.s16 %v, [%d0];"), 4);
}

TEST(Memory, EachSpaceHasItsBounds) {
    const auto kernel = [](const std::string& access, int offset) {
        return PtxKernel{.body = ".local .u32 own[4]; .local .u32 next; .shared .u32 tile[4];\n" +
                                 access + "+" + std::to_string(offset) + "];",
                         .declarations =
                             ".const .u32 fixed[4]; .global .u32 counts[4]; "
                             ".extern .shared .align 16 .b8 dynamic[];",
                         .shared_bytes = 16,
                         .data = Values(4)};
    };
    for (const char* access :
         {"ld.global.u32 %r0, [%data", "ld.u32 %r0, [counts", "ld.const.u32 %r0, [fixed",
          "ld.shared.u32 %r0, [tile", "ld.u32 %r0, [dynamic", "ld.local.u32 %r0, [own",
          "ld.u32 %r0, [own"}) {
        SCOPED_TRACE(access);
        EXPECT_TRUE(finishes(kernel(access, 12)));
        EXPECT_TRUE(
            faults(kernel(access, 16), "out-of-bounds", {kernel(access, 16).line_of(access)}));
        EXPECT_TRUE(faults(kernel(access, -4), "out-of-bounds"));
        EXPECT_TRUE(faults(kernel(access, 6), "misaligned"));
    }
    EXPECT_TRUE(faults({"ld.param.u32 %r0, [data+8];"}, "out-of-bounds", {"parameter"}));
    EXPECT_TRUE(faults({"ld.param.u32 %r0, [data+2];"}, "misaligned"));
}

TEST(Memory, AFaultNamesTheThreadAndTheBuffer) {
    const PtxKernel kernel{.body = "mad.wide.u32 %d0, %t, 4, %data; st.u32 [%d0], 1;",
                           .blocks = 2,
                           .data = Values(41)};
    EXPECT_TRUE(
        faults(kernel, "out-of-bounds",
               {"thread (9,0,0) of block (1,0,0)", "writes 4 bytes", "offset 164 of `data`"}));
    EXPECT_TRUE(faults({"mad.wide.u32 %d0, %t, 2, %data; ld.u32 %v, [%d0];"}, "misaligned",
                       {"thread (1,0,0)"}));
    EXPECT_TRUE(faults({"mad.wide.u32 %d0, %t, 0x80000000, %data; setp.eq.u32 %p0, %t, 1; @!%p0 "
                        "ld.u32 %v, [%d0];"},
                       "out-of-bounds", {"thread (2,0,0)"}));
}

TEST(Memory, AWildAddressNeverReachesTheHost) {
    volatile std::uint32_t canary = 7;
    const auto host = reinterpret_cast<std::uintptr_t>(&canary);
    for (const std::uint64_t address : {host, 0UL, ~0UL - 3, 0xF001'0000'0000UL}) {
        for (const char* space : {"", ".global", ".shared", ".local"}) {
            const PtxKernel kernel{std::string("st") + space + ".u32 [" + std::to_string(address) +
                                   "], 1;"};
            EXPECT_EQ(kernel.run().ending, Ending::fault) << kernel.body;
        }
    }
    EXPECT_EQ(canary, 7);
}

TEST(Memory, SomeSpacesRefuseSomeAccesses) {
    EXPECT_TRUE(
        faults({"st.u32 [fixed], 1;", ".const .u32 fixed;"}, "address-space", {"read-only"}));
    EXPECT_TRUE(faults({".local .u32 own; atom.add.u32 %v, [own], 1;"}, "address-space"));
    EXPECT_TRUE(faults({".shared .u32 s; cvta.shared.u64 %d0, s; ld.global.u32 %v, [%d0];"},
                       "address-space"));
}

TEST(Memory, ALocalDiesWithItsCall) {
    const PtxKernel kernel{
        "{ .param .b64 r; call (r), leak; ld.param.b64 %d0, [r]; } ld.u32 %v, [%d0];", R"(
        .func (.param .b64 result) leak()
        {
            .local .u32 own; .reg .b64 %a;
            st.local.u32 [own], 1;
            cvta.local.u64 %a, own;
            st.param.b64 [result], %a;
        })"};
    EXPECT_TRUE(faults(kernel, "out-of-bounds", {"local"}));
}

TEST(Memory, AMisalignedParameterOfACallHasItsOwnCause) {
    const std::string store = ".param .align 1 .b8 packed[12]; st.param.b32 [packed+";
    EXPECT_TRUE(faults({store + "7], 1;"}, "misaligned-parameter", {"offset 7"}));
    EXPECT_EQ(
        one_thread(store + "8], -1; st.param.b16 [packed+9], 0; ld.param.b32 %v, [packed+8];"),
        0xFF0000FF);
}

TEST(Memory, TheDroppedTailOfAWidenedLoadMayOverrun) {
    const std::string load = "ld.global.v4.u32 {%r0, %r1, %v, %r3}, [%data];";
    EXPECT_EQ(one_thread(load, {1, 2, 3}), 3);
    EXPECT_EQ(
        one_thread(".pragma \"used_bytes_mask 4095\"; " + load + "mov.b32 %r4, %r3;", {1, 2, 3}),
        3);
    EXPECT_TRUE(faults({.body = load + "mov.b32 %r4, %r3;", .data = {1, 2, 3}}, "out-of-bounds"));
}

TEST(Memory, AnAsynchronousCopyLandsAtItsWait) {
    const auto kernel = [](const std::string& wait) {
        return PtxKernel{.body = R"(
            .shared .align 16 .b8 tile[1024];
            mad.lo.u32 %r0, %t, 32, tile;
            cp.async.cg.shared.global [%r0], [%data], 16, 5;
            cp.async.commit_group;
            cp.async.ca.shared.global [%r0+16], [%data+4], 4;
            cp.async.commit_group;
            )" + wait + R"(
            ld.shared.u32 %r1, [%r0+4];
            ld.shared.u32 %r2, [%r0+16];
            add.u32 %v, %r1, %r2;
            setp.eq.u32 %p0, %v, 0;
            @%p0 trap;)",
                         .data = {1, 0x0302}};
    };
    EXPECT_EQ(kernel("cp.async.wait_all;").output(), Values(32, 0x0304));
    EXPECT_TRUE(faults(kernel("cp.async.wait_group 1;"), "uninitialised"));
}

struct AtomicCase {
    const char* instruction;
    Values before;
    Values after;
};

TEST(Atomics, ComputeAndGiveTheOldValue) {
    const std::vector<AtomicCase> cases{
        {"add.u32 %v, [%data], -1", {5}, {4}},
        {"min.s32 %v, [%data], -1", {5}, {~0U}},
        {"min.u32 %v, [%data], -1", {5}, {5}},
        {"max.s32 %v, [%data], -1", {5}, {5}},
        {"inc.u32 %v, [%data], 5", {5}, {0}},
        {"inc.u32 %v, [%data], 6", {5}, {6}},
        {"dec.u32 %v, [%data], 9", {0}, {9}},
        {"dec.u32 %v, [%data], 3", {5}, {3}},
        {"and.b32 %v, [%data], 6", {5}, {4}},
        {"or.b32 %v, [%data], 6", {5}, {7}},
        {"xor.b32 %v, [%data], 6", {5}, {3}},
        {"exch.b32 %v, [%data], 6", {5}, {6}},
        {"cas.b32 %v, [%data], 5, 6", {5}, {6}},
        {"cas.b32 %v, [%data], 4, 6", {5}, {5}},
        {"cas.b16 %h0, [%data+2], 1, 7; mov.b32 %v, {0, %h0}", {0x10000}, {0x70000}},
        {"add.u64 %d0, [%data], 1; cvt.u32.u64 %v, %d0", {~0U, 1}, {0, 2}},
        {"max.s64 %d0, [%data], 1; cvt.u32.u64 %v, %d0", {9, ~0U}, {1, 0}},
        {"cas.b128 {%d0, %d1}, [%data], {1, 2}, {3, 4}; cvt.u32.u64 %v, %d0",
         {1, 0, 2, 0},
         {3, 0, 4, 0}},
        {"add.f32 %v, [%data], 1.5", {0x3F800000}, {0x40200000}},
        {"add.f32 %v, [%data], 0f00000001", {1}, {0}},
        {"add.f64 %d0, [%data], 1.0; cvt.u32.u64 %v, %d0", {0, 0x3FF00000}, {0, 0x40000000}},
        {"add.noftz.f16x2 %v, [%data], 0x3C000001", {0x3C000001}, {0x40000002}},
        {"add.v2.f32 {%v, _}, [%data], {1.0, 2.0}", {0, 0x40000000}, {0x3F800000, 0x40800000}},
    };
    for (const auto& [instruction, before, after] : cases) {
        const PtxKernel kernel{
            .body = std::string("atom.global.") + instruction + ";", .threads = 1, .data = before};
        const Outcome outcome = kernel.run();
        EXPECT_TRUE(ended(outcome, Ending::finished)) << instruction;
        EXPECT_EQ(values_of(outcome.memory.allocations[0].bytes)[0], before[0]) << instruction;
        EXPECT_EQ(values_of(outcome.memory.allocations[1].bytes), after) << instruction;
    }
}

TEST(Atomics, SharedMemoryKeepsSubnormals) {
    EXPECT_EQ(one_thread(".shared .f32 s; st.shared.b32 [s], 1; red.shared.add.f32 [s], 0f00000001;"
                         "ld.shared.b32 %v, [s];"),
              2);
}

}  // namespace
}  // namespace miscue::simulator::ptx
