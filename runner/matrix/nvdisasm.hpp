// Finding NVIDIA's disassembler, which not every toolkit has.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runner/matrix/toolkit.hpp"

namespace miscue {

/// Such as `13.2.51`; empty if the program does not answer as nvdisasm does.
std::string nvdisasm_version(const std::filesystem::path& nvdisasm);

/// The newest nvdisasm in the toolkit, on PATH, in miscue's cache or in a toolkit there. A new one
/// reads old cubins, but none of an earlier major version than the toolkit's is taken, and for an
/// arch before sm_75 none after 12. MISCUE_NVDISASM overrides the search, with a path or `none`.
std::optional<std::filesystem::path> find_nvdisasm(const Toolkit& toolkit, int arch = 90);

/// What to tell someone who has none.
inline constexpr const char* how_to_get_nvdisasm =
    "get it with `miscue toolkits install nvdisasm`, or put it on PATH";

/// In the user's cache, with `bin/nvdisasm` under it.
inline constexpr const char* nvdisasm_folder_name = "nvdisasm";

}  // namespace miscue
