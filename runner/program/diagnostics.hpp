// The messages of a failed build.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/launch/launch.hpp"
#include "runner/program/builder.hpp"

namespace miscue {

struct Diagnostic {
    SourcePlace place;
    std::string text;  ///< Without the place and the severity.
    /// The places of the instantiations or inclusions that led here, and of the notes.
    std::vector<SourcePlace> context;
};

/// The errors of nvcc's stages, a host compiler or a linker, in order.
std::vector<Diagnostic> errors_in(std::string_view messages);

/// The error that says most about the failure.
Diagnostic main_error_of(const FailedBuild& failed);

/// Whether it is a flag that nvcc or one of its stages refused, and not the code.
bool is_about_flags(const FailedBuild& failed);

/// The source or header in UTF-16 at which the build failed; empty if there is none.
std::filesystem::path wide_file_of(const FailedBuild& failed);

/// The header that could not be found; empty if the error is another.
std::string missing_header_in(const Diagnostic& error);

/// The error's place or else the nearest in its context that is the user's; empty if none is.
SourcePlace users_place_of(const Diagnostic& error, const ProgramBuilder& builder);

/// The part of the kept PTX that ends with the line at which ptxas stopped; empty if it names none.
std::string ptx_up_to_error(const FailedBuild& failed);

/// Whether the text holds one of the phrases, which are in lower case.
bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases);

/// The first name in quotes of any kind; empty if there is none.
std::string quoted_name_in(std::string_view text);

/// With `#` for each of them.
std::string without_quoted_names(std::string_view text);

/// A signature like that of `BuildFailure`, without the user's paths and names either.
std::string signature_of(const FailedBuild& failed);

}  // namespace miscue
