#include "tests/conformance/recorder.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "base/support/task_pool.hpp"
#include "runner/gpu/driver.hpp"

namespace miscue::conformance {
namespace {

constexpr std::size_t probes_in_module = 48;
constexpr Seconds tool_limit{120};

/// One kernel of one cubin. The file `jobs` lists them, a line each.
struct Job {
    std::string probe;
    std::string level;
    std::string cubin;
    std::string kernel;
};

std::vector<Job> read_jobs(const fs::path& folder) {
    const std::string text = read_file(folder / "jobs");
    std::vector<Job> jobs;
    for (const std::string_view line : split(text, '\n')) {
        const auto views = split(line, '\t');
        const Words fields(views.begin(), views.end());
        jobs.push_back({fields.at(0), fields.at(1), fields.at(2), fields.at(3)});
    }
    return jobs;
}

fs::path results_file(const fs::path& folder, std::size_t job) {
    return folder / fmt::format("{}.results", job);
}

class Assembler {
public:
    Assembler(fs::path ptxas, std::string arch, fs::path folder)
        : ptxas_(std::move(ptxas)), arch_(std::move(arch)), folder_(std::move(folder)) {}

    /// Halves a module that ptxas refuses, until the probes to blame stand alone.
    void assemble(std::span<const Probe* const> probes, std::string_view level) {
        const std::string stem = folder_ / std::to_string(modules_++);
        write_file(stem + ".ptx", module_text(probes, arch_, Machine::gpu));
        const ProcessResult ptxas = run_process(
            {{ptxas_, "-arch", arch_, std::string{level}, stem + ".ptx", "-o", stem + ".cubin"}},
            tool_limit);
        if (!ptxas.succeeded() && probes.size() > 1) {
            assemble(probes.first(probes.size() / 2), level);
            assemble(probes.subspan(probes.size() / 2), level);
            return;
        }
        const std::scoped_lock lock(mutex_);
        if (!ptxas.succeeded()) {
            fmt::print(stderr, "ptxas {} refuses `{}`: {}\n", level, probes[0]->name,
                       trim(ptxas.output));
            ++refused_;
            return;
        }
        for (std::size_t index = 0; index < probes.size(); ++index) {
            jobs_ += fmt::format("{}\t{}\t{}.cubin\t{}\n", probes[index]->name, level, stem,
                                 kernel_name(index));
        }
    }

    [[nodiscard]] const std::string& jobs() const { return jobs_; }
    [[nodiscard]] std::size_t refused() const { return refused_; }

private:
    fs::path ptxas_;
    std::string arch_;
    fs::path folder_;
    std::atomic<int> modules_ = 0;
    std::mutex mutex_;
    std::string jobs_;
    std::size_t refused_ = 0;
};

class Launcher {
public:
    Launcher() {
        gpu::Handle context = nullptr;
        driver_.check(driver_.device_get(&device_, 0), "find the GPU");
        driver_.check(driver_.primary_context_retain(&context, device_), "open the GPU");
        driver_.check(driver_.context_set_current(context), "select the GPU");
        for (gpu::Address* buffer : {&sources_, &results_, &scratch_}) {
            driver_.check(driver_.memory_allocate(buffer, buffer_bytes), "allocate GPU memory");
        }
    }

    [[nodiscard]] std::string description() const {
        std::array<char, 256> name{};
        driver_.check(driver_.device_get_name(name.data(), name.size(), device_), "name the GPU");
        return fmt::format("sm_{}{} {}", attribute(gpu::attribute_major_version),
                           attribute(gpu::attribute_minor_version), name.data());
    }

    Column run(const Probe& probe, const Job& job) {
        auto& [image, module] = modules_[job.cubin];
        if (module == nullptr) {
            image = read_file(job.cubin);
            driver_.check(driver_.module_load_data(&module, image.data()), "load a cubin");
        }
        gpu::Handle kernel = nullptr;
        driver_.check(driver_.module_get_function(&kernel, module, job.kernel.c_str()),
                      "find the kernel");

        Column results(probe.results.size() * probe.threads);
        upload(sources_, source_cells(probe));
        upload(results_, results);
        auto pattern = pattern_bytes;
        std::array<void*, 4> arguments{&sources_, &results_, &scratch_, pattern.data()};
        driver_.check(
            driver_.launch_kernel(kernel, probe.threads / block_threads, 1, 1, block_threads, 1, 1,
                                  0, nullptr, arguments.data(), nullptr),
            "launch the kernel");
        driver_.check(driver_.context_synchronize(), "run the kernel");
        driver_.check(
            driver_.copy_to_host(results.data(), results_, std::span{results}.size_bytes()),
            "fetch the results");
        return results;
    }

private:
    static constexpr std::size_t buffer_bytes = std::size_t{4} << 20;

