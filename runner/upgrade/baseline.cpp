#include "runner/upgrade/baseline.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/results/observation.hpp"

namespace miscue {
namespace {

bool any_pattern_fits(const Words& patterns, const std::string& text) {
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
               return fits_pattern(pattern, text);
           });
}

}  // namespace

bool fits_pattern(const std::string& pattern, const std::string& text) {
    return pattern == text || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool BaselineEntry::holds_toolkit(std::string_view toolkit) const {
    return any_holds(toolkits, version_in(toolkit));
}

bool BaselineEntry::holds_place(const Result& cell) const {
    // A scanned file is one cell for all its archs, as in `sm_70,sm_80`.
    const auto is_named = [&](std::string_view arch) {
        return any_pattern_fits(archs, std::string(arch));
    };
    return any_pattern_fits(cases, cell.case_name) && any_pattern_fits(profiles, cell.profile) &&
           (is_named(cell.arch) || std::ranges::any_of(split(cell.arch, ','), is_named));
}

bool BaselineEntry::describes_failure(const Result& cell) const {
    constexpr std::string_view rest = "...";
    const std::string_view shown = cell.failure->signature;
    const bool is_it = signature.ends_with(rest)
                           ? shown.starts_with(std::string_view(signature).substr(
                                 0, signature.size() - rest.size()))
                           : is_same_fault(signature, shown, cell.case_name);
    return is_it && holds_place(cell);
}

const BaselineEntry* Baseline::entry_for(const Result& cell) const {
    if (!cell.failure) return nullptr;
    const auto found = std::ranges::find_if(findings, [&](const BaselineEntry& entry) {
        return entry.describes_failure(cell) && entry.holds_toolkit(cell.toolkit);
    });
    return found == findings.end() ? nullptr : &*found;
}

const BaselineEntry* Baseline::entry_for_gap(const Result& cell, std::string_view toolkit) const {
    const auto found = std::ranges::find_if(gaps, [&](const BaselineEntry& entry) {
        return entry.holds_place(cell) && entry.holds_toolkit(toolkit);
    });
    return found == gaps.end() ? nullptr : &*found;
}

}  // namespace miscue
