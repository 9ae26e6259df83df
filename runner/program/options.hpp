// nvcc's command line as a list of options, whichever way each was spelled.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/text.hpp"

namespace miscue {

/// What an option is for.
enum class OptionUse {
    compile,
    macro,
    path,       ///< A folder or file that the compilers read.
    passed_on,  ///< Flags for one of the stages.
    arch,
    phase,
    link,
    dropped,  ///< It names an output, or changes only what nvcc prints or keeps.
    refused,
    options_file,
    input,  ///< No option, but a file.
};

struct NvccOption {
    std::string name;  ///< The short one. An option that we do not know is here whole.
    std::string value;
    OptionUse use = OptionUse::compile;
    bool known = true;
};

/// Options files are read in place, relative to `folder`. Throws `UsageError`.
std::vector<NvccOption> read_options(const Words& flags, const std::filesystem::path& folder);

/// The items of a list as nvcc reads them: commas divide unless they are in double quotes, and a
/// backslash keeps the next character.
Words list_items(std::string_view value);

/// The inverse, for one item.
std::string as_list_item(std::string_view item);

}  // namespace miscue
