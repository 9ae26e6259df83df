// What the reports show of a failing case: its text, and pictures of its wrong images.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "base/support/memo.hpp"
#include "runner/judge/compare.hpp"

namespace miscue {

/// For kernel cases. Cells that went wrong alike share one exhibit. Thread-safe.
class Exhibits {
public:
    /// Once the pictures have taken `picture_bytes`, further exhibits have only the source.
    explicit Exhibits(std::size_t picture_bytes = std::size_t{128} << 20)
        : picture_bytes_(picture_bytes) {}

    std::shared_ptr<const Exhibit> of(const Case& source);
    std::shared_ptr<const Exhibit> of(const Case& source, const PreparedCase& prepared,
                                      const std::vector<WrongImage>& images);

private:
    const std::size_t picture_bytes_;
    std::atomic<std::size_t> used_bytes_ = 0;
    /// By case, and digest of the wrong images.
    Memo<std::tuple<const Case*, std::string>, std::shared_ptr<const Exhibit>> made_;
};

/// For a program. Several files follow each other, each under a comment that names it. A file
/// that cannot be read, or is huge, is left out.
std::shared_ptr<const Exhibit> exhibit_of_files(const std::filesystem::path& folder,
                                                const std::vector<std::filesystem::path>& files);

}  // namespace miscue
