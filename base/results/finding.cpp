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
    return std::tuple(
        cell->failure->exhibit != nullptr, cell->failure->confirmation == Confirmation::confirmed,
        cell->failure->blame != Blame::undecided, cell->engine, cell->profile == "default");
}

}  // namespace

Finding finding_of(std::vector<const Result*> cells) {
    std::ranges::sort(cells, {}, place_in_matrix);
    std::set<Blame> blames;
    for (const Result* cell : cells) blames.insert(cell->failure->blame);
    blames.erase(Blame::undecided);
    const Result* example = *std::ranges::max_element(cells, {}, strength_as_example);
    return {.signature = example->failure->signature,
            .blame = blames.size() == 1 ? *blames.begin() : Blame::undecided,
            .cells = std::move(cells),
            .example = example};
}

std::vector<Finding> group_findings(const std::vector<Result>& results) {
    std::map<std::string, std::vector<const Result*>> by_signature;
    for (const Result& result : results) {
        if (result.failure) by_signature[result.failure->signature].push_back(&result);
    }
    std::vector<Finding> findings;
    findings.reserve(by_signature.size());
    for (auto& [signature, cells] : by_signature) findings.push_back(finding_of(std::move(cells)));
    return findings;
}

}  // namespace miscue
