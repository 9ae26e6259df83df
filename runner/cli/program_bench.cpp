#include "runner/cli/program_bench.hpp"

#include <algorithm>
#include <future>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/matrix/nvdisasm.hpp"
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
    : program(program_of_request(request)),
      may_use_sass(settings.engine.value_or(EngineKind::sass) == EngineKind::sass) {
    const ProgramFlags flags = sort_flags(program.flags, program.folder);
    auto starting_gpu = std::async(std::launch::async, [&]() -> std::unique_ptr<gpu::GpuEngine> {
        if (settings.engine && settings.engine != EngineKind::gpu) return nullptr;
        return std::make_unique<gpu::GpuEngine>(running_program, settings.run.launch_time_limit);
    });
    FoundToolkits found = find_toolkits(settings.toolkits);
    require_toolkit(found);
    toolkit = found.toolkits.front();
    controls.assign(found.toolkits.begin() + 1, found.toolkits.end());
    gpu = starting_gpu.get();

    const gpu::Greeting gpus =
        gpu ? gpu->found() : gpu::Greeting{.problem = "`--engine` rules it out"};
    std::vector<GivenValue> names = settings.archs;
    for (const std::string& name : flags.archs) names.push_back({name});
    for (const GivenValue& name : names) {
        const Arch arch = parse_arch(name.text, toolkit.archs, name.location);
        if (std::ranges::count(archs, arch) == 0) archs.push_back(arch);
    }
    if (archs.empty()) archs = {home_archs(gpus).front()};
    const auto deepest = std::ranges::max_element(
        archs, {}, [&](Arch arch) { return Machine(machine(), toolkit, arch).kind(); });
    std::rotate(archs.begin(), deepest, deepest + 1);

    const EngineKind needed =
        std::max(settings.engine.value_or(EngineKind::none), settings.required_engine);
    const Arch arch = archs.front();
    if (needed < EngineKind::sass || !flags.last_phase.empty()) return;
    if (Machine(machine(), toolkit, arch).kind() >= needed) return;
    if (needed == EngineKind::gpu) {
        throw SetupError("the `gpu` engine cannot run: " +
                             gpu::obstacle_on_gpu(gpus, arch, toolkit.major_version()),
                         "leave the engine to `auto`, which simulates");
    }
    const std::string obstacle = obstacle_on_sass(find_nvdisasm(toolkit, arch.number), arch);
    throw SetupError("the `sass` engine cannot run: " +
                         (obstacle.empty() ? "`--engine` rules it out" : obstacle),
                     simulator::sass::is_modelled(arch.number) && !obstacle.empty()
                         ? how_to_get_nvdisasm
                         : "leave the engine to `auto`, which takes the deepest that can run");
}

}  // namespace miscue
