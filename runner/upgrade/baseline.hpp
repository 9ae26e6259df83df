// The findings and gaps that a team has accepted. docs/comparing.md describes the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/results/comparison.hpp"
#include "base/support/text.hpp"
#include "runner/cases/version_range.hpp"

namespace miscue {

/// A cell in which an accepted finding showed. Once it passes, the finding is known to be gone.
struct Witness {
    std::string case_name;
    std::string profile;
    std::string arch;
    EngineKind engine = EngineKind::none;
};

struct BaselineEntry {
    std::string
        signature;  ///< Empty for a gap. One that ends in `...` stands for all that start so.
    std::vector<VersionRange> toolkits;
    Words cases;  ///< Names or globs. This and the next two are empty for all.
    Words profiles;
    Words archs;
    std::optional<Witness> seen;
    std::string reason;
    std::string location;  ///< `file:line`.

    [[nodiscard]] bool holds_toolkit(std::string_view toolkit) const;
    /// By its case, profile and arch.
    [[nodiscard]] bool holds_place(const Result& cell) const;
    /// By its place and signature. The cell has a failure.
    [[nodiscard]] bool describes_failure(const Result& cell) const;
};

/// Whether the text is the name or fits the glob.
bool fits_pattern(const std::string& pattern, const std::string& text);

struct Baseline {
    /// Has no entries if `file` is empty. Throws `UsageError`, with the line, for a bad file.
    static Baseline read(const std::filesystem::path& file);

    /// The entry that accepts the cell's failure; null if none does, or it has none.
    [[nodiscard]] const BaselineEntry* entry_for(const Result& cell) const;

    /// The entry that accepts that `toolkit` no longer tests the cell; null if none does.
    [[nodiscard]] const BaselineEntry* entry_for_gap(const Result& cell,
                                                     std::string_view toolkit) const;

    std::vector<BaselineEntry> findings;
    std::vector<BaselineEntry> gaps;
};

/// Appends an entry for each finding that blocks, and leaves the rest of the file as it is. Creates
/// the file if need be. Gives the number of new entries.
std::size_t accept_findings(const std::filesystem::path& file, const Comparison& comparison,
                            const std::string& reason);

}  // namespace miscue
