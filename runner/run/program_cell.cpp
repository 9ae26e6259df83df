#include "runner/run/program_cell.hpp"

#include <fmt/core.h>

#include "base/results/caveat.hpp"
#include "base/support/files.hpp"
#include "runner/engine/sass_engine.hpp"
#include "runner/judge/exhibits.hpp"

namespace miscue {
namespace {

Result untested_cell(const ProgramCell& cell, Verdict verdict, std::string reason) {
    const Recipe& recipe = cell.column.recipe;
    return {.case_name = cell.source->name,
            .family = cell.source->family,
            .toolkit = recipe.toolkit->name,
            .profile = recipe.profile.name,
            .arch = recipe.arch.name(),
            .verdict = verdict,
            .reason = std::move(reason)};
}

Result verdict_of_cell(const ProgramCell& cell, const Plan& plan, const RunOptions& options,
                       gpu::GpuEngine& gpu, ProgramSupply& supply) {
    const Recipe& recipe = cell.column.recipe;
    const CaseHeader& header = cell.source->header;
    if (std::string gap = supply.why_unsupported(cell); !gap.empty()) {
        return untested_cell(cell, Verdict::unsupported, std::move(gap));
    }
    if (header.needs.gpu && cell.runs && cell.column.engine != EngineKind::gpu) {
        return untested_cell(cell, Verdict::not_run,
                             "the case needs a GPU that can run " + recipe.arch.name());
    }
    if (header.needs.machine_code && cell.runs && cell.column.engine < EngineKind::sass) {
        return untested_cell(cell, Verdict::not_run,
                             "the case needs a GPU or the `sass` engine for " + recipe.arch.name());
    }
    const ProgramAttempt attempt =
        supply.attempt(cell, check_options_for(cell, plan, options, &gpu));
    if (!attempt.observed) return untested_cell(cell, attempt.verdict, attempt.reason);

    const Result blank = untested_cell(cell, Verdict::not_run, "");
    const RecordedFailure* recorded =
        plan.expects_known_faults ? failure_on_record(header, recipe.toolkit->version, blank)
                                  : nullptr;
    Result result = judge_program(blank, header.expected, recorded, *attempt.observed);
    // With no engine it would read as something that the toolkit lacks.
    if (result.verdict == Verdict::unsupported) result.engine = cell.column.engine;
    if (is_unchecked_model(result.engine, recipe.arch) &&
        standing_of(result.verdict) != Standing::untested && !has_unchecked_caveat(result)) {
        add_unchecked_caveat(result);
    }
    return result;
}

}  // namespace

Words words_that_select(const ProgramCase& source) {
    if (source.origin.empty()) return {"--filter", source.name};
    const bool like_a_flag = source.origin.string().starts_with('-');
    Words words{like_a_flag ? "." / source.origin : source.origin};
    if (!source.variant.empty()) words.insert(words.end(), {"--filter", "*" + source.variant});
    return words;
}

void run_program_cell(const ProgramCell& cell, const Plan& plan, const RunOptions& options,
                      gpu::GpuEngine& gpu, ProgramSupply& supply, const Listener& listener) {
    throw_if_interrupted();
    const ProgramCase& source = *cell.source;
    Result result;
    try {
        result = verdict_of_cell(cell, plan, options, gpu, supply);
    } catch (const UsageError& error) {
        const fs::path file =
            source.origin.empty() ? source.folder / source.files[0] : source.origin;
        listener.bad_input(UsageError(error.what(), error.help(),
                                      error.location().empty() ? file.string() : error.location()));
        result =
            untested_cell(cell, Verdict::not_run, fmt::format("{}: {}", source.name, error.what()));
        result.setup_error = true;
    } catch (const SetupError& error) {
        result =
            untested_cell(cell, Verdict::not_run, fmt::format("set-up error: {}", error.what()));
        result.setup_error = true;
    }
    if (result.failure) {
        Failure failure = *result.failure;
        failure.command = listener.command(words_that_select(source), cell.column);
        failure.exhibit = exhibit_of_files(source.folder, source.files);
        result.failure = std::make_shared<const Failure>(std::move(failure));
    }
    listener.verdict(std::move(result));
}

double relative_cost(const ProgramCell& cell) {
    const CaseHeader& header = cell.source->header;
    const bool checks_all = !header.expected.blames.empty() || !header.failures.empty();
    return static_cast<double>(cell.source->files.size()) * (!cell.runs ? 1 : checks_all ? 8 : 2);
}

}  // namespace miscue
