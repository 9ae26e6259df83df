#include "runner/pack/pack.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/support/suggest.hpp"
#include "runner/cases/case_header.hpp"
#include "runner/cases/selection.hpp"

namespace miscue {
namespace {

bool is_called(const Toolkit& toolkit, const std::string& name) {
    if (toolkit.name == name || (toolkit.version + ".").starts_with(name + ".")) return true;
    std::error_code ignored;
    for (const fs::path& path : {fs::path(name), fs::weakly_canonical(name, ignored)}) {
        if (toolkit.nvcc == path || toolkit.nvcc == path / "bin/nvcc") return true;
    }
    return false;
}

/// The values of one axis that the pack has, and those of them that are wanted.
class PackAxis {
public:
    PackAxis(const char* what, const Words& wanted) : what_(what), wanted_(wanted) {}

    template <typename Fits>
    bool keeps(const std::string& value, Fits fits) {
        add_once(offered_, value);
        bool kept = wanted_.empty();
        for (const std::string& name : wanted_) {
            if (!fits(name)) continue;
            found_.insert(name);
            kept = true;
        }
        return kept;
    }

    bool keeps(const std::string& value) {
        return keeps(value, [&](const std::string& name) { return name == value; });
    }

    void require_all_found(const fs::path& pack) const {
        for (const std::string& name : wanted_) {
            if (found_.contains(name)) continue;
            throw UsageError(
                fmt::format("the pack `{}` has no {} `{}`", pack.string(), what_, name),
                fmt::format("it has `{}`", join(offered_, "`, `")));
        }
    }

private:
    const char* what_;
    const Words& wanted_;
    Words offered_;
    std::set<std::string> found_;
};

}  // namespace

bool is_meant_as_pack(const fs::path& path) {
    std::error_code ignored;
    return starts_like_pack(path) ||
           (path.extension() == ".pack" && !fs::is_directory(path, ignored));
}

Pack::Pack(const fs::path& path) : archive_(path) {
    const std::string root = archive_.root();
    try {
        contents_ = decode_contents(root);
    } catch (const std::exception& error) {
        throw damaged_pack(path, error.what());
    }
    unpack_files();
    try {
        manifest_.emplace(folder() / "cases");
        for (const PackedCase& packed : contents_.programs) add_program(packed);
    } catch (const std::exception& error) {
        throw UsageError(fmt::format("cannot use the pack `{}`: {}", path.string(), error.what()),
                         "run it with the miscue that made it");
    }
}

void Pack::unpack_files() {
    for (const auto& [name, blob] : contents_.files) {
        const fs::path file = name;
        if (file.is_absolute() || !file.has_filename() || name.find('\0') != std::string::npos ||
            std::ranges::count(file, fs::path("..")) > 0) {
            throw damaged_pack(path(), fmt::format("`{}` lies outside it", name));
        }
        create_folders((folder() / file).parent_path());
        write_file(folder() / file, read(blob));
    }
}

void Pack::add_program(const PackedCase& packed) {
    ProgramCase source{.name = packed.name,
                       .family = packed.family,
                       .origin = packed.origin,
                       .variant = packed.variant,
                       .folder = unpacked(packed.folder)};
    const auto moved = [&](const fs::path& file) {
        return unpacked(packed.folder / file).lexically_relative(source.folder);
    };
    for (const fs::path& file : packed.files) source.files.push_back(moved(file));
    const fs::path first = source.files.at(0);
    CaseHeader& header = source.header = read_case_header(read_file(source.folder / first), first);
    if (header.input) header.input->text = moved(header.input->text);
    header.flags.clear();
    for (const std::string& flag : packed.flags) header.flags.push_back({flag});
    programs_.push_back(std::move(source));
}

void Pack::check_cases_of(const PackFilter& filter) const {
    std::map<std::string, std::string> families;
    const std::set<std::string_view> kernels(contents_.kernels.begin(), contents_.kernels.end());
    for (const Case& member : manifest_->cases()) {
        if (kernels.contains(member.name)) families[member.name] = member.family;
    }
    for (const ProgramCase& source : programs_) families[source.name] = source.family;
    for (const std::string& glob : filter.cases) {
        Words names;
        bool matches = false;
        for (const auto& [name, family] : families) {
            matches = matches || is_selected(name, family, true, {glob});
            names.push_back(name);
        }
        if (matches) continue;
        throw SetupError(
            fmt::format("no case of the pack `{}` matches `{}`", path().string(), glob),
            fmt::format("did you mean `{}`?", nearest_name(glob, names)));
    }
}

Plan Pack::plan(const PackFilter& filter, const gpu::Greeting& gpus,
                std::optional<EngineKind> wanted) const {
    if (!filter.cases.empty()) check_cases_of(filter);
    PackAxis toolkits("toolkit", filter.toolkits);
    PackAxis profiles("profile", filter.profiles);
    PackAxis archs("arch", filter.archs);
    const auto keeps = [&](const Recipe& recipe) {
        const Toolkit& toolkit = *recipe.toolkit;
        const bool has_toolkit = toolkits.keeps(
            toolkit.name, [&](const std::string& name) { return is_called(toolkit, name); });
        const bool has_profile = profiles.keeps(recipe.profile.name);
        return archs.keeps(recipe.arch.name()) && has_toolkit && has_profile;
    };

    std::vector<Recipe> recipes;
    for (const PackedRecipe& packed : contents_.recipes) {
        if (keeps(packed.recipe)) recipes.push_back(packed.recipe);
    }
    const std::set<std::string> packed_kernels(contents_.kernels.begin(), contents_.kernels.end());
    Cases kernels = manifest_->select(false, filter.cases);
    std::erase_if(kernels, [&](const Case* member) {
        return filter.only == "programs" || recipes.empty() ||
               !packed_kernels.contains(member->name);
    });
    Plan made = make_plan(*manifest_, kernels, std::move(recipes), gpus, wanted);

    std::map<std::string_view, const ProgramCase*> by_name;
    for (const ProgramCase& source : programs_) by_name.emplace(source.name, &source);
    for (const PackedCell& cell : contents_.cells) {
        const ProgramCase* source = by_name[cell.case_name];
        if (source == nullptr) throw damaged_pack(path(), "a case is missing");
        const Recipe& recipe = cell.recipe.recipe;
        if (!keeps(recipe) || filter.only == "kernels" ||
            !is_selected(source->name, source->family, true, filter.cases)) {
            continue;
        }
        made.programs.push_back(
            {source, cell.runs ? make_column(recipe, gpus, wanted) : Column{recipe}, cell.runs});
    }
    for (const PackAxis* axis : {&toolkits, &profiles, &archs}) axis->require_all_found(path());
    if (made.cell_count() == 0) {
        throw SetupError(
            fmt::format("these flags leave no cell of the pack `{}`", path().string()));
    }
    return made;
}

}  // namespace miscue
