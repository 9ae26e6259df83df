#include "runner/fuzz/ledger.hpp"

#include <set>

namespace miscue::fuzz {

std::vector<const Specimen*> Ledger::findings() const {
    std::vector<const Specimen*> found;
    std::set<std::size_t> causes;
    for (const Specimen& specimen : specimens) {
        if (specimen.review.upheld && causes.insert(specimen.cause).second) {
            found.push_back(&specimen);
        }
    }
    return found;
}

std::vector<const Specimen*> Ledger::doubts() const {
    std::vector<const Specimen*> doubted;
    std::set<std::size_t> causes;
    for (const Specimen* finding : findings()) causes.insert(finding->cause);
    for (const Specimen& specimen : specimens) {
        if (specimen.review.done && causes.insert(specimen.cause).second)
            doubted.push_back(&specimen);
    }
    return doubted;
}

std::vector<const Specimen*> Ledger::look_alikes() const {
    std::vector<const Specimen*> alike;
    for (const Specimen* finding : findings()) {
        std::set<Features> shapes{finding->features};
        for (const Specimen& specimen : specimens) {
            if (specimen.cause == finding->cause && shapes.insert(specimen.features).second)
                alike.push_back(&specimen);
        }
    }
    return alike;
}

std::set<std::string> Ledger::column_names() const {
    std::set<std::string> names;
    for (const auto& [column, count] : counts.passed) names.insert(column);
    for (const auto& [column, count] : counts.passed_on_ptx_only) names.insert(column);
    for (const Lead& lead : leads) names.insert(lead.column);
    for (const Specimen& specimen : specimens) {
        names.insert(specimen.column);
        for (const auto& [column, shows] : specimen.shows) names.insert(column);
    }
    return names;
}

std::size_t Ledger::open_count() const {
    std::set<std::size_t> causes;
    for (const Specimen& specimen : specimens) causes.insert(specimen.cause);
    return leads.size() + causes.size() - findings().size() - doubts().size();
}

}  // namespace miscue::fuzz
