#include "runner/fuzz/causes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "fuzz/operations/operation.hpp"

namespace miscue::fuzz {
namespace {

using Names = std::set<std::string>;

/// A build that always dies with one message is reduced this often, to learn what to steer round.
constexpr std::size_t most_specimens_of_a_message = 6;
constexpr std::size_t specimens_of_a_common_cause = 4;

Names kins_of(const Features& features) {
    Names kins;
    for (const std::string& feature : features) {
        const Operation* operation = find_operation(feature);
        kins.insert(operation != nullptr ? operation->kin : feature);
    }
    return kins;
}

/// The share of the smaller set that the larger holds too.
double overlap(const Names& one, const Names& other) {
    const auto common =
        std::ranges::count_if(one, [&](const std::string& name) { return other.contains(name); });
    const std::size_t smaller = std::min(one.size(), other.size());
    if (smaller == 0) return one.size() == other.size() ? 1 : 0;
    return static_cast<double>(common) / static_cast<double>(smaller);
}

/// A signal alone may stand for any number of faults.
bool names_its_cause(const Symptom& symptom) {
    if (symptom.detail == "misaligned-parameter") return true;
    return symptom.failed_to_build() && contains(symptom.detail, " ");
}

bool show_in_the_same_columns(const Specimen& one, const Specimen& other) {
    return std::ranges::none_of(one.shows, [&](const auto& entry) {
        const auto found = other.shows.find(entry.first);
        return found != other.shows.end() && found->second != entry.second;
    });
}

/// Likeness is not transitive: without this, a chain of specimens leads from one fault to the next.
bool holds_the_core_of(std::size_t cause, const Specimen& specimen,
                       std::span<const Specimen> earlier) {
    std::size_t members = 0;
    std::map<std::string, std::size_t> holders;
    for (const Specimen& member : earlier) {
        if (member.cause != cause || member.symptom.opcodes.empty()) continue;
        ++members;
        for (const std::string& opcode : member.symptom.opcodes) ++holders[opcode];
    }
    const Names& own = specimen.symptom.opcodes;
    return members == 0 || own.empty() || std::ranges::any_of(own, [&](const std::string& opcode) {
               return holders[opcode] * 3 >= members * 2;
           });
}

}  // namespace

bool share_a_cause(const Specimen& one, const Specimen& other) {
    if (!one.symptom.is_like(other.symptom)) return false;
    if (names_its_cause(one.symptom) || one.features == other.features) return true;
    const double in_source = overlap(kins_of(one.features), kins_of(other.features));
    const double in_ptx = overlap(one.symptom.opcodes, other.symptom.opcodes);
    return in_source + in_ptx >= (show_in_the_same_columns(one, other) ? 1.0 : 1.6);
}

std::size_t cause_of(const Specimen& specimen, std::span<const Specimen> earlier) {
    std::size_t unused = 0;
    for (const Specimen& other : earlier) {
        if (signature_of(specimen) == signature_of(other)) return other.cause;
    }
    for (const Specimen& other : earlier) {
        if (share_a_cause(specimen, other) && holds_the_core_of(other.cause, specimen, earlier))
            return other.cause;
        unused = std::max(unused, other.cause + 1);
    }
    return unused;
}

bool is_explained(const Lead& lead, std::span<const Specimen> specimens) {
    std::size_t alike = 0;
    for (const Specimen& specimen : specimens) {
        if (!specimen.symptom.is_like(lead.symptom)) continue;
        ++alike;
        const auto there = specimen.shows.find(lead.column);
        if (there != specimen.shows.end() && !there->second) continue;
        if (!specimen.features.empty() && std::ranges::includes(lead.features, specimen.features)) {
            return true;
        }
    }
    return names_its_cause(lead.symptom) && alike >= most_specimens_of_a_message;
}

std::vector<Symptom> marks_of_common_causes(std::span<const Specimen> specimens) {
    std::map<std::size_t, std::vector<const Symptom*>> causes;
    for (const Specimen& specimen : specimens) causes[specimen.cause].push_back(&specimen.symptom);
    std::vector<Symptom> marks;
    for (const auto& [cause, symptoms] : causes) {
        if (symptoms.size() < specimens_of_a_common_cause) continue;
        Symptom mark = *symptoms.front();
        std::erase_if(mark.opcodes, [&, all = symptoms](const std::string& opcode) {
            const std::size_t holders = std::ranges::count_if(
                all, [&](const Symptom* symptom) { return symptom->opcodes.contains(opcode); });
            return holders * 4 < all.size() * 3;
        });
        if (!mark.opcodes.empty()) marks.push_back(std::move(mark));
    }
    return marks;
}

bool bears_a_mark(const Lead& lead, std::span<const Symptom> marks) {
    return std::ranges::any_of(marks, [&](const Symptom& mark) {
        return mark.is_like(lead.symptom) &&
               std::ranges::includes(lead.symptom.opcodes, mark.opcodes);
    });
}

std::string signature_of(const Specimen& specimen) {
    const Symptom& symptom = specimen.symptom;
    Words parts{symptom.detail};
    if (!symptom.failed_to_build()) {
        parts = {std::string(name_of(symptom.verdict)), std::string(name_of(symptom.stage))};
        if (!symptom.detail.empty()) parts.push_back(symptom.detail);
    }
    if (!names_its_cause(symptom))
        parts.push_back(fmt::format("{}", fmt::join(specimen.features, "+")));
    return join(parts, ":");
}

}  // namespace miscue::fuzz
