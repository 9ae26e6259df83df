// A campaign as the results that every report is made from.
#pragma once

#include <filesystem>

#include "runner/fuzz/columns.hpp"
#include "runner/fuzz/ledger.hpp"

namespace miscue::fuzz {

/// Where a specimen's program goes, under the campaign's folder.
std::string path_of(const Specimen& specimen);

/// Writes the program there, below a comment on the fault and how to build it.
void write_program(const Specimen& specimen, const Columns& columns,
                   const std::filesystem::path& folder);

/// Writes the doubts, and each finding's look-alikes into a folder named after it under `alike/`.
void write_other_programs(const Ledger& ledger, const Columns& columns,
                          const std::filesystem::path& folder);

/// A cell for each finding in each column that shows it. The programs that passed are one cell in
/// each column, since a night has millions.
std::vector<Result> results_of(const Ledger& ledger, const Columns& columns,
                               const std::filesystem::path& folder);

/// What a reader of the findings must know of the failures that are not among them.
Words warnings_of(const Ledger& ledger);

}  // namespace miscue::fuzz
