#include "runner/cli/run_assurance.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue {
namespace {

/// Without `--arch`, the archs that were added only to be built and simulated are not held to it.
/// Nor does `ptx` hold for shipped programs that need machine code.
std::size_t cells_that_settled(const RunRecord& run, const Plan& plan, const Settings& settings,
                               const gpu::Greeting& gpus) {
    const std::vector<Arch> home = home_archs(gpus);
    std::set<std::string> needs_more_than_required;
    for (const ProgramCell& cell : plan.programs) {
        const ProgramCase& program = *cell.source;
        const Needs& needs = program.header.needs;
        const EngineKind needed = needs.gpu                             ? EngineKind::gpu
                                  : needs.machine_code || needs.libnvvm ? EngineKind::sass
                                                                        : EngineKind::none;
        if (program.origin.empty() && settings.required_engine < needed) {
            needs_more_than_required.insert(program.name);
        }
    }
    return std::ranges::count_if(run.results, [&](const Result& cell) {
        const bool held =
            !settings.archs.empty() || std::ranges::count(home, cell.arch, &Arch::name) > 0;
        // With no engine, it is a build case, or something that the toolkit or the case lacks.
        if (cell.engine == EngineKind::none && cell.verdict != Verdict::not_run) return false;
        if (needs_more_than_required.contains(cell.case_name)) return false;
        const bool tested = standing_of(cell.verdict) != Standing::untested;
        return held && (!tested || cell.engine < settings.required_engine);
    });
}

}  // namespace

void require_assurance(const RunRecord& run, const Plan& plan, const Settings& settings,
                       const gpu::Greeting& gpus) {
    if (const auto count = std::ranges::count(run.results, true, &Result::setup_error)) {
        throw SetupError(fmt::format("set-up errors kept {} from running", count_of(count, "cell")),
                         "the reasons are above; `miscue doctor` may tell more");
    }
    if (nothing_ran(run.results) && (run.shard.count == 1 || !plan.tests_something())) {
        throw SetupError("no cell was run", "the reasons are above; `miscue doctor` may tell more");
    }
    if (settings.required_engine == EngineKind::none) return;
    if (const std::size_t count = cells_that_settled(run, plan, settings, gpus)) {
        throw SetupError(fmt::format("{} did not run on the required engine `{}`",
                                     count_of(count, "cell"), name_of(settings.required_engine)),
                         "`miscue list matrix` shows what each cell can run on");
    }
}

}  // namespace miscue
