#pragma once

#include <memory>
#include <vector>

#include "base/support/installation.hpp"
#include "runner/config/selected_cases.hpp"
#include "runner/config/settings.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "runner/plan/plan.hpp"

namespace miscue {

/// Those of `--arch`. Throws `UsageError` for one that neither miscue nor a toolkit knows.
std::vector<Arch> named_archs(const Settings& settings, const std::vector<Toolkit>& toolkits);

/// Throws `SetupError`, with the reasons, if none was found.
void require_toolkit(const FoundToolkits& found);

/// Adds the shipped cases of the full suite that match any of the globs. Throws as the selection
/// does.
void add_shipped_cases(SelectedCases& cases, const Words& globs, Settings settings);

/// What this machine has to build and run with.
struct Workspace {
    /// Throws `SetupError` if there is no toolkit, and `UsageError` for an unknown name, or if
    /// that many cases would make too many cells.
    explicit Workspace(const Settings& settings, std::size_t cases = 1);

    /// The cases must outlive the plan, and so must this.
    [[nodiscard]] Plan plan(const SelectedCases& cases, const Settings& settings) const;

    /// About toolkits and sources that were left out.
    [[nodiscard]] Words warnings(const SelectedCases& cases) const;

    FoundToolkits found;
    std::unique_ptr<gpu::GpuEngine> gpu;
    std::vector<Arch> archs;
    std::vector<Recipe> recipes;
};

}  // namespace miscue
