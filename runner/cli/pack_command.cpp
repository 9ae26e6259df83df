#include <cstdio>
#include <memory>
#include <mutex>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "reports/status_line.hpp"
#include "runner/build/control.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/run_session.hpp"
#include "runner/cli/run_text.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/pack/packer.hpp"

namespace miscue {
namespace {

struct PackRequest {
    std::string file;
    Words also;
    bool confirms = false;
};

PackSummary pack_showing_progress(const std::string& file, PackOrder order) {
    std::mutex mutex;
    std::string step;
    order.on_progress = [&](const std::string& text) {
        const std::lock_guard lock(mutex);
        step = text;
    };
    const StatusLine status([&] {
        const std::lock_guard lock(mutex);
        return step;
    });
    return write_pack(file, order);
}

ExitCode pack_command(const Settings& settings, const PackRequest& request) {
    if (request.file.empty()) throw UsageError("the pack needs a file", "name it with `-o FILE`");
    SelectedCases cases(settings);
    add_shipped_cases(cases, request.also, settings);
    const Workspace workspace(settings, cases.kernels.size() + cases.programs.size());
    Compiler compiler(settings.run.cache_folder, settings.run.build_time_limit);
    refuse_unusable_profiles(compiler, workspace.recipes);
    const Plan plan = workspace.plan(cases, settings);
    fmt::print("{}", plan_text(plan));
    std::fflush(stdout);

    const PackSummary made =
        pack_showing_progress(request.file, {.plan = plan,
                                             .toolkits = workspace.found.toolkits,
                                             .manifest_folder = cases_folder(),
                                             .suite = settings.suite,
                                             .options = settings.run,
                                             .builds_alone = request.confirms,
                                             .warnings = workspace.warnings(cases)});
    constexpr double mebibyte = 1 << 20;
    fmt::print("packed {} into {} ({:.1f} MiB)\n", count_of(plan.cell_count(), "cell"),
               printable(request.file),
               static_cast<double>(std::filesystem::file_size(request.file)) / mebibyte);
    if (made.failed_builds > 0) {
        fmt::print("{} did not build; the run says whether that is expected\n",
                   count_of(made.failed_builds, "cell"));
    }
    fmt::print("run it with: {}\n",
               printable(shell_command({"miscue", "run", "--pack", request.file})));
    for (const std::string& warning : made.warnings) print_warning(warning);
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand pack_subcommand() {
    const auto request = std::make_shared<PackRequest>();
    return {
        .name = "pack",
        .summary = "Build the cases into one file, to run on a machine that has only a driver",
        .examples =
            "  miscue pack --also known --arch sm_90 -o quick.pack\n"
            "  miscue pack tests/ --toolkit 12.9 --toolkit 13.0 -o ours.pack\n"
            "  miscue run --pack quick.pack",
        .setting_keys = {"suite", "filters", "only", "profiles", "toolkits", "archs", "jobs",
                         "build-timeout", "launch-timeout", "cache-dir", "cache-size"},
        .options = {{"-o,--out", "FILE", "The pack to write", &request->file},
                    also_option(request->also),
                    {"--confirm", "", "Also build each kernel case alone, to confirm failures",
                     &request->confirms}},
        .takes_cases = true,
        .run = [request](const Settings& settings) { return pack_command(settings, *request); }};
}

}  // namespace miscue
