// What a pack says about its blobs. A member that is called a blob holds a blob's digest, and paths
// are those of the machine that made the pack.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/support/files.hpp"
#include "runner/build/failure.hpp"
#include "runner/matrix/recipe.hpp"
#include "runner/program/variant.hpp"
#include "runner/run/program_verdict.hpp"

namespace miscue {

inline constexpr const char* stand_in_library = "libmiscue_runtime.so";

/// A recipe's pointers are not stored, so this names their toolkit.
struct PackedRecipe {
    std::string toolkit;
    Recipe recipe;
};

struct PackedStep {
    std::string output_blob;  ///< Empty if the step failed.
    std::optional<BuildFailure> failure;
    std::optional<BuildFailure> passing_crash;
};

struct PackedModule {
    std::vector<fs::path> sources;
    Words ptx_blobs;
    bool ptx_is_final = true;
    Words preprocessed_blobs;  ///< Only the user's own lines.
    std::string cubin_blob;
};

struct PackedBuild {
    Variant variant;
    std::optional<BuildFailure> failure;
    std::vector<PackedModule> modules;
    std::string warnings;
};

/// A program that builds, with the variants that a check of it may ask for.
struct PackedProgram {
    ProgramFlags flags;
    std::vector<PackedBuild> builds;
    std::string stand_in_blob;
    std::string real_blob;     ///< Empty if it does not link with the real runtime.
    std::string real_problem;  ///< Set if the machine was the cause of that.
    std::vector<fs::path> host_sources;
    std::map<std::string, fs::path> users_files;  ///< By the names that the builds give them.
};

struct PackedCell {
    std::string case_name;
    PackedRecipe recipe;
    bool runs = true;
    /// By the whole check, without a GPU. It is final unless there is a program.
    Observed observed;
    std::optional<PackedProgram> program;
};

/// The rest of a case is read from the header of its first file.
struct PackedCase {
    std::string name;
    std::string family;
    fs::path origin;
    std::string variant;
    fs::path folder;
    std::vector<fs::path> files;
    Words flags;
};

struct PackContents {
    std::string maker;  ///< The digest of the miscue program.
    std::string runtime_blob;
    std::string suite;
    std::vector<Toolkit> toolkits;
    /// Blobs by path: the manifest and its sources under `cases`, and the files of program cases
    /// at their absolute paths under `files`.
    std::map<std::string, std::string> files;

    Words kernels;  ///< The selected ones.
    std::vector<PackedRecipe> recipes;
    std::vector<PackedRecipe> blame_recipes;
    std::map<std::string, PackedStep> steps;  ///< By `packed_step_key`.
    bool builds_alone = false;

    std::vector<PackedCase> programs;
    std::vector<PackedCell> cells;
    Words warnings;
};

/// Unlike a cache key, it is part of the format.
std::string packed_step_key(const Step& step, const std::string& input);

/// The key in `files` of a program's file.
fs::path packed_path(const fs::path& absolute);

/// As CBOR, with the members' names and the words of the results.
std::string encode_contents(const PackContents& contents);

/// Throws a `std::exception` if it cannot.
PackContents decode_contents(const std::string& bytes);

}  // namespace miscue
