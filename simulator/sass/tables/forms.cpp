#include "simulator/sass/tables/forms.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include <fmt/core.h>

namespace miscue::simulator::sass {
namespace {

using Names = std::span<const std::string_view>;

bool is_among(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

/// These choose what is done with the operands, and have no say in how they are read.
constexpr auto computing_suffixes = std::to_array<std::string_view>(
    {"F",    "LT",      "EQ",        "LE",  "GT",  "NE",    "GE",   "NUM",   "NAN", "LTU",
     "EQU",  "LEU",     "GTU",       "NEU", "GEU", "T",     "AND",  "OR",    "XOR", "RM",
     "RP",   "RZ",      "FTZ",       "SAT", "NTZ", "FLOOR", "CEIL", "TRUNC", "BF",  "W",
     "RELU", "XORSIGN", "SATFINITE", "M2",  "M4",  "M8",    "D2",   "D4",    "D8",  "H_AND",
     "RCP",  "RSQ",     "SQRT",      "SIN", "COS", "EX2",   "LG2",  "TANH"});

/// The order, scope and caching of an access, which do not change what one thread sees.
constexpr auto ordering_suffixes =
    std::to_array<std::string_view>({"STRONG", "CONSTANT", "CTA", "SM", "GPU", "SYS", "EF", "EL",
                                     "LU", "EU", "NA", "LTC64B", "LTC128B", "LTC256B"});

std::string kind_text(const Operand& operand) {
    const AddressTerms& terms = operand.address;
    switch (operand.kind) {
        case Kind::general: return "R";
        case Kind::uniform: return "UR";
        case Kind::predicate: return "P";
        case Kind::uniform_predicate: return "UP";
        case Kind::barrier: return "B";
        case Kind::integer: return "int";
        case Kind::real: return "real";
        case Kind::label: return "label";
        case Kind::low_address:
        case Kind::high_address: return "address";
        case Kind::name: return std::string(operand.name);
        case Kind::constant:
        case Kind::memory: break;
    }
    std::string text = operand.kind == Kind::constant ? "c[" : terms.descriptor ? "desc[" : "[";
    if (terms.general) text += 'R';
    if (!terms.form.empty()) text.append(".").append(terms.form);
    if (terms.uniform) text += terms.general ? "+UR" : "UR";
    return text += ']';
}

/// The first two predicates are results if they stand together, and sources follow.
bool writes_one_predicate_twice(const Statement& statement) {
    const auto& operands = statement.operands;
    const auto first = std::ranges::find_if(operands, is_predicate);
    return operands.end() - first > 2 && first->number != true_predicate &&
           is_same_predicate(first[0], first[1]);
}

std::string operand_text(const Operand& operand) {
    std::string text;
    if (operand.negated) text += '-';
    if (operand.inverted) text += is_predicate(operand) ? '!' : '~';
    if (operand.absolute) text += '|';
    text += kind_text(operand);
    if (operand.absolute) text += '|';
    if (!operand.selector.empty()) text.append(".").append(operand.selector);
    return text;
}

void respell(std::string& trait, std::string_view opcode, const ArchFacts& arch) {
    if (arch.respellings.empty() || is_established(trait)) return;
    for (const auto& [opcodes, own, on_sm_90] : arch.respellings) {
        if (!trait.ends_with(own) ||
            opcodes.find(fmt::format(" {} ", opcode)) == std::string_view::npos)
            continue;
        trait.resize(trait.size() - own.size());
        trait += on_sm_90;
        return;
    }
}

constexpr std::string_view probed_table =
#include "simulator/sass/tables/probed.inc"
    ;
constexpr std::string_view witnessed_table =
#include "simulator/sass/tables/witnessed.inc"
    ;

}  // namespace

std::vector<std::string> traits_of(const Statement& statement, const ArchFacts& arch) {
    const bool accesses = std::ranges::find(statement.operands, Kind::memory, &Operand::kind) !=
                          statement.operands.end();
    const std::string opcode(statement.opcode == "RED" ? "REDG" : statement.opcode);
    std::string mnemonic = opcode;
    std::string layout = opcode;
    std::string ordering;
    for (const std::string_view suffix : statement.suffixes) {
        std::string& part = accesses && is_among(suffix, ordering_suffixes) ? ordering : mnemonic;
        part.append(".").append(suffix);
        if (!accesses && !is_among(suffix, computing_suffixes)) layout.append(".").append(suffix);
    }
    const std::string count = '/' + std::to_string(statement.operands.size());
    std::vector traits{mnemonic + count};
    if (!ordering.empty()) traits.push_back(opcode + ordering);
    layout += count;
    if (writes_one_predicate_twice(statement)) traits.push_back(layout + "#twice");
    for (std::size_t place = 0; place < statement.operands.size(); ++place) {
        traits.push_back(layout + '#' + std::to_string(place) + ':' +
                         operand_text(statement.operands[place]));
    }
    for (std::string& trait : traits) respell(trait, opcode, arch);
    std::erase(traits, "");
    return traits;
}

std::set<std::string> traits_in_table(std::string_view table) {
    std::set<std::string> traits;
    std::string stem;
    for (bool starts_line = true; !table.empty();) {
        const std::size_t end = std::min(table.find_first_of(" \n"), table.size() - 1);
        const std::string_view word = table.substr(0, end);
        if (starts_line) {
            stem = word;
        } else if (stem != "//") {
            traits.emplace_hint(traits.end(), std::string(stem).append(word));
        }
        starts_line = table[end] == '\n';
        table.remove_prefix(end + 1);
    }
    return traits;
}

bool is_established(const std::string& trait) {
    static const auto established = [] {
        std::unordered_set<std::string> all;
        for (const std::string_view table : {probed_table, witnessed_table}) {
            const std::set<std::string> traits = traits_in_table(table);
            all.insert(traits.begin(), traits.end());
        }
        return all;
    }();
    return established.contains(trait);
}

}  // namespace miscue::simulator::sass
