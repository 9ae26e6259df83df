#include "runner/suspects/suspects.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/program/diagnostics.hpp"
#include "runner/suspects/inline_ptx.hpp"
#include "runner/suspects/pointer_casts.hpp"
#include "runner/suspects/punning.hpp"

namespace miscue {
namespace {

/// Remembers which files are the user's, since a launch names few of them many times.
class UsersFiles {
public:
    explicit UsersFiles(const ProgramBuilder& builder) : builder_(builder) {}

    /// The real path; empty if the file is not the user's.
    const std::string& path_of(const std::string& file) {
        const auto [entry, is_new] = paths_.try_emplace(file);
        if (is_new && builder_.is_users_file(file)) entry->second = builder_.real_path(file);
        return entry->second;
    }

    template <typename Places>
    Places users_among(const Places& places) {
        Places kept;
        for (const SourcePlace& place : places) {
            const std::string& path = path_of(place.file);
            if (!path.empty()) kept.insert(kept.end(), {path, place.line});
        }
        return kept;
    }

private:
    const ProgramBuilder& builder_;
    std::map<std::string, std::string> paths_;
};

/// The CUDA sources as the device's compiler read them, then the host's sources as they are.
UserCode code_of(ProgramBuilder& builder, UsersFiles& files) {
    std::string text;
    for (const DeviceModule& module : builder.device_code({}).modules) {
        for (const fs::path& file : module.preprocessed) text += try_read_file(file).value_or("");
    }
    for (const fs::path& source : builder.host_sources()) {
        text +=
            fmt::format("\n# 1 \"{}\"\n{}", source.string(), try_read_file(source).value_or(""));
    }
    return {text, [&](const std::string& file) { return files.path_of(file); }};
}

std::optional<std::vector<PtxText>> compiled_blocks(ProgramBuilder& builder) {
    std::string ptx;
    for (const DeviceModule& module : builder.device_code({}).modules) {
        if (!module.ptx_is_final) return std::nullopt;
        ptx += join(module.ptx, "\n");
    }
    return inline_blocks_in(ptx);
}

/// nvcc warns at the closing brace, which only a thread that falls off the end executes.
std::optional<Suspect> find_missing_return(const std::string& warnings, const Lines& executed,
                                           UsersFiles& files) {
    for (const std::string_view line : split(warnings, '\n')) {
        const LocatedLine warning = split_location(line);
        if (!mentions(warning.rest, {"missing return statement", "should return a value"}))
            continue;
        const SourcePlace place{files.path_of(std::string(warning.file)), warning.line};
        if (!executed.contains(place)) continue;
        return Suspect{"missing-return", place,
                       fmt::format("`{}` may end here without returning a value",
                                   quoted_name_in(warning.rest)),
                       "return a value on every path"};
    }
    return std::nullopt;
}

/// The attribute may stand on a declaration, far from the code that ran.
std::optional<Suspect> find_promising_attribute(const UserCode& code) {
    const Words promises{"const", "pure", "malloc", "nv_pure"};
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code.at(i) != "__attribute__" && (code.at(i) != "[" || code.at(i + 1) != "[")) continue;
        const std::size_t end =
            code.partner(code.at(i) == "[" ? i : std::min(i + 1, code.size() - 1));
        for (std::size_t word = i; word < end && end < code.size(); ++word) {
            if (std::ranges::count(promises, without(code.at(word), "__")) == 0) continue;
            return Suspect{
                "attribute", code.place_of(word),
                fmt::format("the attribute `{}` makes a promise about memory that nothing checks",
                            code.at(word)),
                "remove the attribute, and check again"};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<Suspect> find_suspect(ProgramBuilder& builder, const simulator::Observations& seen,
                                    const std::string& warnings) {
    UsersFiles files(builder);
    const Lines executed = files.users_among(seen.executed_lines);
    const bool hides_warnings = std::ranges::any_of(builder.flags().compile, [](const auto& flag) {
        return flag == "-w" || contains(flag, "suppress");
    });
    const std::string& all_warnings =
        hides_warnings ? builder.device_code({.debug = true}).warnings : warnings;
    if (auto suspect = find_missing_return(all_warnings, executed, files)) return suspect;

    const UserCode code = code_of(builder, files);
    if (auto suspect = find_unsound_ptx(code, executed, compiled_blocks(builder))) return suspect;

    if (auto suspect = find_promising_attribute(code)) return suspect;

    std::vector<RetypedAccess> accesses;
    accesses.reserve(seen.retyped_accesses.size());
    for (const simulator::Event& event : seen.retyped_accesses) {
        accesses.push_back({files.users_among(event.places),
                            !event.places.empty() && files.path_of(event.places[0].file).empty()});
    }
    return find_punning(code, executed, accesses);
}

std::optional<Suspect> find_restrict(ProgramBuilder& builder, const simulator::Observations& seen) {
    UsersFiles files(builder);
    const Lines executed = files.users_among(seen.executed_lines);
    const UserCode code = code_of(builder, files);
    std::optional<std::size_t> nearest;
    unsigned least = std::numeric_limits<unsigned>::max();
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code.at(i) != "__restrict__" && code.at(i) != "__restrict") continue;
        if (!nearest) nearest = i;
        const SourcePlace& place = code.place_of(i);
        const UserCode::Function* function = code.function_at(i);
        if (function != nullptr && code.touches(*function, executed)) {
            nearest = i;
            break;
        }
        const auto next = executed.lower_bound(place);
        if (next != executed.end() && next->file == place.file && next->line - place.line < least) {
            least = next->line - place.line;
            nearest = i;
        }
    }
    if (nearest) {
        return Suspect{
            "restrict", code.place_of(*nearest),
            "`__restrict__` promises that no other pointer, in any thread, reaches memory "
            "that is written",
            "remove `__restrict__` from pointers to memory that is shared"};
    }
    if (std::ranges::count(builder.flags().compile, "-restrict") == 0) return std::nullopt;
    return Suspect{"restrict", executed.empty() ? SourcePlace{} : *executed.begin(),
                   "`-restrict` promises that no two pointer arguments reach the same memory",
                   "leave out `-restrict`"};
}

std::optional<SourcePlace> find_assumption(ProgramBuilder& builder,
                                           const simulator::Observations& seen) {
    UsersFiles files(builder);
    const Lines executed = files.users_among(seen.executed_lines);
    const UserCode code = code_of(builder, files);
    const Words assumptions{"__builtin_assume", "__assume", "__builtin_assume_aligned",
                            "__builtin_unreachable"};
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (std::ranges::count(assumptions, code.at(i)) == 0) continue;
        const UserCode::Function* function = code.function_at(i);
        if (function != nullptr && code.touches(*function, executed)) return code.place_of(i);
    }
    return std::nullopt;
}