    [[nodiscard]] int attribute(int number) const {
        int value = 0;
        driver_.check(driver_.device_get_attribute(&value, number, device_), "query the GPU");
        return value;
    }

    void upload(gpu::Address to, std::span<const std::uint64_t> cells) const {
        if (cells.size_bytes() > buffer_bytes) throw SetupError("the probe has too many operands");
        driver_.check(driver_.copy_to_device(to, cells.data(), cells.size_bytes()),
                      "send operands");
    }

    gpu::Driver driver_ = gpu::Driver::load();
    int device_ = 0;
    gpu::Address sources_ = 0;
    gpu::Address results_ = 0;
    gpu::Address scratch_ = 0;
    /// The driver may load lazily, so each image lives as long as its module.
    std::map<std::string, std::pair<std::string, gpu::Handle>> modules_;
};

std::string output_of(const Words& command) {
    const ProcessResult result = run_process({command}, tool_limit);
    if (!result.succeeded()) {
        throw SetupError(
            fmt::format("`{}` failed: {}", shell_command(command), trim(result.output)));
    }
    return std::string{trim(result.output)};
}

std::string ptxas_version(const fs::path& ptxas) {
    const std::string text = output_of({ptxas, "--version"});
    const std::size_t start = text.find(", V");
    if (start == std::string::npos)
        throw SetupError(fmt::format("`{}` is not ptxas", ptxas.string()));
    return text.substr(start + 3, text.find('\n', start) - start - 3);
}

}  // namespace

std::size_t assemble_probes(const fs::path& ptxas, const std::string& arch,
                            const fs::path& folder) {
    const std::vector<const Probe*> probes = probes_for(arch);
    Assembler assembler(ptxas, arch, folder);
    const std::size_t modules = (probes.size() + probes_in_module - 1) / probes_in_module;
    for_each_index(modules * levels.size(), usable_cores(), [&](std::size_t index) {
        const auto rest = std::span{probes}.subspan(index / levels.size() * probes_in_module);
        assembler.assemble(rest.first(std::min(rest.size(), probes_in_module)),
                           levels[index % levels.size()]);
    });
    write_file(folder / "jobs", assembler.jobs());
    return assembler.refused();
}

void launch_probes(const fs::path& folder, std::size_t first) {
    std::map<std::string, const Probe*> by_name;
    for (const ProbeGroup& group : probe_groups()) {
        for (const Probe& probe : group.probes) by_name[probe.name] = &probe;
    }
    const std::vector<Job> jobs = read_jobs(folder);
    Launcher launcher;
    for (std::size_t job = first; job < jobs.size(); ++job) {
        const Probe& probe = *by_name.at(jobs[job].probe);
        write_file(results_file(folder, job),
                   packed_results(probe, launcher.run(probe, jobs[job])));
    }
}

std::string describe_gpu() {
    return Launcher{}.description();
}

Answers ask_gpu(const fs::path& ptxas, const fs::path& worker) {
    const std::string gpu = output_of({worker, "gpu"});
    Answers answers{
        .arch = gpu.substr(0, gpu.find(' ')),
        .origin = fmt::format("{}, ptxas {}", gpu.substr(gpu.find(' ') + 1), ptxas_version(ptxas))};
    const TempFolder folder;
    assemble_probes(ptxas, answers.arch, folder.path());

    const std::vector<Job> jobs = read_jobs(folder.path());
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        const ProcessResult launch =
            run_process({{worker, "launch", folder.path(), std::to_string(job)}}, tool_limit);
        for (; job < jobs.size(); ++job) {
            auto results = try_read_file(results_file(folder.path(), job));
            if (!results) break;
            answers.results[{jobs[job].probe, jobs[job].level}] = std::move(*results);
        }
        if (job == jobs.size()) break;
        fmt::print(stderr, "`{}` failed at {}: {}\n", jobs[job].probe, jobs[job].level,
                   launch.timed_out ? "it never ended" : trim(launch.output));
    }
    return answers;
}

}  // namespace miscue::conformance
