// A program or build case, as docs/program-cases.md describes it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/results/verdict.hpp"
#include "base/support/text.hpp"
#include "runner/cases/version_range.hpp"

namespace miscue {

/// A word of a header, to be checked once the run's toolkits and profiles are known.
struct HeaderWord {
    std::string text;
    std::string location;  ///< `file:line:column`.
};

using HeaderWords = std::vector<HeaderWord>;

Words texts_of(const HeaderWords& words);

/// With nothing set, the case must build and, unless its flags stop short of that, exit with 0.
struct Expected {
    std::vector<Blame> blames;  ///< Any of these.
    Words causes;               ///< Any of these.
    Words places;               ///< The blamed line holds one of these.
    Words errors;               ///< The build is refused, with each of these in the diagnostics.
    Words outputs;              ///< The program prints each of these.
};

/// A failure that is on record. An empty list of archs or profiles stands for all.
struct RecordedFailure {
    std::vector<VersionRange> toolkits;
    HeaderWords archs;
    HeaderWords profiles;
    std::string signature;  ///< If it ends in `...`, just how the signature starts.
};

struct Needs {
    bool gpu = false;
    bool machine_code = false;  ///< A GPU, or the `sass` engine.
    bool clang = false;
    bool libnvvm = false;
    int min_arch = 0;
};

struct CaseHeader {
    bool present = false;
    HeaderWords flags;
    std::vector<HeaderWords> variants;  ///< Each makes a case, with these flags added.
    std::optional<HeaderWords> files;   ///< Beside the one with the header.
    HeaderWords library;                ///< The sources of a static library.
    Words arguments;
    std::optional<HeaderWord> input;
    Needs needs;
    std::vector<VersionRange> toolkits;  ///< Empty for all, as the next two.
    HeaderWords profiles;
    HeaderWords archs;
    bool quick = false;
    Expected expected;
    std::vector<RecordedFailure> failures;
};

struct ProgramCase {
    std::string name;
    std::string family;
    /// The file or folder as the user named it; empty for a shipped case.
    std::filesystem::path origin;
    std::string variant;                       ///< How the name ends, if the header has variants.
    std::filesystem::path folder;              ///< Absolute. The header's paths start here.
    std::vector<std::filesystem::path> files;  ///< Within `folder`; the first has the header.
    CaseHeader header;                         ///< With the variant's flags among its own.
};

using ProgramCases = std::vector<ProgramCase>;

}  // namespace miscue
