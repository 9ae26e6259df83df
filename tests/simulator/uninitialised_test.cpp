// Using an uninitialised value is a fault; moving it about is not.
#include "tests/simulator/ptx_kernel.hpp"

namespace miscue::simulator::ptx {
namespace {

/// `%r0` starts with only its low byte initialised, and `%r19` with nothing. The kernel branches on
/// the bits of `%v` that `mask` picks.
PtxKernel branching_on(const std::string& code, std::uint32_t mask) {
    return {R"(
        .local .align 8 .b8 own[8];
        st.local.u8 [own], %t;
        ld.local.u32 %r0, [own];
        )" + code +
            "\nand.b32 %r18, %v, " + std::to_string(mask) + R"(;
        popc.b32 %r18, %r18;
        setp.eq.u32 %p19, %r18, 99;
        @%p19 trap;
        mov.u32 %v, 0;)"};
}

struct Movement {
    const char* code;
    std::uint32_t defined;  ///< Exactly these bits of `%v`.
};

TEST(UninitialisedChecker, TracksEachBit) {
    const std::vector<Movement> movements{
        {"mov.b32 %v, %r0;", 0xFF},
        {"mov.b32 %v, %r19;", 0},
        {"mov.b32 {%h0, %h1}, %r0; mov.b32 %v, {%h1, %h0};", 0xFF0000},
        {"mov.b64 %d0, {%r0, %t}; shr.u64 %d0, %d0, 28; cvt.u32.u64 %v, %d0;", 0xFFFFFFF0},
        {"prmt.b32 %v, %r0, %t, 0x0145;", 0xFF00FFFF},
        {"and.b32 %v, %r0, 0xFFF;", 0xFFFFF0FF},
        {"or.b32 %v, %r0, 0xF000;", 0xF0FF},
        {"xor.b32 %v, %r0, %t;", 0xFF},
        {"not.b32 %v, %r0;", 0xFF},
        {"lop3.b32 %v, 0xF0F0, %t, %r19, 0xCA;", 0xF0F0},
        {"shl.b32 %v, %r0, 4;", 0xFFF},
        {"shr.s32 %v, %r0, 4;", 0xF},
        {"shr.u32 %v, %r0, 4;", 0xF000000F},
        {"shl.b32 %v, %t, %r0;", 0},
        {"shf.l.wrap.b32 %v, %r0, %r0, 8;", 0xFF00},
        {"bfi.b32 %v, %t, %r19, 3, 5;", 0xF8},
        {"bfe.s32 %v, %r0, 2, 6;", ~0U},
        {"cvt.s32.s8 %v, %r0;", ~0U},
        {"cvt.u32.u16 %v, %r0;", 0xFFFF00FF},
        {"cvt.rn.f32.u8 %v, %r0;", ~0U},
        {"cvt.rn.f16x2.f32 %v, 1.0, %r19;", 0xFFFF0000},
        {"selp.b32 %v, %r0, %r19, 1;", 0xFF},
        {"selp.b32 %v, 6, 3, %p5;", ~5U},
        {"add.u32 %v, %r0, %t;", 0xFF},
        {"and.b32 %r1, %r19, 0xF0; add.u32 %v, %r1, 0x10001;", ~0xF0U},
        {"mul.lo.u32 %v, %r0, 3;", 0xFF},
        {"cvt.u16.u32 %h0, %r0; mad.wide.u16 %v, %h0, 256, %t;", 0xFF00FFFF},
        {"mov.b32 %r1, {0x3C00, %h9}; add.f16x2 %v, %r1, %r1;", 0xFFFF},
        {"add.f32 %v, %r0, 1.0;", 0},
        {"set.eq.u32.u32 %v, %r0, 77;", ~0U},
        {"set.eq.u32.u32 %v, %r0, 7;", 0},
        {"or.b32 %r1, %r19, 0x80000000; set.lt.u32.s32 %v, %r1, 0;", ~0U},
        {"set.lt.u32.s32 %v, %r0, 0;", 0},
        {"and.pred %p1, %p5, 0; selp.b32 %v, 1, 0, %p1;", ~0U},
        {"st.global.u32 [%out], %r0; ld.global.u32 %v, [%out];", 0xFF},
        {"st.global.u32 [%out], %r0; red.and.b32 [%out], 0xFFFF; ld.global.u32 %v, [%out];",
         0xFFFF00FF},
        {"shfl.sync.bfly.b32 %v, %r0, 1, 31, -1;", 0xFF},
        {"setp.lt.u32 %p1, %t, 4; @%p1 mov.pred %p5, 1; vote.sync.ballot.b32 %v, %p5, -1;", 0xF},
    };
    for (const auto& [code, defined] : movements) {
        SCOPED_TRACE(code);
        EXPECT_TRUE(ended(branching_on(code, defined).run(), Ending::finished));
        for (std::uint32_t bit = 1; bit != 0; bit <<= 1) {
            if ((defined & bit) != 0) continue;
            EXPECT_TRUE(ended(branching_on(code, bit).run(), Ending::fault, "uninitialised"))
                << bit;
        }
    }
}

TEST(UninitialisedChecker, NamesTheThreadAndTheUse) {
    const auto kernel = [](int initialised) {
        return PtxKernel{"setp.lt.u32 %p0, %t, " + std::to_string(initialised) +
                         "; @%p0 mov.u64 %d0, %data;\nld.u32 %v, [%d0];"};
    };
    EXPECT_TRUE(faults(kernel(9), "uninitialised",
                       {"thread (9,0,0)", "an address", kernel(9).line_of("[%d0]")}));
    EXPECT_TRUE(finishes(kernel(32)));
    EXPECT_TRUE(faults({"bar.warp.sync %r0;"}, "uninitialised", {"mask"}));
}

TEST(UninitialisedChecker, EachBlockStartsWithFreshSharedMemory) {
    const auto kernel = [](int writing_blocks) {
        return PtxKernel{.body = ".shared .u32 cell; setp.lt.u32 %p0, %ctaid.x, " +
                                 std::to_string(writing_blocks) + R"(;
            @%p0 st.shared.u32 [cell], 1;
            bar.sync 0;
            ld.shared.u32 %r0, [cell];
            setp.eq.u32 %p1, %r0, 0;
            @%p1 trap;)",
                         .blocks = 2};
    };
    EXPECT_TRUE(faults(kernel(1), "uninitialised", {"block (1,0,0)"}));
    EXPECT_TRUE(finishes(kernel(2)));
}

