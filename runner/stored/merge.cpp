#include "runner/stored/merge.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "base/results/observation.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/output_folder.hpp"
#include "runner/stored/later_fields.hpp"
#include "runner/stored/repro_copier.hpp"
#include "runner/stored/stored_run.hpp"

namespace miscue {
namespace {

struct ShardFolder {
    fs::path folder;
    RunRecord run;

    [[nodiscard]] std::string name() const {
        return fmt::format("shard {}/{}", run.shard.index, run.shard.count);
    }
};

using ShardFolders = std::vector<ShardFolder>;

/// How two shards show that they are not of one command; empty if nothing does.
std::string why_foreign(const RunRecord& one, const RunRecord& other) {
    const auto toolkits = [](const RunRecord& run) {
        std::set<std::pair<std::string, std::string>> known;
        for (const ToolkitRecord& toolkit : run.toolkits)
            known.emplace(toolkit.name, toolkit.digest);
        return known;
    };
    if (one.kind != other.kind) {
        return fmt::format("`{}` made one and `{}` the other", one.kind, other.kind);
    }
    if (one.shard.count != other.shard.count) {
        return fmt::format("one is shard {}/{} and the other {}/{}", one.shard.index,
                           one.shard.count, other.shard.index, other.shard.count);
    }
    if (toolkits(one) != toolkits(other)) return "their toolkits differ";
    if (one.selection != other.selection) return "they are parts of different selections";
    return {};
}

void refuse_misfit(const ShardFolders& earlier, const ShardFolder& shard) {
    if (earlier.empty()) return;
    if (const std::string why = why_foreign(earlier.front().run, shard.run); !why.empty()) {
        throw UsageError(fmt::format("`{}` and `{}` are not shards of one command: {}",
                                     earlier.front().folder.string(), shard.folder.string(), why),
                         "give every shard the same flags but for `--shard` and `--out`");
    }
    for (const ShardFolder& other : earlier) {
        if (other.run.shard != shard.run.shard) continue;
        throw UsageError(fmt::format("{} is repeated: it is in `{}` and in `{}`", shard.name(),
                                     other.folder.string(), shard.folder.string()),
                         "name each shard once");
    }
}

void refuse_shared_cells(const ShardFolders& shards) {
    // Two campaigns may come upon the same program, but a split gives each cell to one shard.
    if (shards.front().run.kind == "fuzz") return;
    std::unordered_map<std::string, const ShardFolder*> owners;
    for (const ShardFolder& shard : shards) {
        for (const Result& cell : shard.run.results) {
            const auto& [name, owner] = *owners.try_emplace(cell_name(cell), &shard).first;
            if (owner == &shard) continue;
            throw UsageError(fmt::format("the cell `{}` is repeated: it is in `{}` and in `{}`",
                                         name, owner->folder.string(), shard.folder.string()),
                             "make every shard with one version of miscue");
        }
    }
}

ShardFolders read_shards(const std::vector<fs::path>& folders, const fs::path& out,
                         Words& problems) {
    ShardFolders shards;
    for (const fs::path& folder : folders) {
        if (stored::lies_in(out, folder)) {
            throw UsageError(
                fmt::format("the merged run would be written into the shard `{}`", folder.string()),
                "give `--out` a folder of its own");
        }
        if (is_unfinished_run(folder)) {
            problems.push_back(
                fmt::format("`{}` is left out: it has no `run.json`, so its run "
                            "was killed or is still going",
                            folder.string()));
            continue;
        }
        ShardFolder shard{folder, read_run(folder)};
        refuse_misfit(shards, shard);
        shards.push_back(std::move(shard));
    }
    if (shards.empty()) throw SetupError("no shard finished", join(problems, "; "));
    std::ranges::sort(shards, {}, [](const ShardFolder& shard) { return shard.run.shard.index; });
    refuse_shared_cells(shards);
    return shards;
}

/// Such as `shards 2/9, 5/9 are missing`; empty if none is.
std::string missing_shards_text(const ShardFolders& shards) {
    constexpr std::size_t most_named = 50;
    const unsigned count = shards.front().run.shard.count;
    const std::size_t missing = count - shards.size();
    Words names;
    auto next = shards.begin();
    for (unsigned index = 1; index <= count && names.size() < most_named; ++index) {
        if (next != shards.end() && next->run.shard.index == index) {
            ++next;
        } else {
            names.push_back(fmt::format("{}/{}", index, count));
        }
    }
    if (missing <= 1) return missing == 0 ? "" : fmt::format("shard {} is missing", names[0]);
    return fmt::format(
        "shards {}{} are missing", join(names, ", "),
        missing > most_named ? fmt::format(" and {} more", missing - most_named) : "");
}

/// Shards run side by side on machines of their own, so time and memory are the largest.
void add_costs(Costs& total, const Costs& part) {
    total.wall_seconds = std::max(total.wall_seconds, part.wall_seconds);
    total.runner_peak_kib = std::max(total.runner_peak_kib, part.runner_peak_kib);
    total.worker_peak_kib = std::max(total.worker_peak_kib, part.worker_peak_kib);
    for (const auto& [step, seconds] : part.compiler_cpu_seconds) {
        total.compiler_cpu_seconds[step] += seconds;
    }
    total.runner_cpu_seconds += part.runner_cpu_seconds;
    total.worker_cpu_seconds += part.worker_cpu_seconds;
    total.compiles += part.compiles;
    total.cache_hits += part.cache_hits;
    total.launches += part.launches;
}

/// All but the results.
RunRecord joined_record(const ShardFolders& shards, Words& problems) {
    const RunRecord& first = shards.front().run;
    RunRecord run{.kind = first.kind,
                  .started = first.started,
                  .selection = first.selection,
                  .suite = first.suite,
                  .toolkits = first.toolkits};
    for (const ShardFolder& shard : shards) {
        const RunRecord& part = shard.run;
        run.started = std::min(run.started, part.started);
        for (const auto list :
             {&RunRecord::profiles, &RunRecord::archs, &RunRecord::gpus, &RunRecord::warnings}) {
            for (const std::string& word : part.*list) add_once(run.*list, word);
        }
        add_costs(run.costs, part.costs);
        run.planned_cells += std::max(part.planned_cells, part.results.size());
        if (part.results.size() < part.planned_cells) {
            problems.push_back(fmt::format("{} in `{}` stopped after {} of {} cells", shard.name(),
                                           shard.folder.string(), part.results.size(),
                                           part.planned_cells));
        }
    }
    if (const std::size_t missing = first.shard.count - shards.size()) {
        problems.push_back(missing_shards_text(shards));
        // An estimate, by which every reader sees that the run is not whole.
        run.planned_cells += missing * std::max<std::size_t>(run.planned_cells / shards.size(), 1);
    }
    return run;
}

void copy_repros(ShardFolder& shard, stored::ReproCopier& copier, Words& warnings) {
    for (Result& cell : shard.run.results) {
        if (!cell.failure || !cell.failure->exhibit || cell.failure->exhibit->repro.empty())
            continue;
        Failure failure = *cell.failure;
        Exhibit exhibit = *failure.exhibit;
        exhibit.repro = copier.copy(shard.folder, shard.run.shard.index, exhibit.repro);
        if (exhibit.repro.empty()) {
            warnings.push_back(fmt::format("`{}` does not hold its repro `{}`",
                                           shard.folder.string(), failure.exhibit->repro));
        }
        failure.exhibit = std::make_shared<const Exhibit>(std::move(exhibit));
        cell.failure = std::make_shared<const Failure>(std::move(failure));
    }
}

/// The programs that a campaign's warnings name.
void copy_doubts(const ShardFolder& shard, stored::ReproCopier& copier) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(shard.folder / "doubts", ignored)) {
        copier.copy(shard.folder, shard.run.shard.index, "doubts" / entry.path().filename());
    }
}

