// Times `merge`, `compare`, `report` and `history` on generated runs, beside a baseline that only
// parses the same lines. Usage: stored_benchmark [CELLS]
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <fstream>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/installation.hpp"
#include "base/support/process.hpp"
#include "reports/output_folder.hpp"

namespace miscue {
namespace {

constexpr Seconds time_target(30);
constexpr long memory_target_kib = 1 << 20;
constexpr unsigned shard_count = 4;

/// One cell in 20 is not run, and one case in 50 fails on every third of its columns. The two
/// nights differ in their toolkit and in half of their failing cases.
Result generated_cell(std::size_t index, int night) {
    constexpr std::array profiles{"default", "debug",     "ptxas-O0", "ptxas-O1", "cicc-O1",
                                  "no-fmad", "fast-math", "regs-24",  "rdc",      "dlto"};
    constexpr std::array archs{"sm_75", "sm_80", "sm_90", "sm_100", "sm_120"};
    const std::size_t number = index / (profiles.size() * archs.size());
    Result cell{.family = fmt::format("family_{}", number % 5),
                .toolkit = night == 0 ? "12.9.86" : "13.0.88",
                .profile = profiles[index % profiles.size()],
                .arch = archs[index / profiles.size() % archs.size()],
                .engine = EngineKind::gpu,
                .verdict = Verdict::pass,
                .code = digest_of(std::to_string(index))};
    cell.case_name = fmt::format("{}/i32-negate-packed-ragged-block{}-unrolled-ternary-wait",
                                 cell.family, number);
    if (index % 20 == 19) {
        cell.engine = EngineKind::none;
        cell.verdict = Verdict::not_run;
        cell.reason = "this profile leaves no PTX, and no GPU here runs this arch";
    } else if (index % 3 == 0 && (number % 100 == 0 || number % 100 == 1U + night)) {
        cell.verdict = Verdict::wrong_result;
        cell.reason = "4 of 1024 elements differ";
        cell.failure = std::make_shared<const Failure>(Failure{
            .signature = fmt::format("wrong-result:{}", cell.case_name),
            .blame = Blame::ptxas,
            .evidence = "the PTX gives the right result in the simulator",
            .differences = std::vector<Difference>(4, {"out[17]", 17, "-3", "3", "in[17] = 3"}),
            .command = fmt::format("miscue run --filter {}", cell.case_name)});
    }
    return cell;
}

void write_generated(const fs::path& folder, std::size_t cells, int night, Shard shard) {
    constexpr std::size_t scatter = 1'000'003;  // A prime: verdicts arrive in no order.
    RunRecord run{.started = fmt::format("2026-01-0{}T00:00:00Z", night + 1), .shard = shard};
    OutputFolder out(folder);
    for (std::size_t turn = shard.index - 1; turn < cells; turn += shard.count) {
        const Result& cell =
            run.results.emplace_back(generated_cell(turn * scatter % cells, night));
        add_once(run.profiles, cell.profile);
        add_once(run.archs, cell.arch);
        out.add(cell);
    }
    run.toolkits = {{run.results.at(0).toolkit, "nvcc", "digest"}};
    run.planned_cells = run.results.size();
    out.finish(run, group_findings(run.results));
}

/// In a process of its own, since the peak memory of a command counts that of its parent.
void generate(const fs::path& root, std::size_t cells) {
    const pid_t child = ::fork();
    if (child == 0) {
        write_generated(root / "old", cells, 0, {});
        for (unsigned index = 1; index <= shard_count; ++index) {
            write_generated(root / fmt::format("shard-{}", index), cells, 1, {index, shard_count});
        }
        ::_exit(0);
    }
    int status = 0;
    if (child < 0 || ::waitpid(child, &status, 0) < 0 || status != 0) {
        throw SetupError("the runs could not be generated");
    }
}

double cpu_seconds_to_parse(const fs::path& file, std::size_t cells) {
    const double start = own_usage().cpu_seconds;
    std::ifstream stream(file);
    std::size_t parsed = 0;
    for (std::string line; std::getline(stream, line);) {
        parsed += nlohmann::json::parse(line).count("verdict");
    }
    if (parsed != cells) throw SetupError("the generated run lacks cells");
    return own_usage().cpu_seconds - start;
}

/// Whether every command met the targets.
bool measure(std::size_t cells) {
    const TempFolder temp;
    generate(temp.path(), cells);
    const fs::path lines = temp.path() / "old/results.jsonl";
    const double baseline = cpu_seconds_to_parse(lines, cells);
    fmt::print("{} cells a run, {} MB of results, {} cores\n", cells,
               fs::file_size(lines) / 1'000'000, usable_cores());
    fmt::print("{:28}{:>8}{:>8}{:>12}{:>10}\n", "", "wall, s", "CPU, s", "x baseline", "peak, MiB");
    fmt::print("{:28}{:>8}{:8.1f}\n", "baseline: parse one run", "", baseline);

    bool all_met = true;
    const auto time_command = [&](const char* label, Words words, int status) {
        words.insert(words.begin(), installation_folder() / "bin/miscue");
        const Clock::time_point start = Clock::now();
        const ProcessResult result = run_process({words, temp.path()}, Seconds(600));
        const Seconds wall = Clock::now() - start;
        if (result.timed_out || result.exit.signal != 0 || result.exit.status != status) {
            throw SetupError(fmt::format("`{}` failed: {}", label, result.output));
        }
        fmt::print("{:28}{:8.1f}{:8.1f}{:12.1f}{:10}\n", label, wall.count(),
                   result.exit.cpu_seconds, result.exit.cpu_seconds / baseline,
                   result.exit.peak_kib / 1024);
        std::fflush(stdout);
        all_met = all_met && wall < time_target && result.exit.peak_kib < memory_target_kib;
    };
    Words merge{"merge", "--out", "new"};
    for (unsigned index = 1; index <= shard_count; ++index)
        merge.push_back(fmt::format("shard-{}", index));
    time_command("merge of four shards", merge, 1);
    time_command("compare of two runs", {"compare", "old", "new"}, 1);
    time_command("compare with pages", {"compare", "old", "new", "--out", "pages"}, 1);
    time_command("history add", {"history", "add", "old", "--history", "history.db"}, 0);
    const auto first_size = fs::file_size(temp.path() / "history.db");
    time_command("history add, next night", {"history", "add", "new", "--history", "history.db"},
                 0);
    time_command("report", {"report", "new"}, 0);
    fmt::print("history: {} kB for the first run, and {} kB more for the next\n", first_size / 1000,
               (fs::file_size(temp.path() / "history.db") - first_size) / 1000);
    return all_met;
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) try {
    return miscue::measure(argc > 1 ? std::stoul(argv[1]) : 500'000) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 3;
}
