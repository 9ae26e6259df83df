#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "runner/stored/json_file.hpp"

namespace miscue::stored {

/// The members of `run.json` and `findings.jsonl` that this version does not know, on their way
/// through a merge. Where shards disagree, the first wins.
class LaterFields {
public:
    void collect(const std::filesystem::path& folder);

    /// Adds them to the files of a finished run.
    void restore(const std::filesystem::path& folder) const;

private:
    Json of_run_ = Json::object();
    std::map<std::string, Json> of_findings_;  ///< By signature.
};

}  // namespace miscue::stored