TEST(UninitialisedChecker, EachCallStartsFresh) {
    const auto kernel = [](int second) {
        const auto call = [](int write) {
            return "{ .param .b32 a; st.param.b32 [a], " + std::to_string(write) +
                   "; call f, (a); }";
        };
        return PtxKernel{call(1) + call(second), R"(
            .func f(.param .b32 write)
            {
                .local .u32 own; .reg .b32 %x; .reg .pred %q;
                ld.param.b32 %x, [write];
                setp.ne.u32 %q, %x, 0;
                @%q st.local.u32 [own], 1;
                ld.local.u32 %x, [own];
                setp.eq.u32 %q, %x, 0;
                @%q trap;
            })"};
    };
    EXPECT_TRUE(faults(kernel(0), "uninitialised", {"called from"}));
    EXPECT_TRUE(finishes(kernel(1)));
}

TEST(UninitialisedChecker, AByteMayBeUpdatedBySwappingItsWord) {
    const auto kernel = [](const std::string& start) {
        return PtxKernel{".shared .u32 cell;" + start + R"(
            bar.sync 0;
            ld.relaxed.cta.u32 %r1, [cell];
        retry:
            mov.b32 %r0, %r1;
            add.u32 %r2, %r0, 1;
            atom.cas.b32 %r1, [cell], %r0, %r2;
            setp.ne.u32 %p0, %r0, %r1;
            @%p0 bra retry;)"};
    };
    EXPECT_TRUE(finishes(kernel("st.shared.u8 [cell], 0;")));
    EXPECT_TRUE(faults(kernel(""), "uninitialised"));
}

TEST(UninitialisedChecker, APaddedStructMayBeSwapped) {
    const auto kernel = [](const std::string& start, const std::string& read) {
        return PtxKernel{.body = ".shared .align 16 .b8 cell[16]; .reg .b128 %q<2>;" + start +
                                 read + "setp.eq.u64 %p0, %d0, 0; @%p0 trap;",
                         .threads = 1};
    };
    for (const char* read : {
             "ld.relaxed.cta.u64 %d0, [cell];",
             "atom.cas.b64 %d0, [cell], 0, 0;",
             "ld.relaxed.cta.b128 %q0, [cell]; mov.b128 {%d1, %d0}, %q0;",
             "mov.b128 %q1, {%out, %out}; atom.cas.b128 %q0, [cell], %q1, %q1;"
             "mov.b128 {%d1, %d0}, %q0;",
         }) {
        EXPECT_TRUE(finishes(kernel("st.shared.u16 [cell], 0;", read))) << read;
        EXPECT_TRUE(faults(kernel("", read), "uninitialised")) << read;
    }
}

TEST(UninitialisedChecker, ASwapLoopMayComparePadding) {
    const auto kernel = [](const std::string& fetch) {
        return PtxKernel{.body = R"(
            .local .align 8 .b8 own[8];
            st.local.u16 [own], 0;
            ld.local.u64 %d0, [own];)" +
                                 fetch + "setp.eq.u64 %p0, %d0, %d1; @%p0 exit;",
                         .threads = 1};
    };
    EXPECT_TRUE(finishes(kernel("atom.cas.b64 %d1, [%data], %d0, 1;")));
    EXPECT_TRUE(faults(kernel("ld.u64 %d1, [%data];"), "uninitialised"));
}

TEST(UninitialisedChecker, AComparandNeedsSomeInitialisedBits) {
    const std::string swap = "ld.local.u32 %r0, [own]; atom.cas.b32 %r1, [%out], %r0, 5;";
    EXPECT_TRUE(faults({".local .u32 own;" + swap}, "uninitialised", {"compare-and-swap"}));
    EXPECT_TRUE(finishes({".local .u32 own; st.local.u8 [own], 0;" + swap}));
}

