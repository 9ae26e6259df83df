// Times `miscue scan` beside Ninja, on the same compiles of a generated CMake project.
// Usage: scan_benchmark [FILES [ROUNDS]]
#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "base/support/process.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

constexpr double target_ratio = 1.15;

struct Timing {
    double wall = 0;
    double cpu = 0;
};

Timing time_command(const Words& words) {
    const Clock::time_point start = Clock::now();
    const ProcessResult result = run_process({words}, Seconds(3600));
    if (!result.succeeded()) {
        throw SetupError(fmt::format("`{}` failed:\n{}", shell_command(words), result.output));
    }
    return {Seconds(Clock::now() - start).count(), result.exit.cpu_seconds};
}

/// Short files, on which the scan's own costs weigh most.
void write_project(const fs::path& folder, unsigned files) {
    write_file(folder / "CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.20)\nproject(generated CUDA)\n"
               "file(GLOB sources *.cu)\nadd_library(kernels OBJECT ${sources})\n");
    for (unsigned i = 0; i < files; ++i) {
        write_file(folder / fmt::format("blur{}.cu", i), fmt::format(R"(template <int radius>
static __global__ void blur(const float* in, float* out) {{
    __shared__ float tile[256];
    tile[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int d = -radius; d <= radius; ++d) sum += tile[(threadIdx.x + d) & 255] * d;
    out[blockIdx.x * 256 + threadIdx.x] = sum;
}}
void launch{0}(const float* in, float* out) {{ blur<{1}><<<8, 256>>>(in, out); }}
)",
                                                                     i, 1 + i % 16));
    }
}

/// Whether the target was met.
bool measure(unsigned files, unsigned rounds) {
    const std::vector<fs::path> nvccs = installed_nvccs();
    if (nvccs.empty()) throw SetupError("no toolkit found");
    const std::optional<fs::path> ninja = find_program("ninja", environment_value("PATH"));
    if (!ninja) throw SetupError("ninja is not on PATH");
    const TempFolder project;
    const fs::path build = project.path() / "build";
    write_project(project.path(), files);
    time_command({MISCUE_CMAKE, "-GNinja", "-S", project.path(), "-B", build,
                  fmt::format("-DCMAKE_CUDA_COMPILER={}", nvccs.front().native()),
                  "-DCMAKE_CUDA_COMPILER_LAUNCHER=", "-DCMAKE_CUDA_ARCHITECTURES=80;90",
                  "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"});

    const std::string jobs = std::to_string(usable_cores());
    std::vector<Timing> ninjas;
    std::vector<Timing> scans;
    for (unsigned round = 0; round < rounds; ++round) {
        time_command({*ninja, "-C", build, "clean"});
        ninjas.push_back(time_command({*ninja, "-C", build, "-j", jobs}));
        scans.push_back(
            time_command({installation_folder() / "bin/miscue", "scan", build, "-j", jobs,
                          "--toolkit", nvccs.front(), "--out", project.path() / "out"}));
    }
    const Timing plain = std::ranges::min(ninjas, {}, &Timing::wall);
    const Timing scan = std::ranges::min(scans, {}, &Timing::wall);
    fmt::print("nvcc {}, {} jobs, {} x 2 archs, best of {}\n{:8}{:>10}{:>10}\n",
               nvcc_version(nvccs.front()), jobs, count_of(files, "file"), rounds, "", "wall, s",
               "CPU, s");
    fmt::print("{:8}{:10.2f}{:10.2f}\n{:8}{:10.2f}{:10.2f}\n", "ninja", plain.wall, plain.cpu,
               "scan", scan.wall, scan.cpu);
    fmt::print("{:8}{:10.3f}{:10.3f}  (the target is {})\n", "ratio", scan.wall / plain.wall,
               scan.cpu / plain.cpu, target_ratio);
    return scan.wall <= target_ratio * plain.wall;
}

unsigned count_argument(const Words& arguments, std::size_t index, unsigned fallback) {
    if (index >= arguments.size()) return fallback;
    const long count = std::strtol(arguments[index].c_str(), nullptr, 10);
    if (count < 1) throw UsageError("usage: scan_benchmark [FILES [ROUNDS]]");
    return count;
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    using namespace miscue;
    const Words arguments(argv + 1, argv + argc);
    return measure(count_argument(arguments, 0, 6 * usable_cores()),
                   count_argument(arguments, 1, 2))
               ? 0
               : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
}
