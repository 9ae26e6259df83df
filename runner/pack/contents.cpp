#include "runner/pack/contents.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/support/digest.hpp"

namespace nlohmann {

template <typename Value>
struct adl_serializer<std::optional<Value>> {
    static void to_json(json& stored, const std::optional<Value>& value) {
        if (value) stored = *value;
    }
    static void from_json(const json& stored, std::optional<Value>& value) {
        if (!stored.is_null()) value = stored.get<Value>();
    }
};

}  // namespace nlohmann

namespace miscue {

// The names of the members below are the format. One that is added later must be optional.

namespace reference {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FloatMode, contraction, flush_to_zero, approximate)
}

namespace {

std::string_view name_of(BuildFailure::Kind kind) {
    constexpr std::array<std::string_view, 5> names{"crash", "rejected", "timeout", "unsupported",
                                                    "machine"};
    return names.at(static_cast<std::size_t>(kind));
}

template <typename Enum>
Enum value_named(const nlohmann::json& stored, Enum last) {
    const std::string name = stored;
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
    }
    throw std::invalid_argument("it has the unknown word " + name);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,misc-use-internal-linkage): the first argument is a type,
// and the library finds these functions through it.
#define MISCUE_STORED_BY_NAME(Enum, last)                       \
    void to_json(nlohmann::json& stored, Enum value) {          \
        stored = name_of(value);                                \
    }                                                           \
    void from_json(const nlohmann::json& stored, Enum& value) { \
        value = value_named(stored, Enum::last);                \
    }

MISCUE_STORED_BY_NAME(Verdict, not_run)
MISCUE_STORED_BY_NAME(Blame, none)
MISCUE_STORED_BY_NAME(EngineKind, gpu)
MISCUE_STORED_BY_NAME(BuildFailure::Kind, machine)
// NOLINTEND(bugprone-macro-parentheses,misc-use-internal-linkage)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Toolkit, name, version, nvcc, digest, archs, has_libnvvm)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, name, flags, location)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arch, number, suffix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, name, input, output, commands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, profile, arch, unsupported, front, back, plain,
                                   float_mode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildFailure, kind, stage, signal, message, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, debug, strict_floats, without_restrict, sanitised_host,
                                   extra_flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProgramFlags, compile, link, language, relocatable,
                                   link_time_optimised, debug, optimises_host, approximates, macros,
                                   standard)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourcePlace, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, place, kernel, launch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Difference, element, index, expected, actual, inputs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, blame, cause, summary, verdict, signature, location,
                                   differences, evidence, excerpt, engine, program_output)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observed, answer, diagnostics, blamed_line)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedRecipe, toolkit, recipe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedStep, output_blob, failure, passing_crash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedModule, sources, ptx_blobs, ptx_is_final,
                                   preprocessed_blobs, cubin_blob)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedBuild, variant, failure, modules, warnings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedProgram, flags, builds, stand_in_blob, real_blob,
                                   real_problem, host_sources, users_files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedCell, case_name, recipe, runs, observed, program)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedCase, name, family, origin, variant, folder, files, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackContents, maker, runtime_blob, suite, toolkits, files,
                                   kernels, recipes, blame_recipes, steps, builds_alone, programs,
                                   cells, warnings)

std::string packed_step_key(const Step& step, const std::string& input) {
    Key key("packed-step/1");
    key.add("toolkit", step.toolkit->digest).add("input", digest_of(input));
    for (const Words& command : step.commands) key.add("command", join(command, "\n"));
    return key.digest();
}

fs::path packed_path(const fs::path& absolute) {
    // From the root, no `..` in a damaged pack leads further up.
    return "files" / ("/" / absolute).lexically_normal().relative_path();
}

std::string encode_contents(const PackContents& contents) {
    std::string bytes;
    nlohmann::json::to_cbor(contents, bytes);
    return bytes;
}

PackContents decode_contents(const std::string& bytes) {
    PackContents contents = nlohmann::json::from_cbor(bytes);
    const auto link = [&](PackedRecipe& packed) {
        const auto toolkit = std::ranges::find(contents.toolkits, packed.toolkit, &Toolkit::name);
        if (toolkit == contents.toolkits.end()) throw std::invalid_argument("a toolkit is missing");
        Recipe& recipe = packed.recipe;
        recipe.toolkit = recipe.front.toolkit = recipe.back.toolkit = recipe.plain.toolkit =
            &*toolkit;
    };
    std::ranges::for_each(contents.recipes, link);
    std::ranges::for_each(contents.blame_recipes, link);
    std::ranges::for_each(contents.cells, link, &PackedCell::recipe);
    return contents;
}

}  // namespace miscue
