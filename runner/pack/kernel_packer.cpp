#include <algorithm>
#include <atomic>
#include <deque>

#include <fmt/core.h>

#include "base/support/task_pool.hpp"
#include "runner/build/control.hpp"
#include "runner/build/isolate.hpp"
#include "runner/pack/packer_parts.hpp"

namespace miscue {
namespace {

void refuse_trouble(const std::optional<BuildFailure>& failure) {
    if (!failure || failure->kind != BuildFailure::Kind::machine) return;
    throw SetupError("no pack was made: " + failure->reason(), "`miscue doctor` may tell more");
}

/// Puts the result of every step into the pack.
class RecordingCompiler : public Compiler {
public:
    explicit RecordingCompiler(OpenPack& pack)
        : Compiler(pack.order.options.cache_folder, pack.order.options.build_time_limit),
          pack_(pack) {}

    StepResult run(const Step& step, const std::string& input) override {
        StepResult result = Compiler::run(step, input);
        refuse_trouble(result.failure);
        PackedStep packed{result.output ? pack_.archive.add(*result.output) : "", result.failure,
                          result.passing_crash};
        std::string key = packed_step_key(step, input);
        const std::lock_guard lock(mutex_);
        pack_.contents.steps.emplace(std::move(key), std::move(packed));
        return result;
    }

private:
    OpenPack& pack_;
    std::mutex mutex_;
};

/// Takes the steps that a run takes, in which only what is selected is looked into.
class KernelPacker {
public:
    explicit KernelPacker(OpenPack& pack) : pack_(pack), compiler_(pack) {}

    void run() {
        for (const Column& column : plan_.columns) {
            pack_.contents.recipes.push_back({column.recipe.toolkit->name, column.recipe});
            if (!plan_.batches.empty()) add_blame_recipe(column.recipe);
        }
        // Batch by batch, so that builds which are alike lie near each other.
        std::vector<std::pair<const BatchSelection*, Columns>> tasks;
        for (const BatchSelection& selection : plan_.batches) {
            for (Columns& sharers : front_sharers(columns_for(*selection.batch))) {
                tasks.emplace_back(&selection, std::move(sharers));
            }
        }
        for_each_index(tasks.size(), pack_.order.options.jobs, [&](std::size_t i) {
            throw_if_interrupted();
            pack_.order.on_progress(fmt::format("kernel builds: {} of {}", i + 1, tasks.size()));
            build(*tasks[i].first, tasks[i].second);
        });
        pack_.summary.failed_builds += failed_cells_;
        compiler_.add_costs(pack_.summary.costs);
        if (const std::string problem = compiler_.cache_problem(); !problem.empty()) {
            pack_.summary.warnings.push_back("builds were not cached: " + problem);
        }
    }

private:
    /// The unoptimised build that tells a fault of the source from one of a compiler.
    void add_blame_recipe(const Recipe& of) {
        Words flags = source_flags_among(of.profile.flags);
        flags.emplace_back("-G");
        const auto fits = [&](const Recipe& recipe) {
            return recipe.toolkit == of.toolkit && recipe.arch == of.arch &&
                   recipe.profile.flags == flags;
        };
        std::vector<PackedRecipe>& known = pack_.contents.blame_recipes;
        if (!of.unsupported.empty() || std::ranges::any_of(known, fits, &PackedRecipe::recipe)) {
            return;
        }
        const auto planned = std::ranges::find_if(plan_.columns, fits, &Column::recipe);
        if (planned == plan_.columns.end()) {
            blame_columns_.push_back(
                {make_recipe(*of.toolkit, {.name = "debug", .flags = flags}, of.arch)});
        }
        const Column& column = planned == plan_.columns.end() ? blame_columns_.back() : *planned;
        known.push_back({of.toolkit->name, column.recipe});
    }

    [[nodiscard]] Columns columns_for(const Batch& batch) const {
        Columns columns;
        for (const Column& column : plan_.columns) columns.push_back(&column);
        for (const Column& column : blame_columns_) columns.push_back(&column);
        std::erase_if(columns, [&](const Column* column) {
            return !why_unsupported(*column, batch).empty();
        });
        return columns;
    }

    void build(const BatchSelection& selection, const Columns& sharers) {
        const Cases& cases = selection.batch->cases;
        const StepResult front = compiler_.run(sharers.front()->recipe.front, joined_source(cases));
        for (const Column* column : sharers) {
            const UnitBuild built = finish_unit(compiler_, column->recipe, cases, front);
            const auto is_this = [&](const Column& other) { return &other == column; };
            if (std::ranges::any_of(blame_columns_, is_this)) continue;
            if (built.failure) take_apart(selection, column->recipe, *built.failure);
            if (!pack_.order.builds_alone) continue;
            for (const Case* source : selection.cases) {
                build_plainly(compiler_, column->recipe, *source);
                if (column->recipe.leaves_ptx()) build_unit(compiler_, column->recipe, {source});
            }
        }
    }

    void take_apart(const BatchSelection& selection, const Recipe& recipe,
                    const BuildFailure& failure) {
        if (const auto common = failure_of_control(compiler_, recipe)) {
            refuse_trouble(common);
            if (common->kind != BuildFailure::Kind::unsupported) {
                failed_cells_ += selection.cases.size();
            }
            return;
        }
        const Isolation isolation{
            .build = [&](const Cases& part) { return build_unit(compiler_, recipe, part); },
            .built = [](const Cases&, const UnitBuild&) {},
            .failed =
                [&](const Case& source, const BuildFailure&, bool alone) {
                    if (std::ranges::count(selection.cases, &source) == 0) return;
                    ++failed_cells_;
                    if (alone) build_plainly(compiler_, recipe, source);
                }};
        isolation.split(selection.batch->cases, failure);
    }

    OpenPack& pack_;
    const Plan& plan_ = pack_.order.plan;
    RecordingCompiler compiler_;
    std::deque<Column> blame_columns_;  ///< Those that the plan does not have anyway.
    std::atomic<std::size_t> failed_cells_ = 0;
};

}  // namespace

void pack_kernels(OpenPack& pack) {
    KernelPacker(pack).run();
}

}  // namespace miscue
