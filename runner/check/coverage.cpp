#include "runner/check/coverage.hpp"

#include <fmt/core.h>

namespace miscue {

void Coverage::add_gap(const std::string& gap, const std::string& kernel) {
    Words& affected = gaps[gap];
    if (!kernel.empty()) add_once(affected, fmt::format("`{}`", kernel));
}

void Coverage::describe(Answer& answer) const {
    const auto add_engine = [&](std::size_t count, std::string_view what) {
        if (count == 0) return;
        answer.covered.push_back(
            fmt::format("{}{} {} {}", count == launches ? "" : fmt::format("{} of ", count),
                        launches, launches == 1 ? "launch" : "different launches", what));
    };
    add_engine(on_source, "on the source, under sanitizers");
    add_engine(on_ptx, "on unoptimised PTX under the checkers, and on the PTX as built");
    add_engine(on_gpu, "on the GPU, against that PTX");
    add_engine(on_sass, "as simulated machine code, against that PTX");
    for (const auto& [gap, affected] : gaps) {
        answer.not_covered.push_back(
            affected.empty() ? gap : fmt::format("{}: {}", brief_list(affected), gap));
    }
    if (unwritten_store && answer.summary != unwritten_store->summary) {
        answer.evidence.push_back(unwritten_store->summary +
                                  ", which is no fault unless the program uses it");
    }
    if (!moving_outputs.empty()) {
        answer.evidence.push_back("results legally vary, and are not compared where they do: " +
                                  brief_list({moving_outputs.begin(), moving_outputs.end()}));
    }
}

std::string brief_list(const Words& words) {
    constexpr std::size_t most_named = 4;
    if (words.size() <= most_named) return join(words, ", ");
    return fmt::format("{} and {} more", join({words.begin(), words.begin() + most_named}, ", "),
                       words.size() - most_named);
}

}  // namespace miscue
