#include "runner/bisect/pairing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "runner/bisect/assembly.hpp"
#include "runner/bundle/sweep.hpp"
#include "runner/compare/mask.hpp"
#include "runner/program/compiled_file.hpp"
#include "runner/program/diagnostics.hpp"

namespace miscue::bisect {
namespace {

using Result = Pairing::Result;
using Status = StageCheck::Status;

/// A toolkit's build, and the PTX of it that the fault concerns.
struct Side {
    const ProgramBuilder& builder;
    Words ptx;  ///< Empty if the build did not get that far.
};

/// Says whether the fault shows in what was made of that PTX. Fills in `result` and `detail`.
using Judge = std::function<Pairing(const Assembly&, const Words& ptx)>;

Pairing try_pair(const Side& maker, const Side& assembler, bool links, const Judge& judge) {
    Pairing pairing{.detail = "that toolkit makes no PTX of this program"};
    try {
        if (!maker.ptx.empty()) {
            const Assembly assembly = assemble(maker.ptx, assembler.builder, links);
            pairing = judge(assembly, maker.ptx);
            if (pairing.detail.empty() && !assembly.relabelled_as.empty()) {
                pairing.detail = fmt::format("relabelled as PTX {}", assembly.relabelled_as);
            }
        }
    } catch (const Error& error) {
        pairing.detail = first_line_of(error);
    }
    pairing.ptx = maker.builder.toolkit().name;
    pairing.ptxas = assembler.builder.toolkit().name;
    return pairing;
}

StageCheck conclude(Blame blame, const Pairing& bad_ptx, const Pairing& bad_ptxas) {
    const bool ptxas_matters =
        bad_ptx.result == Result::passes || bad_ptxas.result == Result::fails;
    const bool ptx_matters = bad_ptx.result == Result::fails || bad_ptxas.result == Result::passes;
    StageCheck stage{.summary = "these toolkits are not compatible",
                     .pairings = {bad_ptx, bad_ptxas}};
    if (!ptxas_matters && !ptx_matters) return stage;
    const bool agrees = blame == Blame::ptxas ? ptxas_matters : !ptxas_matters;
    stage.status = agrees ? Status::confirmed : Status::not_confirmed;
    if (ptxas_matters) {
        stage.summary = ptx_matters ? "both the PTX and ptxas play a part"
                                    : "the fault goes with ptxas, not with the PTX";
    } else if (blame == Blame::ptxas) {
        stage.summary = "the fault goes with the PTX, so a change in cicc makes or exposes it";
    } else {
        stage.summary = "the fault arises before ptxas";
    }
    return stage;
}

/// Each toolkit must first do with its own PTX what it did in the whole build.
StageCheck cross(Blame blame, const Side& bad, const Side& good, bool links, const Judge& judge) {
    for (const auto& [side, wanted] :
         {std::pair(&bad, Result::fails), std::pair(&good, Result::passes)}) {
        if (side->ptx.empty()) continue;
        const Pairing own = try_pair(*side, *side, links, judge);
        if (own.result != wanted) {
            return {.summary = "a toolkit does not repeat its own result from its PTX alone",
                    .pairings = {own}};
        }
    }
    return conclude(blame, try_pair(bad, good, links, judge), try_pair(good, bad, links, judge));
}

Pairing incompatible(const FailedBuild& failed) {
    return {.detail = fmt::format("not compatible: {}", failed.failure.reason())};
}

StageCheck pair_builds(const Attempt& fault, const FailedBuild& failed, ProgramBuilder& control) {
    const Blame stage = failed.failure.stage;
    Side bad{*fault.builder};
    Side good{control};
    for (const DeviceModule& module : control.objects({}).modules) {
        for (std::size_t i = 0; i < module.sources.size(); ++i) {
            if (module.sources[i] == failed.source && !module.ptx[i].empty()) {
                good.ptx = {module.ptx[i]};
            }
        }
    }
    if (stage == Blame::host_compiler || stage == Blame::linker || good.ptx.empty()) {
        return {.summary = "the step that fails neither leads to PTX nor reads it"};
    }
    if (stage == Blame::ptxas) bad.ptx = {kept_file(failed.folder, ".ptx")};
    const Judge judge = [&](const Assembly& assembly, const Words&) -> Pairing {
        if (!assembly.failed) return {.result = Result::passes};
        if (signature_of(*assembly.failed) == signature_of(failed))
            return {.result = Result::fails};
        return incompatible(*assembly.failed);
    };
    return cross(stage, bad, good, false, judge);
}

/// Runs a launch without the variables that this PTX has optimised away.
Outcome replay(Engine& machine, const Image& image, Arch arch, const Words& ptx,
               const Launch& launch) {
    Launch own = launch;
    std::erase_if(own.memory.symbols, [&](const Symbol& symbol) {
        return std::ranges::none_of(ptx,
                                    [&](const auto& text) { return contains(text, symbol.name); });
    });
    for (Allocation& allocation : own.memory.allocations) allocation.undefined.clear();
    Outcome outcome = machine.run(image, arch, own);
    const std::vector<Symbol> written =
        std::exchange(outcome.memory.symbols, launch.memory.symbols);
    for (Symbol& symbol : outcome.memory.symbols) {
        const auto found = std::ranges::find(written, symbol.name, &Symbol::name);
        if (found != written.end()) symbol = *found;
    }
    return outcome;
}

StageCheck pair_launches(const Attempt& fault, const WrongLaunch& wrong, ProgramBuilder& control,
                         Engine& machine) {
    // Only the places that the check has cleared of legal variation are evidence.
    const Buffers buffers(wrong.launch, wrong.types);
    const Mask mask(buffers, false, [](std::uint64_t) { return false; });
    Mismatch places = mask.compare(wrong.expected, wrong.actual);
    std::erase_if(places.elements, [&](const Element& element) {
        return std::ranges::count(fault.answer.differences, buffers.name_of(element),
                                  &Difference::element) == 0;
    });

    // Code that reads a stale register may be right at those places and wrong at others. So a pass
    // must be right wherever the first one, the control's, was.
    Mask elsewhere = mask;
    bool is_first_pass = true;
    const auto is_right = [&](const Outcome& outcome) {
        if (!mask.agrees_at(places, wrong.expected, outcome)) return false;
        if (std::exchange(is_first_pass, false)) {
            elsewhere.hide_moves(wrong.expected, outcome, Mask::Spread::element);
            return true;
        }
        return !elsewhere.compare(wrong.expected, outcome);
    };

    const Arch arch = control.arch();
    const Judge judge = [&](const Assembly& assembly, const Words& ptx) -> Pairing {
        if (assembly.failed) return incompatible(*assembly.failed);
        Outcome outcome = replay(machine, Image(assembly.cubin, nullptr), arch, ptx, wrong.launch);
        if (outcome.ending == Ending::unsupported) return {.detail = outcome.message};
        expose_unwritten_bits(outcome, wrong.expected.memory);
        if (is_right(outcome)) return {.result = Result::passes};
        if (mask.agrees_at(places, wrong.actual, outcome)) return {.result = Result::fails};
        return {.detail = "it gives neither the right result nor the wrong one"};
    };
    const auto side_of = [&](ProgramBuilder& builder) {
        return Side{builder, builder.objects({}).modules.at(wrong.module).ptx};
    };
    return cross(fault.answer.blame, side_of(*fault.builder), side_of(control), true, judge);
}

}  // namespace

StageCheck pair_toolkits(const Attempt& fault, ProgramBuilder& control, Engine* machine) try {
    if (control.flags().link_time_optimised) {
        return {.summary = "with `-dlto` the link makes the machine code, and ptxas does not"};
    }
    if (fault.failed_build) return pair_builds(fault, *fault.failed_build, control);
    if (!fault.wrong_launch) return {.summary = "the fault is not in a kernel"};
    if (machine == nullptr) {
        return {.summary =
                    "no machine code ran; the simulator shows the PTX to be wrong without ptxas"};
    }
    return pair_launches(fault, *fault.wrong_launch, control, *machine);
} catch (const Error& error) {
    return {.summary = first_line_of(error)};
}

}  // namespace miscue::bisect
