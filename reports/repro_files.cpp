#include "reports/repro_files.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/files.hpp"

namespace miscue {
namespace {

constexpr const char* repro_folder = "repro";

/// The end of a case's name, since a path tells more there, as letters, digits and dashes.
std::string repro_stem(std::string_view case_name) {
    constexpr std::size_t longest = 80;
    if (case_name.ends_with(".cu")) case_name.remove_suffix(3);
    std::string stem;
    for (const char c : case_name.substr(case_name.size() - std::min(case_name.size(), longest))) {
        if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
            stem += c;
        } else if (!stem.empty() && !stem.ends_with('-')) {
            stem += '-';
        }
    }
    if (stem.ends_with('-')) stem.pop_back();
    return stem.empty() ? "case" : stem;
}

std::string repro_name(std::string_view stem, std::string_view source) {
    constexpr std::size_t digits = 10;
    return fmt::format("{}-{}.cu", stem,
                       digest_of(fmt::format("{}\n{}", stem, source)).substr(0, digits));
}

fs::path repro_path(const Result& cell) {
    return fs::path(repro_folder) /
           repro_name(repro_stem(cell.case_name), cell.failure->exhibit->source);
}

bool is_file_within(const fs::path& folder, const fs::path& path) {
    std::error_code ignored;
    return !path.empty() && path.is_relative() && std::ranges::count(path, fs::path("..")) == 0 &&
           fs::is_regular_file(folder / path, ignored);
}

/// Gives the path within the folder; empty if there is no source.
std::string write_repro(const fs::path& folder, const Result& cell) {
    const std::string& source = cell.failure->exhibit->source;
    if (source.empty()) return {};
    const fs::path path = repro_path(cell);
    create_folders(folder / repro_folder);
    write_file_atomically(folder / path, source);
    return path;
}

}  // namespace

ReproFiles::ReproFiles(const fs::path& folder, std::vector<Finding> findings)
    : findings_(std::move(findings)) {
    for (Finding& finding : findings_) {
        const Result* original = finding.example;
        const std::shared_ptr<const Exhibit>& given = original->failure->exhibit;
        if (!given || is_file_within(folder, given->repro)) continue;

        auto exhibit = std::make_shared<Exhibit>(*given);
        exhibit->repro = write_repro(folder, *original);
        auto failure = std::make_shared<Failure>(*original->failure);
        failure->exhibit = std::move(exhibit);
        Result& example = examples_.emplace_back(*original);
        example.failure = std::move(failure);
        finding.example = &example;
        std::ranges::replace(finding.cells, original, finding.example);
    }
}

std::string repro_of(const fs::path& folder, const Result& cell) {
    if (!cell.failure->exhibit->repro.empty()) return cell.failure->exhibit->repro;
    const fs::path path = repro_path(cell);
    return is_file_within(folder, path) ? path.string() : "";
}

void remove_repro_files(const fs::path& folder) {
    std::error_code ignored;
    std::vector<fs::path> ours;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder / repro_folder, ignored)) {
        const std::string name = entry.path().filename();
        if (!name.ends_with(".cu") || !entry.is_regular_file(ignored)) continue;
        const std::string source = try_read_file(entry.path()).value_or("");
        if (name == repro_name(name.substr(0, name.rfind('-')), source))
            ours.push_back(entry.path());
    }
    for (const fs::path& file : ours) fs::remove(file, ignored);
    // This fails, as it should, if anything is left in it.
    if (!ours.empty() && !fs::is_symlink(folder / repro_folder, ignored)) {
        fs::remove(folder / repro_folder, ignored);
    }
}

}  // namespace miscue
