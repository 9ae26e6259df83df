#include <unistd.h>

#include <algorithm>
#include <limits>
#include <random>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/output_folder.hpp"
#include "reports/status_line.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/fuzz/campaign.hpp"
#include "runner/fuzz/causes.hpp"
#include "runner/fuzz/record.hpp"

namespace miscue {
namespace {

constexpr std::uint64_t no_seed = std::numeric_limits<std::uint64_t>::max();

struct FuzzRequest {
    Seconds time_limit{600};
    std::uint64_t seed = no_seed;
    std::uint64_t programs = 0;
    std::uint64_t printed_seed = no_seed;
    Words without;
};

ExitCode print_fuzz_program(const Settings& settings, const FuzzRequest& request) {
    const Arch arch = settings.archs.empty() ? Arch{90}
                                             : parse_arch(settings.archs.back().text, {},
                                                          settings.archs.back().location);
    fuzz::Features without;
    for (const std::string& list : request.without) {
        const std::string names = replaced(list, ",", " ");
        for (const std::string_view name : split(names, ' ')) without.emplace(name);
    }
    fmt::print("{}", fuzz::standalone_source(
                         fuzz::generate({request.printed_seed, without, arch.number})));
    return ExitCode::nothing_wrong;
}

std::string fuzz_matrix(const fuzz::Columns& columns, const std::vector<Toolkit>& toolkits) {
    Key key("fuzz-matrix/1");
    for (const Toolkit& toolkit : toolkits) key.add(toolkit.name, toolkit.digest);
    for (const Column* column : columns.hunted()) {
        key.add(fuzz::name_of(*column), shell_command(column->recipe.profile.flags));
        key.add("engine", name_of(column->engine));
    }
    return key.digest();
}

/// The campaign that the folder holds, or a new one.
fuzz::Ledger fuzz_ledger(const fs::path& file, const Settings& settings, const FuzzRequest& request,
                         const fuzz::Columns& columns, const std::string& matrix) {
    std::optional<fuzz::Ledger> stored = fuzz::read_ledger(file);
    if (!stored) {
        const std::uint64_t seed =
            request.seed != no_seed ? request.seed : std::random_device()() % 1'000'000;
        return {.seed = seed,
                .is_seed_drawn = request.seed == no_seed,
                .shard = settings.shard,
                .matrix = matrix};
    }
    const auto refuse = [&](const std::string& difference) {
        throw UsageError(fmt::format("`{}` holds a campaign with {}", file.string(), difference),
                         "resume it as it was started, or give this one another `--out`");
    };
    if (request.seed != no_seed && request.seed != stored->seed)
        refuse(fmt::format("the seed {}", stored->seed));
    if (stored->shard != settings.shard)
        refuse(fmt::format("the shard {}/{}", stored->shard.index, stored->shard.count));
    if (stored->matrix != matrix) refuse("other toolkits, profiles, archs or engines");
    for (const std::string& name : stored->column_names()) {
        if (columns.find(name) == nullptr) refuse(fmt::format("the unknown column `{}`", name));
    }
    return std::move(*stored);
}

RunRecord describe_fuzzing(const Settings& settings, const FuzzRequest& request,
                           const fuzz::Ledger& ledger, const fuzz::Columns& columns,
                           const FoundToolkits& found, const gpu::Greeting& gpus) {
    RunRecord run{.kind = "fuzz", .started = utc_now(), .shard = settings.shard};
    Key selection("fuzz/1");
    selection.add("seed", std::to_string(ledger.is_seed_drawn ? no_seed : ledger.seed))
        .add("programs", std::to_string(request.programs));
    for (const Toolkit& toolkit : found.toolkits) {
        run.toolkits.push_back({toolkit.name, toolkit.nvcc, toolkit.digest});
        selection.add("toolkit", toolkit.digest);
    }
    run.selection = selection.digest();
    for (const Column* column : columns.hunted()) {
        add_once(run.profiles, column->recipe.profile.name);
        add_once(run.archs, column->recipe.arch.name());
    }
    for (const gpu::Device& device : gpus.devices) run.gpus.push_back(device.name);
    for (const std::string& problem : found.problems)
        run.warnings.push_back("a toolkit was left out: " + problem);
    return run;
}

void print_fuzz_heading(const RunRecord& run, const fuzz::Ledger& ledger,
                        const fuzz::Columns& columns) {
    Words toolkits;
    for (const ToolkitRecord& toolkit : run.toolkits) toolkits.push_back(toolkit.name);
    fmt::print("{} seed {}: nvcc {} x {} x {}\n",
               ledger.next_batch > 0 ? "resuming" : "fuzzing with", ledger.seed,
               join(toolkits, " "), join(run.profiles, " "), join(run.archs, " "));
    const EngineKind deepest = std::ranges::max(columns.hunted(), {}, &Column::engine)->engine;
    fmt::print("{}\n\n", deepest == EngineKind::gpu ? "GPU: " + printable(join(run.gpus, ", "))
                         : deepest == EngineKind::sass
                             ? "no GPU is used: machine code is simulated, without its timing"
                             : "no machine code is run: wrong code from ptxas will not be seen");
}

void print_fuzz_finding(const fuzz::Specimen& specimen, const fs::path& out) {
    const bool shares_status_line =
        ::isatty(STDOUT_FILENO) != 0 && environment_value("TERM") != "dumb";
    fmt::print("{}{}\n  {}: {}, in {}\n  {}\n", shares_status_line ? "\r\033[K" : "",
               printable(fuzz::signature_of(specimen)), name_of(specimen.review.blame),
               printable(specimen.symptom.reason), specimen.column,
               printable((out / fuzz::path_of(specimen)).string()));
    std::fflush(stdout);
}

ExitCode fuzz_command(const Settings& settings, const FuzzRequest& request) {
    if (request.printed_seed != no_seed) return print_fuzz_program(settings, request);
    if (!request.without.empty()) throw UsageError("`--without` needs `--print`");
    const Clock::time_point deadline = deadline_after(request.time_limit);
    const Workspace workspace(settings);
    const gpu::Greeting& gpus = workspace.gpu->found();
    const fuzz::Columns columns(
        workspace.found.toolkits,
        settings.profiles_named ? settings.profiles : std::vector<Profile>(),
        settings.archs.empty() ? std::vector<Arch>() : workspace.archs, gpus, settings.engine,
        settings.required_engine);
    const fs::path ledger_file = settings.out / "campaign.json";
    fuzz::Ledger start = fuzz_ledger(ledger_file, settings, request, columns,
                                     fuzz_matrix(columns, workspace.found.toolkits));

    OutputFolder out(settings.out);
    RunRecord run = describe_fuzzing(settings, request, start, columns, workspace.found, gpus);
    print_fuzz_heading(run, start, columns);
    const auto announce = [&](const fuzz::Specimen& specimen) {
        fuzz::write_program(specimen, columns, settings.out);
        print_fuzz_finding(specimen, settings.out);
    };
    for (const fuzz::Specimen* specimen : start.findings()) announce(*specimen);
    std::fflush(stdout);
    fuzz::Campaign campaign(std::move(start), columns, *workspace.gpu,
                            {.deadline = deadline,
                             .programs = request.programs,
                             .jobs = settings.run.jobs,
                             .build_time_limit = settings.run.build_time_limit,
                             .ledger_file = ledger_file,
                             .on_finding = announce});
    bool was_cut_short = true;
    try {
        const StatusLine line([&] { return campaign.status(); });
        campaign.run();
        was_cut_short = false;
    } catch (const Interrupted&) {
        run.warnings.emplace_back("interrupted; the same command resumes");
    } catch (const SetupError& error) {
        run.warnings.push_back(fmt::format("a set-up error ended the campaign: {}", error.what()));
    }

    const fuzz::Ledger& ledger = campaign.ledger();
    fuzz::write_other_programs(ledger, columns, settings.out);
    run.results = fuzz::results_of(ledger, columns, settings.out);
    run.planned_cells = run.results.size() + (was_cut_short ? 1 : 0);
    for (const Result& result : run.results) {
        add_once(run.profiles, result.profile);
        add_once(run.archs, result.arch);
        out.add(result);
    }
    std::ranges::copy(fuzz::warnings_of(ledger), std::back_inserter(run.warnings));
    const fuzz::Counts& counts = ledger.counts;
    run.costs = {.wall_seconds = counts.seconds,
                 .compiler_cpu_seconds = {{"hunt", counts.hunting_compiler_cpu_seconds}},
                 .runner_cpu_seconds = own_usage().cpu_seconds,
                 .runner_peak_kib = own_usage().peak_kib};
    workspace.gpu->finish(run.costs);
    const std::vector<Finding> findings = group_findings(run.results);
    out.finish(run, findings);

    fmt::print(
        "{}{} of {} in {:.0f} s: {} failed, {} reduced, {} held a known shape; {}\nresults: {}\n",
        findings.empty() ? "" : "\n", count_of(counts.kernels, "kernel"),
        count_of(counts.lines, "line"), counts.seconds, counts.failures, ledger.specimens.size(),
        counts.explained, count_of(findings.size(), "finding"), printable(settings.out.string()));
    for (const std::string& warning : run.warnings) print_warning(warning);
    if (!findings.empty()) return ExitCode::something_wrong;
    const bool has_shallow_pass = !counts.passed_on_ptx_only.empty();
    const bool settled_for_less = has_shallow_pass && settings.required_engine > EngineKind::ptx;
    const bool is_settled = !was_cut_short && counts.failures == 0 && !settled_for_less &&
                            (has_shallow_pass || !counts.passed.empty());
    return is_settled ? ExitCode::nothing_wrong : ExitCode::could_not_run;
}

}  // namespace

Subcommand fuzz_subcommand() {
    const auto request = std::make_shared<FuzzRequest>();
    return {
        .name = "fuzz",
        .summary = "Hunt for faults of nvcc with random programs, and reduce each to a few lines",
        .examples =
            "  miscue fuzz --time 600\n"
            "  miscue fuzz --time 28800 --seed 7 --toolkit 13.2 --out night\n"
            "  miscue fuzz --print 70000000123",
        .setting_keys = {"profiles", "toolkits", "archs", "engine", "require-engine", "jobs",
                         "build-timeout", "launch-timeout", "cache-dir", "out", "shard"},
        .options = {{"--time", "SECONDS", "When to stop; 600 by default", &request->time_limit},
                    {"--seed", "N", "Chooses the programs; a random one by default",
                     &request->seed},
                    {"--programs", "N", "Stop when this many are tried and their failures reduced",
                     &request->programs},
                    {"--print", "SEED", "Print the program with this seed, and run nothing",
                     &request->printed_seed},
                    {"--without", "FEATURE,...",
                     "What that program's first lines say it goes without", &request->without}},
        .run = [request](const Settings& settings) { return fuzz_command(settings, *request); }};
}

}  // namespace miscue