std::optional<SourcePlace> find_const_declaration(ProgramBuilder& builder,
                                                  const std::string& name) {
    UsersFiles files(builder);
    const UserCode code = code_of(builder, files);
    // Seen from the name, a `*` comes before the `const` of what a pointer points to.
    const Words ends{"", ";", "{", "}", "*", "="};
    for (std::size_t i = 0; i < code.size(); ++i) {
        if (code.at(i) != name || code.function_at(i) != nullptr) continue;
        for (std::size_t word = i; std::ranges::count(ends, code.at(word)) == 0; --word) {
            if (code.at(word) == "const" || code.at(word) == "constexpr") return code.place_of(i);
        }
    }
    return std::nullopt;
}

bool may_use_packed_member(ProgramBuilder& builder, const SourcePlace& place) {
    UsersFiles files(builder);
    const UserCode code = code_of(builder, files);
    const bool packs = contains(code.text(), "pragma pack") ||
                       std::ranges::any_of(code.tokens(), [](const Token& token) {
                           return token.text == "packed" || token.text == "__packed__";
                       });
    return packs && std::ranges::any_of(code.tokens_on(place), [&](std::size_t index) {
               return code.at(index) == "." || code.at(index) == "->";
           });
}

std::optional<SourcePlace> find_host_pointer_cast(ProgramBuilder& builder) {
    UsersFiles files(builder);
    const UserCode code = code_of(builder, files);
    for (const std::size_t cast : retyping_casts_in(code)) {
        const UserCode::Function* function = code.function_at(cast);
        if (function != nullptr && function->is_for_host) return code.place_of(cast);
    }
    return std::nullopt;
}

}  // namespace miscue
