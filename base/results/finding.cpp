#include "base/results/finding.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace miscue {
namespace {

auto place_in_matrix(const Result* cell) {
    return std::tie(cell->case_name, cell->toolkit, cell->arch, cell->profile);
}

auto strength_as_example(const Result* cell) {
    return std::tuple(cell->failure->confirmation == Confirmation::confirmed,
                      cell->failure->blame != Blame::undecided, cell->engine,
                      cell->profile == "default");
}

}  // namespace

std::vector<Finding> group_findings(const std::vector<Result>& results) {
    std::map<std::string, std::vector<const Result*>> by_signature;
    for (const Result& result : results) {
        if (result.failure) by_signature[result.failure->signature].push_back(&result);
    }
    std::vector<Finding> findings;
    for (auto& [signature, cells] : by_signature) {
        std::ranges::sort(cells, {}, place_in_matrix);
        std::set<Blame> blames;
        for (const Result* cell : cells) blames.insert(cell->failure->blame);
        blames.erase(Blame::undecided);
        findings.push_back({.signature = signature,
                            .blame = blames.size() == 1 ? *blames.begin() : Blame::undecided,
                            .cells = cells,
                            .example = *std::ranges::max_element(cells, {}, strength_as_example)});
    }
    return findings;
}

}  // namespace miscue
