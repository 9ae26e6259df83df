// Where the CPU time of hunting goes, beside cicc and ptxas alone on a sample of the same programs.
// Usage: fuzz_benchmark [SECONDS [ENGINE]]
#include <algorithm>
#include <cstdio>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "runner/fuzz/ledger.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

constexpr Seconds patience{3600};
constexpr std::uint64_t baseline_batches = 6;
constexpr std::uint64_t first_seed = 10'000'000'000;  // That of `--seed 1`.

struct Baseline {
    double kernels = 0;
    double lines = 0;
    double compiler_seconds = 0;
    double other_seconds_a_batch = 0;  ///< Two starts of nvcc, and the host's preprocessor.
};

double cpu_seconds_of(const ProcessResult& result) {
    if (!result.succeeded()) throw SetupError("a step of the baseline failed: " + result.output);
    return result.exit.cpu_seconds;
}

/// nvcc's time less that of its preprocessing is that of cicc and ptxas. The batches are spread
/// over the campaign's seeds, since those with 16-bit floats lie together and cost more.
Baseline measure_baseline(const Toolkit& toolkit, const fuzz::Counts& counts) {
    const TempFolder folder;
    const auto nvcc = [&](Words words) {
        words.insert(words.end(), {"-arch=sm_90", "unit.cu", "-o", "unit.out"});
        return run_nvcc(toolkit.nvcc, words, folder.path(), patience);
    };
    Baseline baseline;
    const std::uint64_t programs_in_a_batch = counts.kernels / counts.batches;
    for (std::uint64_t seed = 0, built = 0, crashes = 0; built < baseline_batches;) {
        seed = std::max(seed, first_seed + counts.kernels * built / baseline_batches);
        std::vector<fuzz::Program> programs;
        while (programs.size() < programs_in_a_batch) {
            programs.push_back(fuzz::generate({.seed = seed++, .arch = 90}));
        }
        const std::string source = fuzz::batch_source(programs);
        write_file(folder.path() / "unit.cu", source);
        const ProcessResult whole = nvcc({"-cubin"});
        if (!whole.succeeded() && ++crashes < 100) continue;  // A real crash.
        const double preprocessing = cpu_seconds_of(nvcc({"-E"}));
        const double second_start = cpu_seconds_of(nvcc({"-cubin", "--dryrun"}));
        ++built;
        baseline.kernels += static_cast<double>(programs.size());
        baseline.lines += static_cast<double>(std::ranges::count(source, '\n'));
        baseline.compiler_seconds += cpu_seconds_of(whole) - preprocessing;
        baseline.other_seconds_a_batch += (preprocessing + second_start) / baseline_batches;
    }
    return baseline;
}

void measure(const std::string& seconds, const std::string& engine) {
    const FoundToolkits found = find_toolkits({});
    if (found.toolkits.empty()) throw SetupError("no toolkit found");
    const Toolkit& toolkit = found.toolkits.front();
    const TempFolder out;
    const fs::path miscue = fs::read_symlink(running_program).parent_path() / "miscue";
    const ProcessResult campaign = run_process(
        {{miscue, "fuzz", "--seed", "1", "--time", seconds, "--toolkit", toolkit.nvcc, "--profile",
          "default", "--arch", "sm_90", "--engine", engine, "--out", out.path()}},
        patience);
    const std::optional<fuzz::Ledger> ledger = fuzz::read_ledger(out.path() / "campaign.json");
    if (!ledger || ledger->counts.batches == 0) throw SetupError(campaign.output);
    const fuzz::Counts& counts = ledger->counts;
    const auto run = nlohmann::json::parse(read_file(out.path() / "run.json"));
    const Baseline baseline = measure_baseline(toolkit, counts);

    // The GPU's worker serves the reductions too, but all its time is put down to hunting.
    const double all =
        counts.hunting_cpu_seconds + run["costs"]["worker_cpu_seconds"].get<double>();
    const double inside =
        counts.hunting_compiler_cpu_seconds -
        baseline.other_seconds_a_batch * static_cast<double>(counts.hunting_builds);
    fmt::print("nvcc {}, {} cores, engine {}, GPUs: {}\n\n", toolkit.version, usable_cores(),
               engine, run["gpus"].dump());
    fmt::print(
        "| | Kernels | CPU s | In cicc and ptxas | Kernels/CPU s | Lines/CPU s "
        "|\n|---|--:|--:|--:|--:|--:|\n");
    const auto row = [](const char* name, double kernels, double lines, double cpu, double own) {
        fmt::print("| {} | {:.0f} | {:.0f} | {:.0f}% | {:.1f} | {:.0f} |\n", name, kernels, cpu,
                   100 * own / cpu, kernels / cpu, lines / cpu);
    };
    row("Hunting", static_cast<double>(counts.kernels), static_cast<double>(counts.lines), all,
        inside);
    row("The compilers alone", baseline.kernels, baseline.lines, baseline.compiler_seconds,
        baseline.compiler_seconds);
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    miscue::measure(argc > 1 ? argv[1] : "120", argc > 2 ? argv[2] : "auto");
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
}
