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

std::size_t Ledger::open_count() const {
    std::set<std::size_t> causes;
    for (const Specimen& specimen : specimens) causes.insert(specimen.cause);
    return leads.size() + causes.size() - findings().size() - doubts().size();
}

}  // namespace miscue::fuzz
