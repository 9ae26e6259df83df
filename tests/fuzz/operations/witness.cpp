#include "tests/fuzz/operations/witness.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "base/support/process.hpp"
#include "runner/engine/ptx_engine.hpp"
#include "runner/gpu/worker_main.hpp"
#include "runner/source/source_engine.hpp"

namespace miscue::fuzz {
namespace {

constexpr Seconds build_time_limit(1200);
constexpr Seconds launch_time_limit(120);

struct MissingTool : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string environment_or(const char* name, const char* otherwise) {
    const std::string value = environment_value(name);
    return value.empty() ? otherwise : value;
}

/// As opposed to refusing the source, or being killed for want of memory or time.
bool is_crash(const std::string& output) {
    return std::ranges::any_of(
        std::array{"Segmentation fault", "signal 11", "Broken function", "Internal Compiler Error"},
        [&](const char* sign) { return contains(output, sign); });
}

}  // namespace

Witnesses::Witnesses() {
    const std::string list = environment_or("WITNESSES", "source,debug-ptx");
    for (const std::string_view name : split(list, ',')) {
        if (name == "source") {
            if (!source_engine_obstacle().empty()) throw MissingTool(source_engine_obstacle());
        } else if (name == "gpu" || name == "debug-gpu") {
            if (!gpu_) gpu_ = std::make_unique<gpu::GpuEngine>(running_program, launch_time_limit);
            if (gpu_->found().devices.empty()) throw SetupError(gpu_->found().problem);
        } else if (name != "ptx" && name != "debug-ptx") {
            throw UsageError(fmt::format("unknown witness `{}`", name));
        }
        names_.emplace_back(name);
    }
    if (names_.empty()) throw UsageError("`WITNESSES` names no witness");
    const auto nvcc = find_program(environment_or("NVCC", "nvcc"), environment_value("PATH"));
    if (!nvcc) throw MissingTool("there is no nvcc");
    toolkit_ = inspect_toolkit(fs::canonical(*nvcc));
    arch_ = parse_arch(fmt::format("sm_{}", environment_or("ARCH", "90")), toolkit_.archs);
    const std::string other = environment_value("OTHER_NVCC");
    if (!other.empty()) other_toolkit_ = inspect_toolkit(fs::canonical(other));
}

Build Witnesses::build(const std::string& name, const std::string& source) {
    return build_with(toolkit_, name, source);
}

std::optional<Build> Witnesses::build_with_other_nvcc(const std::string& source) {
    if (!other_toolkit_) return {};
    return build_with(*other_toolkit_, "debug-ptx", source);
}

Build Witnesses::build_with(const Toolkit& toolkit, const std::string& name,
                            const std::string& source) {
    const auto folder = std::make_shared<TempFolder>();
    const fs::path file = folder->path() / "batch.cu";
    write_file(file, source);
    if (name == "source") {
        const auto engine =
            std::make_shared<SourceEngine>(std::vector{file}, ProgramFlags{}, toolkit, arch_);
        if (!engine->obstacle().empty()) return {.failure = engine->obstacle()};
        return {[engine, folder](const Launch& launch) {
            return engine->run(launch, {.time_limit = launch_time_limit}).outcome;
        }};
    }

    const bool on_gpu = name.ends_with("gpu");
    Words words{toolkit.nvcc.string(),      "-w", "-arch",  arch_.name(),
                on_gpu ? "-cubin" : "-ptx", "-o", "output", "batch.cu"};
    if (name.starts_with("debug")) words.emplace_back("-G");
    const ProcessResult result = run_process({words, folder->path()}, build_time_limit);
    if (!result.succeeded()) {
        return {.failure = fmt::format("nvcc failed: {}", result.output.substr(0, 1000)),
                .nvcc_crashed = is_crash(result.output)};
    }
    const auto code = std::make_shared<const std::string>(read_file(folder->path() / "output"));
    const auto image = std::make_shared<Image>(on_gpu ? code : nullptr, on_gpu ? nullptr : code);
    return {[this, image, on_gpu](const Launch& launch) {
        if (on_gpu) return gpu_->run(*image, arch_, launch);
        return PtxEngine(Checkers::unoptimised, launch_time_limit).run(*image, arch_, launch);
    }};
}

int witness_main(int argc, char** argv, bool (*body)(Witnesses&, const Words&)) noexcept try {
    const Words arguments(argv + 1, argv + argc);
    if (arguments == Words{gpu::worker_argument}) return gpu::worker_main();
    catch_interrupts();
    Witnesses witnesses;
    return body(witnesses, arguments) ? 0 : 1;
} catch (const MissingTool& missing) {
    std::printf("skipped: %s\n", missing.what());
    return 77;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
}

}  // namespace miscue::fuzz
