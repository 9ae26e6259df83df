// An open pack, which stands in for the toolkits and the installed cases.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/pack/archive.hpp"
#include "runner/pack/contents.hpp"
#include "runner/plan/plan.hpp"

namespace miscue {

/// Narrows a pack. An empty list keeps all.
struct PackFilter {
    Words cases;       ///< As `--filter`.
    std::string only;  ///< As `--only`.
    Words toolkits;    ///< Versions, or paths on the machine that made the pack.
    Words profiles;
    Words archs;
};

/// Whether a path that was given as a case is meant as a pack.
bool is_meant_as_pack(const fs::path& path);

class Pack {
public:
    /// Unpacks the cases into a temporary folder. Throws as `Archive` does.
    explicit Pack(const fs::path& path);

    /// Throws `UsageError` for a toolkit, profile or arch that the pack lacks, and `SetupError` if
    /// no cell is left. This must outlive the plan.
    [[nodiscard]] Plan plan(const PackFilter& filter, const gpu::Greeting& gpus,
                            std::optional<EngineKind> wanted) const;

    [[nodiscard]] const PackContents& contents() const { return contents_; }
    [[nodiscard]] const Manifest& manifest() const { return *manifest_; }
    [[nodiscard]] const fs::path& folder() const { return folder_.path(); }
    [[nodiscard]] const fs::path& path() const { return archive_.path(); }
    std::string read(const std::string& blob) { return archive_.read(blob); }

    /// Where a program's file lies now.
    [[nodiscard]] fs::path unpacked(const fs::path& original) const {
        return folder() / packed_path(original);
    }

private:
    void unpack_files();
    void add_program(const PackedCase& packed);
    void check_cases_of(const PackFilter& filter) const;

    Archive archive_;
    PackContents contents_;
    TempFolder folder_;
    std::optional<Manifest> manifest_;
    ProgramCases programs_;
};

}  // namespace miscue
