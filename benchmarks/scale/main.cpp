// Measures miscue's own time and memory on the `full` suite, and on many copies of it. The tests'
// fake nvcc and fake driver stand in for the real ones. Usage: scale_benchmark [COPIES]
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "base/support/process.hpp"
#include "tests/fakes/fake_answers.hpp"

namespace miscue {
namespace {

using nlohmann::json;

/// How much more a cell may cost in the large run, for noise and for sorting.
constexpr double allowance = 1.25;

struct Usage {
    double cells = 0;
    double cpu_seconds = 0;
    double peak_mib = 0;
};

/// Each copy of a case has a name and a batch of its own, so it shares no build with another. The
/// fake driver has no symbols, so a case does without them.
json multiplied(json manifest, unsigned copies) {
    json cases = json::array();
    for (unsigned copy = 0; copy < copies; ++copy) {
        for (json entry : manifest.at("cases")) {
            for (const char* field : {"name", "batch"}) {
                entry[field] = fmt::format("{}-{}", entry[field].get<std::string>(), copy);
            }
            entry["symbols"] = json::object();
            cases.push_back(std::move(entry));
        }
    }
    manifest["cases"] = std::move(cases);
    manifest["known_faults"] = json::array();
    return manifest;
}

void install(const fs::path& root, unsigned copies) {
    const fs::path shipped = installation_folder() / "share/miscue/cases";
    const fs::path cases = root / "share/miscue/cases";
    for (const fs::path& folder :
         {cases, root / "share/miscue/programs", root / "bin", root / "toolkit/bin"}) {
        create_folders(folder);
    }
    fs::copy_file(installation_folder() / "bin/miscue", root / "bin/miscue");
    fs::copy_file(installation_folder() / "bin/fake_nvcc", root / "toolkit/bin/nvcc");
    write_file(root / "toolkit/header.h", "");
    for (const fs::directory_entry& family : fs::directory_iterator(shipped)) {
        if (family.is_directory()) fs::create_symlink(family, cases / family.path().filename());
    }
    const json manifest = json::parse(read_file(shipped / "manifest.json"));
    write_file(cases / "manifest.json", multiplied(manifest, 1).dump());
    test::write_fake_answers(Manifest(cases), root);
    write_file(cases / "manifest.json", multiplied(manifest, copies).dump());
}

/// In a process of its own, since the peak memory of a command counts that of its parent.
void install_apart(const fs::path& root, unsigned copies) {
    const pid_t child = ::fork();
    if (child == 0) {
        install(root, copies);
        ::_exit(0);
    }
    int status = 0;
    if (child < 0 || ::waitpid(child, &status, 0) < 0 || status != 0) {
        throw SetupError("the suite could not be copied");
    }
}

Usage measure(unsigned copies) {
    const TempFolder temp;
    const fs::path& root = temp.path();
    install_apart(root, copies);
    const Words words{root / "bin/miscue",   "run",          "--suite=full", "--only=kernels",
                      "--toolkit=./toolkit", "--arch=sm_90", "--arch=sm_80", "--arch=sm_75",
                      "--cache-size=100M",   "--jobs=2"};
    const Words variables{"PATH=" + environment_value("PATH"), "HOME=" + root.string(),
                          "FAKE_GPU_HOME=" + root.string(), "FAKE_GPUS=90 80 75",
                          "LD_LIBRARY_PATH=" + (installation_folder() / "fake-driver").string()};
    const Clock::time_point start = Clock::now();
    const ProcessResult result = run_process({words, root, variables}, Seconds(86400));
    const Seconds wall = Clock::now() - start;
    if (result.exit.signal != 0 || result.exit.status > 1) {
        throw SetupError("the run failed: " + result.output);
    }

    const json run = json::parse(read_file(root / "miscue-out/run.json"));
    const json& costs = run.at("costs");
    // The runner's own figure is taken before it writes the reports.
    double of_fakes = costs.at("worker_cpu_seconds");
    for (const json& seconds : costs.at("compiler_cpu_seconds")) of_fakes += seconds.get<double>();
    const Usage usage{run.at("cells"), result.exit.cpu_seconds - of_fakes,
                      static_cast<double>(result.exit.peak_kib) / 1024};
    fmt::print("{:6}{:9.0f}{:8}{:9.0f}{:8.1f}{:11.0f}  {}\n", copies, usage.cells,
               costs.at("compiles").get<int>(), wall.count(), usage.cpu_seconds, usage.peak_mib,
               run.at("verdicts").dump());
    std::fflush(stdout);
    return usage;
}

bool grows_with_the_work(unsigned copies) {
    fmt::print("{:>6}{:>9}{:>8}{:>9}{:>8}{:>11}\n", "copies", "cells", "builds", "wall, s",
               "CPU, s", "peak, MiB");
    const Usage one = measure(1);
    const Usage many = measure(copies);
    const double work = many.cells / one.cells;
    const double time = many.cpu_seconds / one.cpu_seconds;
    const double memory = many.peak_mib / one.peak_mib;
    fmt::print("{:.1f} times the cells take {:.1f} times the CPU and {:.1f} times the memory\n",
               work, time, memory);
    return time <= work * allowance && memory <= work * allowance;
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    return miscue::grows_with_the_work(argc > 1 ? std::stoul(argv[1]) : 10) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
}
