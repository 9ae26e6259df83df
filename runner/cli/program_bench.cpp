#include "runner/cli/program_bench.hpp"

#include <algorithm>
#include <future>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "runner/plan/plan.hpp"
#include "runner/program/flags.hpp"

namespace miscue {
namespace {

void require_file(const fs::path& file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (fs::is_directory(status)) {
        throw UsageError(fmt::format("`{}` is a folder", file.string()), "name the files in it");
    }
    if (!fs::exists(status)) {
        throw UsageError(fmt::format("cannot read `{}`: {}", file.string(), error.message()));
    }
}

Program program_of_request(const ProgramRequest& request) {
    if (request.files.empty())
        throw UsageError("no file is named",
                         "name the program's source files, and put nvcc's flags after `--`");
    std::ranges::for_each(request.files, require_file);
    if (!request.input.empty()) require_file(request.input);
    return {fs::current_path(),
            {request.files.begin(), request.files.end()},
            request.nvcc_flags,
            request.arguments,
            request.input};
}

}  // namespace

std::vector<Option> ProgramRequest::options_with(const std::vector<Option>& others) {
    std::vector<Option> options{
        {"files", "FILE...", "The program's files; nvcc's flags follow `--`", &files},
        {"--arg", "WORD", "An argument for the program; repeatable", &arguments},
        {"--stdin", "FILE", "The program's standard input", &input}};
    options.insert(options.end(), others.begin(), others.end());
    return options;
}

ProgramBench::ProgramBench(const Settings& settings, const ProgramRequest& request)
    : program(program_of_request(request)) {
    const ProgramFlags flags = sort_flags(program.flags, program.folder);
    auto starting_gpu = std::async(std::launch::async, [&]() -> std::unique_ptr<gpu::GpuEngine> {
        if (settings.engine == EngineKind::ptx) return nullptr;
        return std::make_unique<gpu::GpuEngine>(running_program, settings.run.launch_time_limit);
    });
    FoundToolkits found = find_toolkits(settings.toolkits);
    require_toolkit(found);
    toolkit = found.toolkits.front();
    controls.assign(found.toolkits.begin() + 1, found.toolkits.end());
    gpu = starting_gpu.get();

    const gpu::Greeting gpus =
        gpu ? gpu->found() : gpu::Greeting{.problem = "`--engine ptx` rules it out"};
    std::vector<GivenValue> names = settings.archs;
    for (const std::string& name : flags.archs) names.push_back({name});
    for (const GivenValue& name : names) {
        const Arch arch = parse_arch(name.text, toolkit.archs, name.location);
        if (std::ranges::count(archs, arch) == 0) archs.push_back(arch);
    }
    if (archs.empty()) archs = {home_archs(gpus).front()};
    const auto obstacle = [&](Arch arch) {
        return gpu::obstacle_on_gpu(gpus, arch, toolkit.major_version());
    };
    const auto runnable =
        std::ranges::find_if(archs, [&](Arch arch) { return obstacle(arch).empty(); });
    if (runnable != archs.end()) std::rotate(archs.begin(), runnable, runnable + 1);

    const bool needs_gpu =
        settings.engine == EngineKind::gpu || settings.required_engine == EngineKind::gpu;
    if (needs_gpu && flags.last_phase.empty() && !obstacle(archs.front()).empty()) {
        throw SetupError("the `gpu` engine cannot run: " + obstacle(archs.front()),
                         "leave the engine to `auto`, which simulates");
    }
}

}  // namespace miscue
