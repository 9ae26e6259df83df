#include "runner/upgrade/growth.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

namespace miscue::upgrade {
namespace {

constexpr double noise_factor = 1.3;
constexpr double noise_seconds = 1.0;

constexpr std::array<std::pair<const char*, std::uint64_t KernelResources::*>, 4> resources{{
    {"registers", &KernelResources::registers},
    {"spill-bytes", &KernelResources::spill_bytes},
    {"stack-bytes", &KernelResources::stack_bytes},
    {"shared-bytes", &KernelResources::shared_bytes},
}};

/// Kernels that share a name, as local ones may, count as the largest of them.
auto kernels_by_name(const BuildMeasures& measures) {
    std::map<std::pair<std::string, std::string>, KernelResources> kernels;
    for (const KernelResources& kernel : measures.kernels) {
        KernelResources& largest = kernels[{kernel.kernel, kernel.arch}];
        for (const auto& [name, amount] : resources) {
            largest.*amount = std::max(largest.*amount, kernel.*amount);
        }
    }
    return kernels;
}

void add_growths(const Result& cell, const BuildMeasures& before, std::vector<Growth>& growths) {
    const BuildMeasures& after = *cell.measures;
    const auto old_kernels = kernels_by_name(before);
    for (const auto& [key, kernel] : kernels_by_name(after)) {
        const auto old_kernel = old_kernels.find(key);
        if (old_kernel == old_kernels.end()) continue;
        for (const auto& [name, amount] : resources) {
            if (kernel.*amount <= old_kernel->second.*amount) continue;
            growths.push_back({cell.case_name, key.first, key.second, name,
                               static_cast<double>(old_kernel->second.*amount),
                               static_cast<double>(kernel.*amount)});
        }
    }
    if (before.cpu_seconds > 0 && after.cpu_seconds > before.cpu_seconds * noise_factor &&
        after.cpu_seconds > before.cpu_seconds + noise_seconds) {
        growths.push_back(
            {cell.case_name, "", cell.arch, "cpu-seconds", before.cpu_seconds, after.cpu_seconds});
    }
}

double percent_grown(const Growth& growth) {
    if (growth.before == 0) return std::numeric_limits<double>::infinity();
    return 100 * (growth.after - growth.before) / growth.before;
}

}  // namespace

std::vector<Growth> find_growths(const std::vector<CellPair>& pairs,
                                 std::optional<double> most_percent) {
    std::vector<Growth> growths;
    for (const auto& [before, after, toolkit] : pairs) {
        if (before != nullptr && after != nullptr && before->measures && after->measures) {
            add_growths(*after, *before->measures, growths);
        }
    }
    std::ranges::stable_sort(growths, std::greater(), percent_grown);
    for (Growth& growth : growths)
        growth.blocks = most_percent && percent_grown(growth) > *most_percent;
    return growths;
}

bool shares_no_arch(const CellPair& pair) {
    const auto& [before, after, toolkit] = pair;
    if (before == nullptr || after == nullptr || !before->measures || !after->measures)
        return false;
    const std::vector<KernelResources>& olds = before->measures->kernels;
    const std::vector<KernelResources>& news = after->measures->kernels;
    return !olds.empty() && !news.empty() &&
           std::ranges::find_first_of(olds, news, {}, &KernelResources::arch,
                                      &KernelResources::arch) == olds.end();
}

}  // namespace miscue::upgrade
