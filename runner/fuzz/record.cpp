#include "runner/fuzz/record.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/fuzz/causes.hpp"

namespace miscue::fuzz {
namespace {

Words nvcc_flags_of(const Column& column) {
    Words flags{"-arch=" + column.recipe.arch.name()};
    const Words& own = column.recipe.profile.flags;
    flags.insert(flags.end(), own.begin(), own.end());
    return flags;
}

Result cell_in(const Column& column, std::string case_name, Verdict verdict) {
    return {.case_name = std::move(case_name),
            .family = "fuzz",
            .toolkit = column.recipe.toolkit->name,
            .profile = column.recipe.profile.name,
            .arch = column.recipe.arch.name(),
            .engine = column.engine,
            .verdict = verdict};
}

std::string columns_that(bool show, const Specimen& specimen) {
    Words names;
    for (const auto& [column, shows] : specimen.shows) {
        if (shows == show) names.push_back(column);
    }
    return names.empty() ? "none that was tried" : join(names, ", ");
}

std::string program_text(const Specimen& specimen, const Columns& columns) {
    const Column& column = *columns.find(specimen.column);
    return fmt::format("// nvcc {} {}\n// {}\n{}", column.recipe.toolkit->version,
                       join(nvcc_flags_of(column), " "), signature_of(specimen), specimen.source);
}

Failure failure_of(const Specimen& specimen, const Columns& columns, const fs::path& folder) {
    const Column& column = *columns.find(specimen.column);
    Words command{
        "miscue", "check", folder / path_of(specimen), "--toolkit", column.recipe.toolkit->nvcc,
        "--"};
    std::ranges::copy(nvcc_flags_of(column), std::back_inserter(command));
    return {.signature = signature_of(specimen),
            .blame = specimen.review.blame,
            .evidence = fmt::format("{}. It does not show in: {}", specimen.review.evidence,
                                    columns_that(false, specimen)),
            .confirmation = specimen.review.confirmation,
            .differences = specimen.symptom.differences,
            .log = specimen.symptom.log,
            .command = shell_command(command),
            .exhibit = std::make_shared<Exhibit>(
                Exhibit{.source = program_text(specimen, columns), .repro = path_of(specimen)})};
}

}  // namespace

std::string path_of(const Specimen& specimen) {
    return fmt::format("{}/{}.cu", specimen.review.upheld ? "findings" : "doubts", specimen.seed);
}

void write_program(const Specimen& specimen, const Columns& columns, const fs::path& folder) {
    const fs::path file = folder / path_of(specimen);
    create_folders(file.parent_path());
    write_file_atomically(file, program_text(specimen, columns));
}

void write_other_programs(const Ledger& ledger, const Columns& columns, const fs::path& folder) {
    for (const Specimen* doubt : ledger.doubts()) write_program(*doubt, columns, folder);
    const std::vector<const Specimen*> findings = ledger.findings();
    for (const Specimen* alike : ledger.look_alikes()) {
        const Specimen* finding = *std::ranges::find(findings, alike->cause, &Specimen::cause);
        const fs::path file = folder / fmt::format("alike/{}/{}.cu", finding->seed, alike->seed);
        create_folders(file.parent_path());
        write_file_atomically(file, program_text(*alike, columns));
    }
}

std::vector<Result> results_of(const Ledger& ledger, const Columns& columns,
                               const fs::path& folder) {
    std::vector<Result> results;
    const std::string passing =
        fmt::format("fuzz/passing-programs-of-seed-{}-shard-{}", ledger.seed, ledger.shard.index);
    results.reserve(ledger.counts.passed.size());
    for (const auto& [column, count] : ledger.counts.passed) {
        results.push_back(cell_in(*columns.find(column), passing, Verdict::pass));
    }
    for (const auto& [column, count] : ledger.counts.passed_on_ptx_only) {
        Result& cell = results.emplace_back(
            cell_in(*columns.find(column), passing + "-on-ptx", Verdict::pass));
        cell.engine = EngineKind::ptx;
    }
    for (const Specimen* specimen : ledger.findings()) {
        Failure failure = failure_of(*specimen, columns, folder);
        const auto in_own_column = std::make_shared<const Failure>(failure);
        failure.confirmation = Confirmation::not_tried;
        failure.differences.clear();
        const auto elsewhere = std::make_shared<const Failure>(std::move(failure));
        for (const auto& [column, shows] : specimen->shows) {
            if (!shows) continue;
            const bool is_own = column == specimen->column;
            Result& cell = results.emplace_back(cell_in(*columns.find(column),
                                                        fmt::format("fuzz/{}", specimen->seed),
                                                        specimen->symptom.verdict));
            const bool ran_plainly = is_own && !specimen->symptom.failed_to_build();
            const bool ran_machine_code = specimen->symptom.engine >= EngineKind::sass;
            if (!ran_plainly && !ran_machine_code) cell.engine = specimen->symptom.engine;
            cell.reason = is_own ? specimen->symptom.reason : "as in " + specimen->column;
            cell.failure = is_own ? in_own_column : elsewhere;
        }
    }
    return results;
}

Words warnings_of(const Ledger& ledger) {
    Words warnings;
    for (const Specimen* doubt : ledger.doubts()) {
        warnings.push_back(fmt::format("`{}` differs from the oracle, but is no finding: {}",
                                       path_of(*doubt), doubt->review.evidence));
    }
    const auto warn = [&](std::uint64_t count, const char* noun, const char* what) {
        if (count > 0) warnings.push_back(fmt::format("{} {}", count_of(count, noun), what));
    };
    warn(ledger.open_count(), "failure",
         "could not be followed up in time; the same command resumes");
    warn(ledger.counts.dropped, "failure", "came while too many others waited, and went unread");
    warn(ledger.counts.batch_only, "failure", "did not come back in a file with no other kernel");
    warn(ledger.look_alikes().size(), "other reduced program",
         "looked like a finding, but may show another fault: see `alike/`");
    std::uint64_t on_ptx_only = 0;
    for (const auto& [column, count] : ledger.counts.passed_on_ptx_only) on_ptx_only += count;
    warn(on_ptx_only, "kernel", "passed on PTX, and had machine code that could not be run");
    warn(ledger.counts.unsupported, "kernel", "used something that the simulator lacks");
    return warnings;
}

}  // namespace miscue::fuzz
