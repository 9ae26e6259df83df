// All that a campaign knows, which is all that it needs to go on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/results/run_record.hpp"
#include "runner/fuzz/specimen.hpp"

namespace miscue::fuzz {

struct Counts {
    std::map<std::string, std::uint64_t> passed;  ///< Kernels, by column.
    /// Those whose PTX was right, but whose machine code the column's engine could not run.
    std::map<std::string, std::uint64_t> passed_on_ptx_only;
    std::uint64_t kernels = 0;
    std::uint64_t lines = 0;
    std::uint64_t unsupported = 0;
    std::uint64_t failures = 0;
    std::uint64_t explained = 0;   ///< Failures that hold a known shape, and were not reduced.
    std::uint64_t dropped = 0;     ///< Failures for which there was no room.
    std::uint64_t batch_only = 0;  ///< Failures that went away in a file of their own.
    double seconds = 0;
    double hunting_cpu_seconds = 0;  ///< With that of its compilers, and the wait for nvdisasm.
    double hunting_compiler_cpu_seconds = 0;
    std::uint64_t batches = 0;
    std::uint64_t hunting_builds = 0;  ///< More than the batches, since one that fails is halved.
};

struct Ledger {
    std::uint64_t seed = 0;
    bool is_seed_drawn = false;  ///< The shards of such a command each have their own.
    Shard shard;
    std::string matrix;            ///< A digest of the toolkits, profiles, archs and engines.
    std::uint64_t next_batch = 0;  ///< Among this shard's.
    /// Earlier ones that were cut short, each with the number of its programs that are counted.
    std::map<std::uint64_t, std::uint64_t> open_batches;
    Counts counts;
    std::vector<Lead> leads;
    std::vector<Specimen> specimens;

    /// For each cause that has one, the first specimen that was upheld.
    [[nodiscard]] std::vector<const Specimen*> findings() const;
    /// For each cause that has none, the first that was reviewed.
    [[nodiscard]] std::vector<const Specimen*> doubts() const;
    /// Those that were grouped with a finding by their shape, and so may yet be other faults.
    [[nodiscard]] std::vector<const Specimen*> look_alikes() const;
    /// Every column that it speaks of.
    [[nodiscard]] std::set<std::string> column_names() const;
    /// The leads, and the causes that have had no review.
    [[nodiscard]] std::size_t open_count() const;
};

/// Nothing if there is no such file. Throws `UsageError`, naming it, if it is damaged or newer.
/// Leads of another version of the language are dropped, since their seeds mean other programs.
std::optional<Ledger> read_ledger(const std::filesystem::path& file);

void write_ledger(const std::filesystem::path& file, const Ledger& ledger);

}  // namespace miscue::fuzz
