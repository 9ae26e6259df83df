// Asks a GPU. Nothing here runs the simulator.
#pragma once

#include <filesystem>
#include <string>

#include "tests/conformance/answers.hpp"

namespace miscue::conformance {

/// Assembles every probe that `arch` has, at each level, into `folder`. Prints and counts those
/// that ptxas refuses.
std::size_t assemble_probes(const std::filesystem::path& ptxas, const std::string& arch,
                            const std::filesystem::path& folder);

/// Launches what `assemble_probes` left in `folder`, from job `first` on, and leaves the results
/// beside it. Throws at the first error, after which the process cannot use the GPU again.
void launch_probes(const std::filesystem::path& folder, std::size_t first);

/// The architecture of the first GPU, a space, and its name.
std::string describe_gpu();

/// Runs the three above, those that use the GPU in processes started as `worker gpu` and
/// `worker launch FOLDER FIRST`. A probe that fails is printed and has no results.
Answers ask_gpu(const std::filesystem::path& ptxas, const std::filesystem::path& worker);

}  // namespace miscue::conformance
