#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "runner/pack/packer_parts.hpp"

namespace miscue {
namespace {

void pack_file(OpenPack& pack, const fs::path& file) {
    const std::string name = packed_path(file);
    if (!pack.contents.files.contains(name)) {
        pack.contents.files[name] = pack.archive.add(read_file(file));
    }
}

bool is_worth_packing(const fs::path& path) {
    std::error_code ignored;
    return !path.filename().native().starts_with('.') && ::access(path.c_str(), R_OK) == 0 &&
           !fs::exists(path / "CMakeCache.txt", ignored) &&
           !fs::exists(path / "results.jsonl", ignored) && !starts_like_pack(path);
}

/// A program may open any file beside it. Goes level by level, smallest first, within a budget.
void pack_folder(OpenPack& pack, const fs::path& top) {
    std::size_t entries_left = 1000;
    std::uintmax_t bytes_left = std::uintmax_t{32} << 20;
    bool is_whole = true;
    std::vector<fs::path> folders{top};
    for (std::size_t next = 0; next < folders.size(); ++next) {
        std::set<std::pair<std::uintmax_t, fs::path>> entries;
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folders[next], ignored)) {
            const bool is_file = entry.is_regular_file(ignored);
            const bool is_folder = entry.is_directory(ignored) && !entry.is_symlink(ignored);
            if ((is_file || is_folder) && is_worth_packing(entry)) {
                entries.emplace(is_file ? entry.file_size(ignored) : 0, entry.path());
            }
        }
        for (const auto& [size, path] : entries) {
            if (entries_left == 0 || size > bytes_left) {
                is_whole = false;
                break;
            }
            --entries_left;
            bytes_left -= size;
            if (fs::is_directory(path, ignored)) {
                folders.push_back(path);
            } else {
                pack_file(pack, path);
            }
        }
    }
    if (is_whole) return;
    pack.contents.warnings.push_back(fmt::format(
        "the pack holds only part of `{}`; a file that a case names in `args` is always packed",
        top.string()));
}

void pack_named_files(OpenPack& pack, const ProgramCase& source) {
    const CaseHeader& header = source.header;
    for (const fs::path& file : source.files) pack_file(pack, source.folder / file);
    for (const HeaderWord& member : header.library) pack_file(pack, source.folder / member.text);
    if (header.input) pack_file(pack, source.folder / header.input->text);
    for (const std::string& argument : header.arguments) {
        for (const fs::path file : {argument, argument.substr(argument.find('=') + 1)}) {
            std::error_code ignored;
            if (file.is_relative() && fs::is_regular_file(source.folder / file, ignored)) {
                pack_file(pack, source.folder / file);
            }
        }
    }
}

}  // namespace

void pack_manifest(OpenPack& pack) {
    std::set<std::string> batches;
    for (const BatchSelection& selection : pack.order.plan.batches) {
        batches.insert(selection.batch->name);
        for (const Case* member : selection.cases) pack.contents.kernels.push_back(member->name);
    }
    const fs::path& folder = pack.order.manifest_folder;
    auto manifest = nlohmann::json::parse(read_file(folder / "manifest.json"));
    auto kept = nlohmann::json::array();
    for (nlohmann::json& entry : manifest.at("cases")) {
        if (!batches.contains(entry.at("batch"))) continue;
        const std::string source = entry.at("source");
        pack.contents.files["cases/" + source] = pack.archive.add(read_file(folder / source));
        kept.push_back(std::move(entry));
    }
    manifest["cases"] = std::move(kept);
    pack.contents.files["cases/manifest.json"] = pack.archive.add(manifest.dump());
}

void pack_case_files(OpenPack& pack) {
    std::set<const ProgramCase*> cases;
    std::set<fs::path> folders;
    for (const ProgramCell& cell : pack.order.plan.programs) {
        const ProgramCase& source = *cell.source;
        if (!cases.insert(&source).second) continue;
        pack.contents.programs.push_back({source.name, source.family, source.origin, source.variant,
                                          source.folder, source.files,
                                          texts_of(source.header.flags)});
        pack_named_files(pack, source);
        if (cell.runs && folders.insert(source.folder).second) pack_folder(pack, source.folder);
    }
}

}  // namespace miscue
