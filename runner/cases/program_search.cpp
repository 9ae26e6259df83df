#include "runner/cases/program_search.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "base/tokens/tokens.hpp"
#include "runner/cases/case_header.hpp"
#include "runner/cases/source_limits.hpp"

namespace miscue {
namespace {

using Paths = std::vector<fs::path>;

bool is_source_name(const fs::path& path) {
    const Words endings{".cu", ".cpp", ".cc", ".cxx", ".c"};
    return std::ranges::count(endings, path.extension().string()) > 0;
}

bool defines_main(std::string_view text) {
    std::vector<Token> tokens = tokenise(text);
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::comment; });
    return std::ranges::adjacent_find(tokens, [](const Token& name, const Token& next) {
               return name.text == "main" && next.text == "(";
           }) != tokens.end();
}

/// Sorted. Hidden entries, links to folders, and CMake's build folders are left out.
Paths entries_of(const fs::path& folder) {
    std::error_code error;
    Paths entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const fs::path& path = entry.path();
        std::error_code ignored;
        const bool wanted =
            entry.is_directory(ignored)
                ? !entry.is_symlink() && !fs::exists(path / "CMakeCache.txt", ignored)
                : is_source_name(path);
        if (wanted && !path.filename().string().starts_with('.')) entries.push_back(path);
    }
    if (error)
        throw UsageError(fmt::format("cannot read `{}`: {}", folder.string(), error.message()));
    std::ranges::sort(entries);
    return entries;
}

void add_sources_under(const fs::path& folder, Paths& sources) {
    for (const fs::path& entry : entries_of(folder)) {
        if (fs::is_directory(entry)) {
            add_sources_under(entry, sources);
        } else {
            sources.push_back(entry);
        }
    }
}

/// `what` is for the message.
void require_file(const fs::path& path, const std::string& what, const std::string& location) {
    std::error_code error;
    if (fs::is_regular_file(path, error)) return;
    Words neighbours;
    for (const auto& entry : fs::directory_iterator(fs::absolute(path).parent_path(), error)) {
        neighbours.push_back(entry.path().filename());
    }
    std::ranges::sort(neighbours);
    const std::string nearest = nearest_name(path.filename().string(), neighbours);
    const bool suggests = !nearest.empty() && nearest != path.filename();
    throw UsageError(fmt::format("there is no {} `{}`", what, path.string()),
                     suggests ? fmt::format("did you mean `{}`?", nearest) : "", location);
}

/// `-O2` for `-O2`, and `-DN_4-G` for `-DN=4 -G`.
std::string variant_ending(const HeaderWords& flags) {
    std::string ending;
    for (const HeaderWord& flag : flags) {
        if (!flag.text.starts_with('-')) ending += '-';
        for (const char c : flag.text) {
            ending += std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' ? c : '_';
        }
    }
    return ending;
}

class ProgramSearch {
public:
    void add_path(const fs::path& path) {
        std::error_code ignored;
        if (!fs::is_directory(path, ignored)) {
            require_file(path, "file or folder", "");
            add_case(path, path, {});
            return;
        }
        const std::size_t before = visits_;
        add_folder(path);
        if (visits_ > before) return;
        throw UsageError(fmt::format("the folder `{}` holds no case", path.string()),
                         "a case is a source with a `main` or with a `// miscue-case: 1` header");
    }

    FoundPrograms finish() {
        std::map<std::string, int> uses;
        for (const ProgramCase& found : cases_) ++uses[found.name];
        for (ProgramCase& found : cases_) {
            if (uses[found.name] > 1) found.name = found.origin.string() + found.variant;
        }
        FoundPrograms result{.cases = std::move(cases_)};
        for (const fs::path& source : helpers_) {
            if (used_.contains(fs::weakly_canonical(source))) continue;
            result.warnings.push_back(fmt::format(
                "`{}` has no `main` and no header, and no case names it", source.string()));
        }
        return result;
    }

private:
    struct Source {
        CaseHeader header;
        bool leads = false;  ///< It has a header or a `main`.
    };

