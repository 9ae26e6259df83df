#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/build/control.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/install/driver_fit.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/source/clang.hpp"

namespace miscue {
namespace {

void say(std::string_view topic, const std::string& finding, const std::string& help = {}) {
    fmt::print("{:15}{}\n", topic, printable(finding));
    if (!help.empty()) fmt::print("{:15}help: {}\n", "", printable(help));
}

bool check_cases() try {
    const Manifest manifest(cases_folder());
    say("cases", fmt::format("{} in the quick suite, {} in the full one",
                             manifest.select(true, {}).size(), manifest.cases().size()));
    return true;
} catch (const Error& error) {
    say("cases", error.what(), "build or install miscue again");
    return false;
}

void check_host_compiler() try {
    const HostCompiler compiler = inspect_host_compiler("gcc");
    say("host compiler", fmt::format("{} at {}", compiler.version, compiler.program.string()));
} catch (const Error& error) {
    say("host compiler", error.what(), error.help());
}

void check_clang() {
    const source::Clang& clang = source::find_clang();
    if (clang.obstacle.empty()) {
        say("clang", fmt::format("{} at {}", clang.version, clang.compiler.string()));
    } else {
        say("clang", "none, so `check` takes unoptimised PTX for the source's meaning",
            clang.obstacle);
    }
}

/// Builds an empty kernel, since only that shows whether the toolkit and host compiler agree.
bool check_toolkit(const Toolkit& toolkit, const gpu::Greeting& gpus, Compiler& compiler) {
    say("toolkit", fmt::format("{} at {}", toolkit.name, toolkit.nvcc.string()));
    say("", "archs: " + join(toolkit.archs, " "));
    const HostChoice host = choose_host_compiler(toolkit.nvcc);
    if (!host.other.empty()) {
        say("", fmt::format("uses {}, since it needs gcc {} or older", host.other.string(),
                            host.newest_accepted));
    }
    const Recipe recipe = make_recipe(toolkit, shipped_profiles().front(), Arch{75});
    if (const auto failure = failure_of_control(compiler, recipe)) {
        say("", "cannot build an empty kernel: " + failure->reason(),
            host.is_lacking()
                ? fmt::format("put g++-{} on PATH, or get it with `miscue toolkits install {}`",
                              host.newest_accepted, toolkit.version)
                : "install the toolkit and g++ again");
        return false;
    }
    if (!toolkit.has_libnvvm) {
        say("", "lacks nvvm/lib64/libnvvm.so, so the `dlto` profile is unsupported",
            "install the toolkit's libnvvm package; conda-forge's cuda-nvcc-impl has it");
    }
    if (const std::string warning = driver_warning(toolkit.version, gpus.driver_version);
        !warning.empty()) {
        say("", warning, "update the driver, or use an older toolkit");
    }
    return true;
}

bool check_toolkits(const FoundToolkits& found, const Settings& settings,
                    const gpu::Greeting& gpus) {
    Compiler compiler(settings.run.cache_folder, settings.run.build_time_limit);
    bool any_works = false;
    for (const Toolkit& toolkit : found.toolkits)
        any_works |= check_toolkit(toolkit, gpus, compiler);
    for (const std::string& problem : found.problems) say("toolkit", problem);
    if (found.toolkits.empty()) say("toolkit", "none that works", how_to_get_nvcc);

    const std::string problem = compiler.cache_problem();
    say("cache", problem.empty() ? settings.run.cache_folder.string() : problem,
        problem.empty() ? "" : "name a folder that you can write to with `--cache-dir`");
    return any_works;
}

void describe_gpus(const gpu::Greeting& gpus) {
    if (gpus.driver_version > 0) {
        say("driver", fmt::format("for CUDA up to {}.{}", gpus.driver_version / 1000,
                                  gpus.driver_version % 1000 / 10));
    }
    for (const gpu::Device& device : gpus.devices) {
        say("GPU", fmt::format("{} ({})", device.name, Arch{device.capability}.name()));
    }
    if (!gpus.problem.empty()) {
        say("GPU", gpus.problem,
            "the `gpu` engine takes an NVIDIA GPU and its driver: 525 or newer for nvcc 12, 580 "
            "for "
            "13");
    }
}

/// Whether every toolkit has one. A pack needs no toolkit, so with none any will do.
bool check_nvdisasm(std::vector<Toolkit> toolkits) {
    if (toolkits.empty()) toolkits.push_back({.version = "12.0"});
    Words said;
    Words lacking;
    for (const Toolkit& toolkit : toolkits) {
        if (const auto found = find_nvdisasm(toolkit)) {
            add_once(said, fmt::format("{} at {}", nvdisasm_version(*found), found->string()));
        } else {
            lacking.push_back(toolkit.name);
        }
    }
    for (const std::string& line : said) say("nvdisasm", line);
    if (lacking.empty()) return true;
    say("nvdisasm", said.empty() ? "none" : "none for nvcc " + join(lacking, ", "),
        fmt::format("the `sass` engine needs it: {}", how_to_get_nvdisasm));
    return false;
}

ExitCode doctor_command(const Settings& settings) {
    const gpu::GpuEngine engine(running_program, settings.run.launch_time_limit);
    const bool has_cases = check_cases();
    check_host_compiler();
    check_clang();
    const FoundToolkits found = find_toolkits(settings.toolkits);
    const bool has_toolkit = check_toolkits(found, settings, engine.found());
    const bool has_sass = check_nvdisasm(found.toolkits);
    describe_gpus(engine.found());
    const bool has_gpu = !engine.found().devices.empty();
    say("engines", fmt::format("{}{}ptx", has_gpu ? "gpu, " : "", has_sass ? "sass, " : ""));
    const EngineKind deepest = has_gpu    ? EngineKind::gpu
                               : has_sass ? EngineKind::sass
                                          : EngineKind::ptx;
    const bool lacks_engine = deepest < settings.required_engine;
    return has_cases && has_toolkit && !lacks_engine ? ExitCode::nothing_wrong
                                                     : ExitCode::could_not_run;
}

}  // namespace

Subcommand doctor_subcommand() {
    return {.name = "doctor",
            .summary =
                "Say which toolkits, host compiler, driver and GPUs are here, and what is missing",
            .examples =
                "  miscue doctor\n"
                "  miscue doctor --require-engine gpu",
            .setting_keys = {"toolkits", "require-engine", "cache-dir"},
            .run = doctor_command};
}

}  // namespace miscue
