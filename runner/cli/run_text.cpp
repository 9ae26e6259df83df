#include "runner/cli/run_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "runner/matrix/nvdisasm.hpp"

namespace miscue {
namespace {

void add_to_matrix(RunRecord& run, const Recipe& recipe, bool has_cells) {
    const Toolkit& toolkit = *recipe.toolkit;
    if (std::ranges::count(run.toolkits, toolkit.name, &ToolkitRecord::name) == 0) {
        run.toolkits.push_back({toolkit.name, toolkit.nvcc, toolkit.digest});
    }
    if (!has_cells) return;
    add_once(run.profiles, recipe.profile.name);
    add_once(run.archs, recipe.arch.name());
}

/// `miscue` if that would start this very program, else its path.
std::string name_to_rerun_by() {
    const auto on_path = find_program("miscue", environment_value("PATH"));
    std::error_code ignored;
    return on_path && fs::equivalent(*on_path, running_program, ignored)
               ? "miscue"
               : fs::read_symlink(running_program).string();
}

}  // namespace

RunRecord matrix_of(const Plan& plan) {
    RunRecord run;
    for (const Column& column : plan.columns) {
        add_to_matrix(run, column.recipe, !plan.batches.empty());
    }
    for (const ProgramCell& cell : plan.programs) add_to_matrix(run, cell.column.recipe, true);
    return run;
}

std::string plan_text(const Plan& plan) {
    Words toolkits;
    for (const ToolkitRecord& toolkit : matrix_of(plan).toolkits) toolkits.push_back(toolkit.name);
    std::string text;
    if (!plan.batches.empty()) {
        RunRecord kernels;
        for (const Column& column : plan.columns) add_to_matrix(kernels, column.recipe, true);
        text += fmt::format("{} x {} x {} x nvcc {}\n", count_of(plan.kernel_count(), "case"),
                            count_of(kernels.profiles.size(), "profile"), join(kernels.archs, " "),
                            join(toolkits, " "));
    }
    std::set<const ProgramCase*> programs;
    for (const ProgramCell& cell : plan.programs) programs.insert(cell.source);
    if (!programs.empty()) {
        text += fmt::format("{} in {} with nvcc {}\n", count_of(programs.size(), "program case"),
                            count_of(plan.programs.size(), "cell"), join(toolkits, " "));
    }
    return printable(text);
}

std::string nvdisasm_note(const Plan& plan) {
    const auto lacks = [](const Column& column) { return column.lacks_nvdisasm; };
    if ((plan.batches.empty() || std::ranges::none_of(plan.columns, lacks)) &&
        std::ranges::none_of(plan.programs, lacks, &ProgramCell::column)) {
        return {};
    }
    return fmt::format("no nvdisasm, so machine code is not simulated: {}\n", how_to_get_nvdisasm);
}

std::string rerun_command(const Settings& settings, const std::string& pack, const Words& selector,
                          const Column& column) {
    const Recipe& recipe = column.recipe;
    Words words{name_to_rerun_by(), "run"};
    if (!pack.empty()) words.insert(words.end(), {"--pack", fs::absolute(pack)});
    words.insert(words.end(), selector.begin(), selector.end());
    // A pack may have profiles that were defined only where it was made.
    if (std::ranges::count(settings.known_profiles, recipe.profile.name, &Profile::name) > 0) {
        words.insert(words.end(), {"--profile", recipe.profile.name});
    }
    words.insert(words.end(),
                 {"--arch", recipe.arch.name(), "--toolkit",
                  pack.empty() ? recipe.toolkit->nvcc.string() : recipe.toolkit->name});
    if (column.engine != EngineKind::none) {
        words.insert(words.end(), {"--engine", std::string(name_of(column.engine))});
    }
    words.insert(words.end(), settings.repeated_flags.begin(), settings.repeated_flags.end());
    // Its own folder, so that it does not replace the results that it came from.
    const fs::path out = settings.out.filename() == "rerun" ? settings.out : settings.out / "rerun";
    words.insert(words.end(), {"--out", out});
    return shell_command(words);
}

}  // namespace miscue