/// Line by line as they are, which keeps the fields of later versions.
void append_result_lines(const fs::path& from, const fs::path& to) {
    std::ifstream input(from, std::ios::binary);
    std::ofstream output(to, std::ios::binary | std::ios::app);
    for (std::string line; std::getline(input, line);) {
        if (!trim(line).empty()) output << line << '\n';
    }
    output.close();
    if (!input.eof() || !output) {
        throw_system_error(fmt::format("copy `{}` to `{}`", from.string(), to.string()), errno);
    }
}

}  // namespace

MergeOutcome merge_runs(const std::vector<fs::path>& folders, const fs::path& out) {
    Words left_out;
    ShardFolders shards = read_shards(folders, out, left_out);
    MergeOutcome merged;
    RunRecord& run = merged.run;
    run = joined_record(shards, merged.problems);
    // A killed attempt beside its finished repeat takes nothing from the run.
    Words& for_left_out = merged.problems.empty() ? run.warnings : merged.problems;
    for_left_out.insert(for_left_out.end(), left_out.begin(), left_out.end());
    run.warnings.insert(run.warnings.end(), merged.problems.begin(), merged.problems.end());

    stored::LaterFields later_fields;
    std::size_t cell_count = 0;
    for (const ShardFolder& shard : shards) {
        std::error_code ignored;
        if (fs::equivalent(shard.folder / "results.jsonl", out / "results.jsonl", ignored)) {
            throw UsageError(fmt::format("`{}` and `{}` share one `results.jsonl`", out.string(),
                                         shard.folder.string()),
                             "give `--out` a folder of its own");
        }
        later_fields.collect(shard.folder);
        cell_count += shard.run.results.size();
    }

    const OutputFolder output(out);
    stored::ReproCopier copier(out, folders);
    run.results.reserve(cell_count);
    for (ShardFolder& shard : shards) {
        copy_repros(shard, copier, run.warnings);
        if (run.kind == "fuzz") copy_doubts(shard, copier);
        append_result_lines(shard.folder / "results.jsonl", out / "results.jsonl");
        std::ranges::move(shard.run.results, std::back_inserter(run.results));
        shard.run.results = std::vector<Result>();
    }
    output.finish(run, group_findings(run.results));
    later_fields.restore(out);
    return merged;
}

}  // namespace miscue
