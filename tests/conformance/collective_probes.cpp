// Probes for instructions that combine the values of a warp or a block.
#include <fmt/format.h>

#include "tests/conformance/probe.hpp"

namespace miscue::conformance {
namespace {

/// Random operands almost never agree across a warp. This makes the first source the same in some
/// groups of threads, and the same but for one thread in others.
std::function<void(Columns&)> mostly_agreeing(std::size_t group_size) {
    return [group_size](Columns& columns) {
        Column& values = columns[0];
        for (std::size_t thread = 0; thread < values.size(); ++thread) {
            const std::size_t group = thread / group_size;
            const bool dissents = group % 3 == 1 && thread % group_size == group % group_size;
            if (group % 3 != 0) values[thread] = values[group * group_size] ^ (dissents ? 1 : 0);
        }
    };
}

/// `instruction` names its members as `%w3`: the whole warp, or, on the two sides of a branch,
/// the lanes whose third bit is set and the others.
std::string among(bool whole_warp, std::string_view instruction) {
    if (whole_warp) return fmt::format("mov.b32 %w3, -1;\n{}", instruction);
    return fmt::format(R"(and.b32 %w3, %thread, 4;
        setp.eq.b32 %p3, %w3, 0;
        @%p3 bra others;
        mov.b32 %w3, 0xf0f0f0f0;
        {0}
        bra done;
        others: mov.b32 %w3, 0x0f0f0f0f;
        {0}
        done:)",
                       instruction);
}

void add_warp_probes(std::vector<Probe>& probes, bool whole_warp) {
    using enum Type;
    const auto add = [&](const std::string& opcode, std::vector<Type> results,
                         std::vector<Type> sources, std::string_view operands,
                         std::string_view note = "") {
        probes.push_back(
            {fmt::format("{}{} in {} warp", opcode, note, whole_warp ? "a whole" : "half a"),
             std::move(results), std::move(sources),
             among(whole_warp, fmt::format("{} {};", opcode, operands)), 4096,
             mostly_agreeing(32)});
    };

    for (const std::string mode : {"up", "down", "bfly", "idx"}) {
        const std::string opcode = "shfl.sync." + mode + ".b32";
        add(opcode, {b32, pred}, {b32, b32, b32}, "%r0|%r1, %s0, %s1, %s2, %w3");
        probes.back().adjust = [whole_warp, mode](Columns& columns) {
            if (whole_warp) return;
            // Segments of four lanes never read from the other half, which would be undefined.
            for (std::uint64_t& lane : columns[1]) lane %= 4;
            for (std::uint64_t& limits : columns[2]) limits = mode == "up" ? 0x1c00 : 0x1c1f;
        };
    }
    for (const std::string mode : {"all", "any", "uni"}) {
        add("vote.sync." + mode + ".pred", {pred}, {pred}, "%r0, %s0, %w3");
    }
    add("vote.sync.ballot.b32", {b32}, {pred}, "%r0, %s0, %w3");
    add("vote.sync.ballot.b32", {b32}, {pred}, "%r0, !%s0, %w3", " negated");
    for (const Type type : {b32, b64}) {
        const std::string name{info(type).name};
        add("match.any.sync." + name, {b32}, {type}, "%r0, %s0, %w3");
        add("match.all.sync." + name, {b32, pred}, {type}, "%r0|%r1, %s0, %w3");
    }
    for (const std::string operation : {"add.u32", "add.s32", "min.u32", "min.s32", "max.u32",
                                        "max.s32", "and.b32", "or.b32", "xor.b32"}) {
        add("redux.sync." + operation, {b32}, {b32}, "%r0, %s0, %w3");
    }
    // Which lane is elected is open; that it is the one lane told so, and a member, is not.
    add("elect.sync", {b32, pred}, {b32}, R"(%w0|%p0, %w3;
        vote.sync.ballot.b32 %w1, %p0, %w3;
        popc.b32 %r0, %w1;
        bfind.u32 %w1, %w1;
        redux.sync.min.u32 %w2, %w1, %w3;
        setp.eq.or.b32 %r1, %w0, %w2, !%p0)");
}

}  // namespace

ProbeGroup collective_probes() {
    using enum Type;
    std::vector<Probe> probes;
    add_warp_probes(probes, true);
    add_warp_probes(probes, false);
    probes.push_back({"activemask.b32", {b32}, {b32}, "activemask.b32 %r0;", block_threads});

    for (const std::string barrier : {"bar", "barrier"}) {
        for (const std::string operation : {"popc.u32", "and.pred", "or.pred"}) {
            const std::string opcode = fmt::format("{}.red.{}", barrier, operation);
            const Type result = operation == "popc.u32" ? u32 : pred;
            probes.push_back(
                {opcode,
                 {result, result},
                 {pred},
                 fmt::format("{0} %r0, 0, %s0;\n{0} %r1, 1, {1}, !%s0;", opcode, block_threads),
                 4096,
                 mostly_agreeing(block_threads)});
        }
    }
    return {"Collectives", std::move(probes)};
}

}  // namespace miscue::conformance
