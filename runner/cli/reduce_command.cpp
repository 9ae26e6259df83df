#include <cstdio>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/progress.hpp"
#include "runner/cli/cell_program.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/program_bench.hpp"
#include "runner/reduce/reduce.hpp"

namespace miscue {
namespace {

struct ReduceOptions {
    std::string output;
    std::string cell;
    std::string results;  ///< The run that has the cell; empty for the usual folder.
    Seconds time_limit{600};
};

void require_output(const fs::path& output) {
    if (output.empty()) throw UsageError("no output is named", "name one with `-o OUT.cu`");
    std::error_code ignored;
    if (output.extension() != ".cu" || fs::is_directory(output, ignored)) {
        throw UsageError(
            fmt::format("the output must be a `.cu` file, and `{}` is not", output.string()));
    }
    if (output.has_parent_path() && !fs::is_directory(output.parent_path(), ignored)) {
        throw UsageError(fmt::format("there is no folder `{}`", output.parent_path().string()));
    }
}

/// Size against time: a line for each result that is saved, and the current step on a terminal.
class ReduceDisplay {
public:
    void show(const ReduceProgress& now) {
        if (now.saved) {
            step_.reset();
            fmt::print(stderr, "{:6.1f} s {:6} lines {:8} bytes {:7} trials\n", now.gone.count(),
                       now.lines, now.bytes, now.trials);
            has_saved_ = true;
            return;
        }
        if (!step_) step_.emplace();
        step_->show(now.lines == 0 ? now.activity
                                   : fmt::format("{} lines, {} trials: {}", now.lines, now.trials,
                                                 now.activity));
    }

    void clear() { step_.reset(); }
    [[nodiscard]] bool has_saved() const { return has_saved_; }

private:
    std::optional<StepLine> step_;
    bool has_saved_ = false;
};

void print_reduced(const Reduced& reduced, const fs::path& output) {
    const ReduceStatistics& counts = reduced.statistics;
    std::string text = fmt::format("{}: {}, from {}, in {:.0f} s and {}\n", output.string(),
                                   count_of(counts.lines, "line"), counts.input_lines,
                                   counts.time.count(), count_of(counts.trials, "trial"));
    text +=
        fmt::format("  blame: {} ({})\n", name_of(reduced.answer.blame), reduced.answer.summary);
    Words command{"nvcc"};
    command.insert(command.end(), reduced.flags.begin(), reduced.flags.end());
    command.push_back(output);
    text += fmt::format("  build: {}\n", shell_command(command));
    if (!reduced.ptx.empty()) {
        text += fmt::format("  PTX: {}\n", fs::path(output).replace_extension(".ptx").string());
    }
    for (const std::string& note : reduced.notes) text += "  note: " + note + "\n";
    if (reduced.needs_arguments)
        text += "  note: it takes the same arguments and input as before\n";
    if (!counts.finished)
        text += "  note: the time limit ended the search; reduce this file to go on\n";
    fmt::print("{}", printable(text));
}

ExitCode reduce_on(const ProgramBench& bench, const Settings& settings,
                   const ReduceOptions& options) {
    ReduceDisplay display;
    ReduceRequest request{.program = bench.program,
                          .toolkit = bench.toolkit,
                          .controls = bench.controls,
                          .machine = bench.machine(),
                          .jobs = settings.run.jobs,
                          .time_limit = options.time_limit,
                          .build_time_limit = settings.run.build_time_limit,
                          .output = options.output,
                          .on_progress = [&](const ReduceProgress& now) { display.show(now); }};
    // The first arch that fails is reduced.
    for (std::size_t i = 0;; ++i) {
        request.arch = bench.archs[i];
        try {
            const Reduced reduced = reduce_program(request);
            display.clear();
            print_reduced(reduced, options.output);
            return ExitCode::nothing_wrong;
        } catch (const UsageError&) {
            if (i + 1 == bench.archs.size()) throw;
        } catch (const Interrupted&) {
            display.clear();
            if (display.has_saved()) {
                fmt::print(stderr, "the best result so far is in {}\n", printable(options.output));
            }
            throw;
        }
    }
}

ExitCode reduce_command(const Settings& settings, const ProgramRequest& request,
                        const ReduceOptions& options) {
    require_output(options.output);
    if (options.cell.empty()) return reduce_on(ProgramBench(settings, request), settings, options);
    if (!request.files.empty() || !request.nvcc_flags.empty()) {
        throw UsageError("a cell has its own files and flags", "give `--cell` or files, not both");
    }
    const TempFolder folder;
    const fs::path results = options.results.empty() ? settings.out : fs::path(options.results);
    return reduce_on(bench_for_cell(options.cell, settings, results, folder.path()), settings,
                     options);
}

}  // namespace

Subcommand reduce_subcommand() {
    const auto request = std::make_shared<ProgramRequest>();
    const auto options = std::make_shared<ReduceOptions>();
    return {
        .name = "reduce",
        .summary = "Shrink a program that nvcc crashes on, refuses or miscompiles to a few lines",
        .examples =
            "  miscue reduce app.cu -o small.cu -- -O3 -arch=sm_90\n"
            "  miscue reduce crashes.cu -o small.cu --toolkit 12.9 --toolkit 13.0 -- -std=c++20 "
            "-c\n"
            "  miscue reduce --cell growcut/original -o small.cu",
        .setting_keys = {"toolkits", "archs", "engine", "jobs", "build-timeout", "launch-timeout",
                         "cache-dir"},
        .options = request->options_with(
            {{"-o,--output", "OUT.cu", "Always holds the best result so far", &options->output},
             {"--time", "SECONDS", "The limit for the search; 600 by default",
              &options->time_limit},
             {"--cell", "CASE[:TOOLKIT[:PROFILE[:ARCH]]]",
              "A failing cell of a run, instead of files", &options->cell},
             {"--results", "DIR", "That run's folder; miscue-out by default", &options->results}}),
        .after_separator = &request->nvcc_flags,
        .run = [request, options](const Settings& settings) {
            return reduce_command(settings, *request, *options);
        }};
}

}  // namespace miscue
