// Finds instructions that show the traits which no probe has yet.
#pragma once

#include <filesystem>
#include <vector>

#include "tests/sass/probes/encoding.hpp"
#include "tests/sass/probes/harness.hpp"

namespace miscue::sass_probes {

/// Starts from the instructions of some cubins, and flips their bits for as long as nvdisasm then
/// spells something new that the simulator models.
std::vector<Spelt> discover(const Harness& harness, const std::filesystem::path& nvdisasm,
                            const std::vector<Spelt>& known,
                            const std::vector<std::filesystem::path>& cubins);

}  // namespace miscue::sass_probes
