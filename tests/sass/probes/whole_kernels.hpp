// The kernels of tests/sass/programs/breadth.cu, which show what no single instruction can: memory,
// calls, convergence and barriers. Every build of one must give the answer that a GPU gave.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/launch/launch.hpp"
#include "base/support/text.hpp"

namespace miscue::sass_probes {

Words kernels_in(std::string_view cubin);

Launch launch_of_kernel(const std::string& kernel);

/// `fault`, or a digest of the memory and of the printed lines in any order.
std::string kernel_answer(const Outcome& outcome);

/// By kernel.
using KernelRecord = std::map<std::string, std::string>;

KernelRecord parse_kernel_record(std::string_view text);
std::string format_kernel_record(const KernelRecord& record);

}  // namespace miscue::sass_probes
