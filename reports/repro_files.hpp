// The source of each finding, as a file under `repro/` in a run's folder.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "base/results/finding.hpp"

namespace miscue {

class ReproFiles {
public:
    /// Writes the files. An exhibit whose `repro` is a file in the folder already keeps it.
    ReproFiles(const std::filesystem::path& folder, std::vector<Finding> findings);
    ReproFiles(const ReproFiles&) = delete;
    ReproFiles& operator=(const ReproFiles&) = delete;

    /// The same findings, in whose examples `repro` names a file of this folder or is empty.
    [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

private:
    std::vector<Finding> findings_;
    std::deque<Result> examples_;
};

/// The path of a cell's source within a run's folder: the one that its exhibit names, or else the
/// one that `ReproFiles` has written there. Empty if there is none. The cell must have an exhibit.
std::string repro_of(const std::filesystem::path& folder, const Result& cell);

/// Removes what `ReproFiles` wrote. A file's name ends in a digest of its name and text, so one
/// that a person added, renamed or edited is told apart, and stays.
void remove_repro_files(const std::filesystem::path& folder);

}  // namespace miscue
