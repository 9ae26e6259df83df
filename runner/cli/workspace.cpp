#include "runner/cli/workspace.hpp"

#include <algorithm>
#include <future>

#include "base/support/error.hpp"
#include "runner/plan/cell_limit.hpp"
#include "runner/plan/program_plan.hpp"

namespace miscue {

std::vector<Arch> named_archs(const Settings& settings, const std::vector<Toolkit>& toolkits) {
    Words offered;
    for (const Toolkit& toolkit : toolkits) {
        offered.insert(offered.end(), toolkit.archs.begin(), toolkit.archs.end());
    }
    std::vector<Arch> archs;
    for (const GivenValue& name : settings.archs) {
        const Arch arch = parse_arch(name.text, offered, name.location);
        if (std::ranges::count(archs, arch) == 0) archs.push_back(arch);
    }
    return archs;
}

void require_toolkit(const FoundToolkits& found) {
    if (!found.toolkits.empty()) return;
    throw found.problems.empty() ? SetupError("no toolkit found", how_to_get_nvcc)
                                 : SetupError(join(found.problems, "\n"));
}

void add_shipped_cases(SelectedCases& cases, const Words& globs, Settings settings) {
    if (globs.empty()) return;
    settings.suite = "full";
    settings.paths.clear();
    settings.filters = globs;
    const SelectedCases more(settings);
    if (!more.kernels.empty()) {
        Cases all;
        std::ranges::set_union(cases.kernels, cases.manifest.select(false, globs),
                               std::back_inserter(all));
        cases.kernels = std::move(all);
    }
    for (const ProgramCase& source : more.programs) {
        if (std::ranges::count(cases.programs, source.name, &ProgramCase::name) == 0) {
            cases.programs.push_back(source);
        }
    }
}

Workspace::Workspace(const Settings& settings, std::size_t cases) {
    // The driver starts while the toolkits are hashed.
    auto starting_gpu = std::async(std::launch::async, [&] {
        return std::make_unique<gpu::GpuEngine>(running_program, settings.run.launch_time_limit);
    });
    found = find_toolkits(settings.toolkits);
    archs = named_archs(settings, found.toolkits);
    require_toolkit(found);
    gpu = starting_gpu.get();
    if (archs.empty()) archs = default_archs(gpu->found());
    require_few_enough_cells(cases, found.toolkits.size(), settings.profiles.size(), archs.size());
    recipes = make_recipes(found.toolkits, settings.profiles, archs);
}

Words Workspace::warnings(const SelectedCases& cases) const {
    Words all;
    for (const std::string& problem : found.problems) {
        all.push_back("a toolkit was left out: " + problem);
    }
    all.insert(all.end(), cases.warnings.begin(), cases.warnings.end());
    return all;
}

Plan Workspace::plan(const SelectedCases& cases, const Settings& settings) const {
    Plan made = make_plan(cases.manifest, cases.kernels, recipes, gpu->found(), settings.engine);
    made.programs = plan_programs(cases.programs, {.toolkits = found.toolkits,
                                                   .known_profiles = settings.known_profiles,
                                                   .profiles = settings.profiles,
                                                   .archs = archs,
                                                   .recipes = recipes,
                                                   .gpus = gpu->found(),
                                                   .wanted = settings.engine,
                                                   .profiles_named = settings.profiles_named,
                                                   .archs_named = !settings.archs.empty(),
                                                   .quick = settings.suite == "quick"});
    made.expects_known_faults = settings.expects_known_faults;
    if (made.expects_known_faults) made.known_faults = cases.manifest.known_faults();
    return made;
}

}  // namespace miscue