TEST(UninitialisedChecker, AComputedResultMayNotBeOutput) {
    for (const std::string code : {
             "add.u32 %v, %r0, 1;",
             "add.f32 %v, %r0, 1.0;",
             "mul.lo.u32 %v, %r0, 3;",
             "div.s32 %v, 100, %r0;",
             "max.s32 %v, %r0, %t;",
             "cvt.rn.f64.s32 %d0, %r0; st.global.u64 [variable], %d0;",
             "add.u32 %r1, %r0, 1; st.local.u32 [own], %r1; ld.local.u32 %v, [own];",
             "add.u32 %r1, %r0, 1; atom.exch.b32 %r2, [%out], %r1;",
             "red.add.u32 [%out], %r0;",
             "st.shared.u32 [cell], %r0; red.add.u32 [cell], 1; ld.shared.u32 %v, [cell];",
         }) {
        const auto kernel = [&](const std::string& start) {
            return PtxKernel{.body = (".local .u32 own; .shared .u32 cell;" + start).append(code),
                             .declarations = ".global .u64 variable;",
                             .threads = 1};
        };
        EXPECT_TRUE(faults(kernel(""), "uninitialised", {"arithmetic"})) << code;
        EXPECT_TRUE(finishes(kernel("mov.u32 %r0, 7;"))) << code;
    }
}

TEST(UninitialisedChecker, CopiesAndDiscardedResultsAreSilent) {
    for (const char* code : {
             "mov.b32 %v, %r0;",
             "add.f32 %r1, %r0, 1.0; selp.b32 %v, %r1, %r0, 0;",
             "mul.hi.u32 %v, %r0, 0;",
             "cvt.u64.u32 %d0, %r0; mad.lo.u64 %d0, %d0, 0x100000000, 7; st.u64 [%data], %d0;",
             "cvt.u64.u32 %d0, %r0; add.u64 %d0, %d0, 0x700000000; st.u64 [%data], %d0;",
             ".shared .u32 cell; add.u32 %r1, %r0, 1; st.shared.u32 [cell], %r1;",
         }) {
        EXPECT_TRUE(finishes({.body = code, .threads = 1})) << code;
    }
}

TEST(UninitialisedChecker, ADiscardedResultDoesNotOutliveItsCall) {
    EXPECT_TRUE(finishes({.body = R"(
            .local .u32 left;
            call spoil;
            { .param .b32 r; call (r), unset; ld.param.b32 %v, [r]; }
            st.global.u32 [%out], %v;
            ld.local.u32 %v, [left];
            add.u32 %r0, %v, 1;
            st.local.u32 [left], %r0;)",
                          .declarations = R"(
            .func spoil()
            {
                .local .u32 own[64]; .reg .b32 %x, %i; .reg .b64 %a; .reg .pred %q;
                add.u32 %x, %x, 1;
                mov.u32 %i, 0;
                mov.u64 %a, own;
            next:
                st.local.u32 [%a], %x;
                add.u64 %a, %a, 4;
                add.u32 %i, %i, 1;
                setp.lt.u32 %q, %i, 64;
                @%q bra next;
            }
            .func (.param .b32 result) unset()
            {
                .local .u32 own[64]; .reg .b32 %x;
                ld.local.u32 %x, [own + 32];
                st.param.b32 [result], %x;
            })",
                          .blocks = 2}));
}

TEST(UninitialisedChecker, ACopyMustBeAwaited) {
    const auto kernel = [](const std::string& wait) {
        return PtxKernel{.body = R"(
            .shared .u32 cell;
            st.shared.u32 [cell], 1;
            cp.async.ca.shared.global [cell], [%data], 4;)" +
                                 wait + "ld.shared.u32 %v, [cell];",
                         .threads = 1};
    };
    EXPECT_TRUE(faults(kernel(""), "uninitialised", {"not awaited"}));
    EXPECT_TRUE(finishes(kernel("cp.async.wait_all;")));
    // Two warps may copy the same value to one place.
    EXPECT_TRUE(finishes({.body = R"(
            .shared .u32 cell;
            cp.async.ca.shared.global [cell], [%data], 4;
            cp.async.wait_all;
            bar.sync 0;
            ld.shared.u32 %v, [cell];)",
                          .threads = 64}));
}

TEST(UninitialisedChecker, AShuffleFromAnAbsentLaneIsUndefined) {
    const auto kernel = [](std::uint32_t threads) {
        return PtxKernel{
            .body = "shfl.sync.idx.b32 %r0, %t, 20, 31, -1; setp.eq.u32 %p0, %r0, 0; @%p0 trap;",
            .threads = threads};
    };
    EXPECT_TRUE(faults(kernel(20), "uninitialised"));
    EXPECT_TRUE(finishes(kernel(21)));
}

}  // namespace
}  // namespace miscue::simulator::ptx
