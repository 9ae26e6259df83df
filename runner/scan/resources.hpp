#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/results/result.hpp"

namespace miscue {

/// Demangled, and without what differs between builds or toolkits: the hashes that stand for a
/// file's own names, and the versions in the namespaces of CUB and Thrust.
std::string steady_kernel_name(std::string symbol);

/// Reads what `ptxas -v` printed. Sorted by kernel and arch, which no two share.
std::vector<KernelResources> kernel_resources_in(std::string_view messages);

}  // namespace miscue
