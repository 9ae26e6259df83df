#include "tests/sass/probes/tables.hpp"

#include <algorithm>

#include "simulator/sass/link.hpp"
#include "simulator/sass/tables/forms.hpp"

namespace miscue::sass_probes {

Traits probed_traits(const Record& record) {
    namespace sass = simulator::sass;
    Traits traits;
    for (const auto& [probe, answer] : record.entries) {
        if (answer.empty() || answer == refused) continue;
        for (std::string& trait :
             sass::traits_of(sass::parse_statement(probe.text), *sass::facts_of(90))) {
            traits.insert(std::move(trait));
        }
    }
    return traits;
}

bool needs_witness(std::string_view trait) {
    return !simulator::sass::computes_values(trait.substr(0, trait.find_first_of("./"))) ||
           trait.ends_with(":address") || trait.ends_with(":c[R]") || trait.ends_with(":c[UR]");
}

std::string format_table(const Traits& traits) {
    constexpr std::size_t line_length = 100;
    std::string text = "R\"(// Written by `sass_recorder`; see docs/sass.md.";
    std::string stem;
    std::size_t line_start = 0;
    for (const std::string& trait : traits) {
        const std::size_t operand = trait.find('#');
        const std::size_t cut = operand != std::string::npos ? operand : trait.find_first_of("./");
        if (trait.substr(0, cut) != stem ||
            text.size() - line_start + trait.size() - cut > line_length) {
            stem = trait.substr(0, cut);
            line_start = text.size();
            text.append("\n").append(stem);
        }
        text.append(" ").append(trait, cut);
    }
    return text + "\n)\"\n";
}

}  // namespace miscue::sass_probes
