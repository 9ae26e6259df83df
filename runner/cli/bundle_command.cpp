#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/answer_text.hpp"
#include "reports/bundle_report.hpp"
#include "reports/progress.hpp"
#include "runner/bundle/bundle.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/program_bench.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

struct BundleOptions {
    std::string folder;
    Seconds time_limit{600};
    bool is_reduced = false;
};

/// Naming the toolkit that fails must not hide the installed one that has the fix.
std::vector<Toolkit> other_toolkits(const ProgramBench& bench, const Settings& settings) {
    std::vector<Toolkit> known = bench.controls;
    if (settings.toolkits.empty()) return known;
    known.push_back(bench.toolkit);
    for (Toolkit& toolkit : find_toolkits({}).toolkits) {
        if (std::ranges::count(known, toolkit.digest, &Toolkit::digest) > 0 ||
            std::ranges::count(known, toolkit.real_folder, &Toolkit::real_folder) > 0) {
            continue;
        }
        if (std::ranges::count(known, toolkit.name, &Toolkit::name) > 0) {
            toolkit.name += "+" + toolkit.digest.substr(0, 6);
        }
        known.push_back(std::move(toolkit));
    }
    std::erase_if(known,
                  [&](const Toolkit& other) { return other.digest == bench.toolkit.digest; });
    return known;
}

[[noreturn]] void refuse_to_bundle(const Answer& answer) {
    if (answer.blame == Blame::undecided) {
        throw SetupError("no bundle was written, since no fault of a compiler was shown",
                         "a report needs a verdict; the answer above says what is missing");
    }
    throw UsageError(fmt::format("no bundle was written, since {}",
                                 answer.blame == Blame::source ? "the fault is in the source"
                                 : answer.blame == Blame::none
                                     ? "no fault of a compiler was found"
                                     : "the results differ only as floats may"));
}

std::string from_working_folder(const fs::path& path) {
    const std::string near = path.lexically_proximate(fs::current_path());
    return printable(near.starts_with("..") ? path.string() : near);
}

Bundled bundle_with_progress(const Settings& settings, const ProgramRequest& request,
                             const BundleOptions& options) {
    const ProgramBench bench(settings, request);
    StepLine progress;
    return bundle_program({.program = bench.program,
                           .toolkit = bench.toolkit,
                           .others = other_toolkits(bench, settings),
                           .archs = bench.archs,
                           .machine = bench.machine(),
                           .jobs = settings.run.jobs,
                           .reduces = !options.is_reduced,
                           .reduce_time_limit = options.time_limit,
                           .build_time_limit = settings.run.build_time_limit,
                           .folder = options.folder,
                           .on_progress = [&](const std::string& step) { progress.show(step); }});
}

ExitCode bundle_command(const Settings& settings, const ProgramRequest& request,
                        const BundleOptions& options) {
    if (options.folder.empty()) throw UsageError("no folder is named", "name one with `--out DIR`");
    const Bundled made = bundle_with_progress(settings, request, options);
    if (!made.bundle) {
        fmt::print("{}", answer_text(made.answer));
        refuse_to_bundle(made.answer);
    }
    const std::string report = from_working_folder(made.folder / "report.md");
    fmt::print("{}", bundle_summary(*made.bundle));
    if (made.bundle->proof == Proof::failed) {
        throw SetupError("the bundle did not prove itself, so it has no archive",
                         fmt::format("what `repro.sh` printed is at the top of {}", report));
    }
    fmt::print("wrote {} and {}; nothing was uploaded\n", report,
               from_working_folder(made.archive));
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand bundle_subcommand() {
    const auto request = std::make_shared<ProgramRequest>();
    const auto options = std::make_shared<BundleOptions>();
    return {
        .name = "bundle",
        .summary =
            "Reduce a fault of nvcc, and write a report with all that NVIDIA needs to act on it",
        .examples =
            "  miscue bundle app.cu --out bug -- -O3 -arch=sm_90\n"
            "  miscue bundle small.cu --no-reduce --out bug --toolkit 12.9 -- -std=c++20 -c",
        .setting_keys = {"toolkits", "archs", "engine", "jobs", "build-timeout", "launch-timeout",
                         "cache-dir"},
        .options = request->options_with(
            {{"-o,--out", "DIR", "The bundle's folder; DIR.tar.gz goes beside it",
              &options->folder},
             {"--time", "SECONDS", "The limit for the reduction; 600 by default",
              &options->time_limit},
             {"--no-reduce", "", "Take the source as it is", &options->is_reduced}}),
        .after_separator = &request->nvcc_flags,
        .run = [request, options](const Settings& settings) {
            return bundle_command(settings, *request, *options);
        }};
}

}  // namespace miscue
