#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace miscue::stored {

/// Whether `path` is `folder` or lies under it, once links are followed.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Gathers the `repro` files of shards in the merged folder. Each keeps its path if that is free.
class ReproCopier {
public:
    ReproCopier(std::filesystem::path out, const std::vector<std::filesystem::path>& inputs);

    /// Gives the path under the merged folder; empty if the shard does not hold the file.
    std::string copy(const std::filesystem::path& shard, unsigned shard_index,
                     const std::string& repro);

private:
    [[nodiscard]] bool is_free(const std::filesystem::path& place) const;
    [[nodiscard]] bool holds_the_same(const std::filesystem::path& place,
                                      const std::filesystem::path& file) const;

    std::filesystem::path out_;
    std::vector<std::filesystem::path> inputs_;
    std::map<std::filesystem::path, std::filesystem::path> places_;  ///< By what was copied there.
    std::vector<std::filesystem::path> taken_;
};

}  // namespace miscue::stored
