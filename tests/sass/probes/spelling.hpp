#pragma once

#include <filesystem>
#include <vector>

#include "tests/sass/probes/encoding.hpp"

namespace miscue::sass_probes {

/// Gives each its text as an sm_90 instruction, or an empty one if nvdisasm calls it illegal.
void spell(const std::filesystem::path& nvdisasm, std::vector<Spelt>& instructions);

}  // namespace miscue::sass_probes
