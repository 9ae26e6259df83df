#include "runner/run/run.hpp"

#include "runner/run/program_cell.hpp"

namespace miscue {
namespace {

/// Behind the batches that are under way, and with the new ones.
constexpr double priority_of_one_build = 1e10;

}  // namespace

Costs run_plan(const Plan& plan, const RunOptions& options, Compiler& compiler,
               ProgramSupply& programs, gpu::GpuEngine& gpu, const Listener& listener) {
    Investigator investigator(compiler, options.launch_time_limit);
    PtxEngine ptx(options.checkers, options.launch_time_limit);
    std::map<std::filesystem::path, SassEngine> sass;
    for (const Column& column : plan.columns) {
        if (column.engine != EngineKind::sass) continue;
        sass.try_emplace(column.nvdisasm, column.nvdisasm, options.launch_time_limit,
                         options.cache_folder);
    }
    std::atomic<std::size_t> launches = 0;
    TaskPool pool({options.jobs, static_cast<unsigned>(gpu.found().devices.size())});
    const RunServices services{plan.known_faults, compiler, investigator, gpu, ptx, sass,
                               listener,          pool,     launches};

    // As a task, so that a failure here stops the pool like any other.
    pool.add(core_lane, 0, [&] {
        for (const BatchSelection& selection : plan.batches) {
            std::make_shared<BatchRun>(services, selection)->start(plan.columns);
        }
        for (const ProgramCell& cell : plan.programs) {
            pool.add(core_lane, priority_of_one_build * relative_cost(cell),
                     [&] { run_program_cell(cell, plan, options, gpu, programs, listener); });
        }
    });
    try {
        pool.wait();
    } catch (const Interrupted&) {
        listener.warning("interrupted; the verdicts so far are kept");
    }

    if (const std::string problem = compiler.cache_problem(); !problem.empty()) {
        listener.warning("builds were not cached: " + problem);
    }
    Costs costs{.launches = launches};
    compiler.add_costs(costs);
    gpu.finish(costs);
    return costs;
}

}  // namespace miscue
