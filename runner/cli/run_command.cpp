#include <memory>

#include "runner/cli/commands.hpp"
#include "runner/cli/run_session.hpp"

namespace miscue {

Subcommand run_subcommand() {
    const auto request = std::make_shared<RunRequest>();
    return {
        .name = "run",
        .summary = "Build the cases across the matrix, run them, and compare with CPU references",
        .examples =
            "  miscue run\n"
            "  miscue run my_test.cu more_tests/ --profile default\n"
            "  miscue run --suite full --arch sm_90 --require-engine gpu\n"
            "  miscue run --filter 'reinterpret/*' --profile default --toolkit 13.0\n"
            "  miscue run --pack quick.pack --shard 1/4",
        .setting_keys = {"suite", "filters", "only", "profiles", "toolkits", "archs", "engine",
                         "require-engine", "checkers", "known-faults", "jobs", "build-timeout",
                         "launch-timeout", "cache-dir", "cache-size", "out", "shard", "history"},
        .options = {{"--pack", "FILE", "Run what `miscue pack` built; no toolkit is needed",
                     &request->pack},
                    also_option(request->also)},
        .takes_cases = true,
        .run = [request](const Settings& settings) {
            return perform_run(settings, *request).conclude();
        }};
}

}  // namespace miscue