    const Source& read(const fs::path& path) {
        if (const auto known = sources_.find(path); known != sources_.end()) return known->second;
        require_within_limits(path);
        const auto text = fs::is_regular_file(path) ? try_read_file(path) : std::nullopt;
        if (!text) throw UsageError(fmt::format("cannot read `{}`", path.string()));
        CaseHeader header = read_case_header(*text, path);
        const bool leads = header.present || defines_main(*text);
        return sources_[path] = {std::move(header), leads};
    }

    void add_folder(const fs::path& folder) {
        Paths leaders;
        Paths others;
        add_sources_under(folder, others);
        std::ranges::copy_if(others, std::back_inserter(leaders),
                             [&](const fs::path& source) { return read(source).leads; });
        const Paths entries = entries_of(folder);
        if (leaders.size() == 1 && others.size() > 1 &&
            std::ranges::count(entries, leaders[0]) > 0) {
            std::erase(others, leaders[0]);
            add_case(folder, leaders[0], others);
            return;
        }
        for (const fs::path& entry : entries) {
            if (fs::is_directory(entry)) {
                add_folder(entry);
            } else if (read(entry).leads) {
                add_case(entry, entry, {});
            } else {
                helpers_.push_back(entry);
            }
        }
    }

    /// `others` are built too, unless the header says which files are.
    void add_case(const fs::path& origin, const fs::path& leader, const Paths& others) {
        ++visits_;
        fs::path whole = fs::absolute(origin).lexically_normal();
        if (!whole.has_filename()) whole = whole.parent_path();
        if (!leaders_.insert(fs::absolute(leader).lexically_normal()).second) return;
        ProgramCase made{.family = whole.parent_path().filename(),
                         .origin = origin.lexically_normal(),
                         .folder = fs::canonical(fs::absolute(leader).parent_path()),
                         .files = {leader.filename()},
                         .header = read(leader).header};
        made.name =
            made.family + "/" + (origin == leader ? whole.stem() : whole.filename()).string();
        add_files(made, leader.parent_path(), others);
        if (made.header.variants.empty()) cases_.push_back(made);
        std::set<std::string> endings;
        for (const HeaderWords& flags : made.header.variants) {
            ProgramCase& variant = cases_.emplace_back(made);
            variant.variant = variant_ending(flags);
            variant.name += variant.variant;
            variant.header.flags.insert(variant.header.flags.end(), flags.begin(), flags.end());
            if (endings.insert(variant.variant).second) continue;
            throw UsageError(fmt::format("two variants get the name `{}`", variant.name), "",
                             flags.front().location);
        }
    }

    void add_files(ProgramCase& made, const fs::path& folder, const Paths& others) {
        const CaseHeader& header = made.header;
        const auto use = [&](const HeaderWord& word) {
            require_file(folder / word.text, "file", word.location);
            return *used_.insert(fs::canonical(folder / word.text)).first;
        };
        std::set<fs::path> taken{fs::canonical(made.folder / made.files.front())};
        if (header.input) use(*header.input);
        for (const HeaderWord& word : header.library) taken.insert(use(word));
        if (header.files) {
            for (const HeaderWord& word : *header.files) {
                if (taken.insert(use(word)).second) made.files.emplace_back(word.text);
            }
            return;
        }
        for (const fs::path& other : others) {
            if (!taken.insert(fs::canonical(other)).second) continue;
            made.files.push_back(other.lexically_relative(folder));
        }
    }

    std::map<fs::path, Source> sources_;
    std::set<fs::path> leaders_;
    std::set<fs::path> used_;
    Paths helpers_;
    std::size_t visits_ = 0;
    ProgramCases cases_;
};

}  // namespace

FoundPrograms find_program_cases(const Words& paths) {
    ProgramSearch search;
    for (const std::string& path : paths) {
        if (path.empty()) throw UsageError("the name of a case's file is empty");
        search.add_path(path);
    }
    return search.finish();
}

ProgramCases shipped_program_cases(const fs::path& folder) {
    try {
        Words families;
        for (const fs::path& entry : entries_of(folder)) families.push_back(entry);
        ProgramCases cases = find_program_cases(families).cases;
        for (ProgramCase& shipped : cases) shipped.origin.clear();
        return cases;
    } catch (const UsageError& error) {
        throw SetupError(fmt::format("cannot use the shipped cases: {}", error.what()),
                         "build or install miscue again", error.location());
    }
}

}  // namespace miscue
