#include "runner/plan/plan.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "runner/engine/sass_engine.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/matrix/nvdisasm.hpp"

namespace miscue {
namespace {

void add_arch(std::vector<Arch>& archs, int number) {
    if (std::ranges::count(archs, Arch{number}) == 0) archs.push_back({number});
}

std::string obstacle_on_ptx(const Recipe& recipe) {
    if (!recipe.leaves_ptx()) return "the profile leaves no PTX to simulate";
    if (recipe.differs_only_after_ptx()) return "the profile differs only after the PTX";
    return {};
}

}  // namespace

Column make_column(Recipe recipe, const gpu::Greeting& gpus, std::optional<EngineKind> wanted) {
    Column column{.recipe = std::move(recipe)};
    if (!column.recipe.unsupported.empty()) return column;
    const Toolkit& toolkit = *column.recipe.toolkit;
    const Arch arch = column.recipe.arch;
    Words obstacles;
    const auto takes = [&](EngineKind engine, std::string obstacle) {
        if (obstacle.empty()) column.engine = engine;
        obstacles.push_back(std::move(obstacle));
        return column.engine == engine;
    };
    const auto allows = [&](EngineKind engine) { return wanted.value_or(engine) == engine; };

    if (allows(EngineKind::gpu) &&
        takes(EngineKind::gpu, gpus.devices.empty() && !wanted
                                   ? "there is no GPU"
                                   : gpu::obstacle_on_gpu(gpus, arch, toolkit.major_version()))) {
        return column;
    }
    if (allows(EngineKind::sass)) {
        const auto nvdisasm = find_nvdisasm(toolkit, arch.number);
        if (takes(EngineKind::sass, obstacle_on_sass(nvdisasm, arch))) {
            column.nvdisasm = *nvdisasm;
            column.falls_back_to_ptx = !wanted && obstacle_on_ptx(column.recipe).empty();
            return column;
        }
        column.lacks_nvdisasm = simulator::sass::is_modelled(arch.number);
    }
    if (allows(EngineKind::ptx) && takes(EngineKind::ptx, obstacle_on_ptx(column.recipe))) {
        return column;
    }
    column.obstacle = "built, but " + join(obstacles, ", and ");
    return column;
}

std::size_t Plan::kernel_count() const {
    std::size_t count = 0;
    for (const BatchSelection& selection : batches) count += selection.cases.size();
    return count;
}

std::size_t Plan::cell_count() const {
    std::size_t count = programs.size();
    for (const BatchSelection& selection : batches) {
        count += selection.cases.size() * selection.columns.size();
    }
    return count;
}

bool Plan::tests_something() const {
    const auto has_engine = [](const Column& column) { return column.engine != EngineKind::none; };
    return (!batches.empty() && std::ranges::any_of(columns, has_engine)) ||
           std::ranges::any_of(programs, [&](const ProgramCell& cell) {
               return cell.runs ? has_engine(cell.column) : cell.column.recipe.unsupported.empty();
           });
}

std::string why_unsupported(const Column& column, const Batch& batch) {
    if (!column.recipe.unsupported.empty()) return column.recipe.unsupported;
    const int needed = batch.cases.front()->min_arch;
    return column.recipe.arch.number < needed ? fmt::format("the case needs sm_{}", needed) : "";
}

std::vector<Columns> front_sharers(const Columns& columns) {
    std::vector<Columns> groups;
    for (const Column* column : columns) {
        const auto group = std::ranges::find_if(groups, [&](const Columns& sharers) {
            return sharers.front()->recipe.front == column->recipe.front;
        });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(column);
    }
    return groups;
}

std::vector<Arch> home_archs(const gpu::Greeting& gpus) {
    std::vector<Arch> archs;
    for (const gpu::Device& device : gpus.devices) add_arch(archs, device.capability);
    if (archs.empty()) add_arch(archs, 90);
    return archs;
}

std::vector<Arch> default_archs(const gpu::Greeting& gpus) {
    std::vector<Arch> archs = home_archs(gpus);
    add_arch(archs, 75);
    add_arch(archs, 120);
    return archs;
}

Plan make_plan(const Manifest& manifest, const Cases& selected, std::vector<Recipe> recipes,
               const gpu::Greeting& gpus, std::optional<EngineKind> wanted) {
    std::map<std::size_t, Cases> by_batch;
    for (const Case* member : selected) by_batch[member->batch].push_back(member);
    std::vector<std::size_t> all_columns(recipes.size());
    std::iota(all_columns.begin(), all_columns.end(), 0);
    Plan plan;
    for (auto& [batch, cases] : by_batch) {
        plan.batches.push_back({&manifest.batches()[batch], std::move(cases), all_columns});
    }
    for (Recipe& recipe : recipes) {
        plan.columns.push_back(make_column(std::move(recipe), gpus, wanted));
    }
    return plan;
}

}  // namespace miscue
