// Which cells a run has, and which engine gives each its verdict.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/results/verdict.hpp"
#include "runner/cases/manifest.hpp"
#include "runner/cases/program_case.hpp"
#include "runner/gpu/messages.hpp"
#include "runner/matrix/recipe.hpp"

namespace miscue {

/// The cells of one toolkit, profile and arch.
struct Column {
    Recipe recipe;
    EngineKind engine = EngineKind::none;
    std::string obstacle;            ///< Why no engine runs them, if none does.
    std::filesystem::path nvdisasm;  ///< Set if the engine is `sass`.
    bool falls_back_to_ptx = false;  ///< `ptx` runs the cells that `sass` cannot.
    bool lacks_nvdisasm = false;     ///< Nothing else keeps `sass` from running them.
};

/// The selected cases of one batch. The whole batch is built all the same.
struct BatchSelection {
    const Batch* batch = nullptr;
    Cases cases;
    std::vector<std::size_t> columns;  ///< Which of the plan's; a shard has only some.
};

/// One cell of a program or build case.
struct ProgramCell {
    const ProgramCase* source = nullptr;
    Column column;
    bool runs = true;  ///< False if only the build counts, which needs no engine.
};

struct Plan {
    std::vector<BatchSelection> batches;
    std::vector<Column> columns;
    std::vector<ProgramCell> programs;
    std::vector<KnownFault> known_faults;  ///< The failures of kernel cases to expect.
    bool expects_known_faults = true;

    [[nodiscard]] std::size_t kernel_count() const;
    [[nodiscard]] std::size_t cell_count() const;
    /// Whether any cell gets a verdict on its build or its run, if all goes well.
    [[nodiscard]] bool tests_something() const;
};

using Columns = std::vector<const Column*>;

/// Empty if the column's toolkit can build the batch for its profile and arch.
std::string why_unsupported(const Column& column, const Batch& batch);

/// The columns in groups that have one front step.
std::vector<Columns> front_sharers(const Columns& columns);

/// The GPUs' archs, or sm_90 without one.
std::vector<Arch> home_archs(const gpu::Greeting& gpus);

/// Those, then sm_75, and sm_120 with its other cicc.
std::vector<Arch> default_archs(const gpu::Greeting& gpus);

/// Without a `wanted` engine, the column gets the deepest that can run it.
Column make_column(Recipe recipe, const gpu::Greeting& gpus, std::optional<EngineKind> wanted);

/// The cells of the kernel cases.
Plan make_plan(const Manifest& manifest, const Cases& selected, std::vector<Recipe> recipes,
               const gpu::Greeting& gpus, std::optional<EngineKind> wanted);

}  // namespace miscue
