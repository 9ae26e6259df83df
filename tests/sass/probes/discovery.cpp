#include "tests/sass/probes/discovery.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/support/files.hpp"
#include "base/support/text.hpp"
#include "simulator/core/scramble.hpp"
#include "simulator/sass/link.hpp"
#include "simulator/sass/syntax/cubin.hpp"
#include "simulator/sass/tables/forms.hpp"
#include "tests/sass/probes/spelling.hpp"

namespace miscue::sass_probes {
namespace {

namespace sass = simulator::sass;

constexpr unsigned unguarded = 7;

std::optional<Statement> parsed(std::string_view text) try {
    Statement statement = sass::parse_statement(text);
    if (sass::computes_values(statement.opcode)) return statement;
    return std::nullopt;
} catch (const sass::NotModelled&) {
    return std::nullopt;
}

/// None unless it computes values.
Words traits_in(const Spelt& instruction) {
    const std::optional<Statement> statement = parsed(instruction.text);
    return statement ? sass::traits_of(*statement, *sass::facts_of(90)) : Words{};
}

bool is_listed(std::string_view opcode, std::string_view opcodes) {
    return std::ranges::count(split(opcodes, ' '), opcode) != 0;
}

/// Which operands are zero registers, true predicates or repeats of another.
std::string coincidences(const Statement& statement) {
    std::string pattern;
    for (const sass::Operand& operand : statement.operands) {
        const auto first =
            std::ranges::find_if(statement.operands, [&](const sass::Operand& other) {
                return other.kind == operand.kind && other.number == operand.number;
            });
        const bool is_zero = operand.number >= sass::zero_uniform;
        const bool is_register = operand.kind == Kind::general || operand.kind == Kind::uniform;
        pattern += !is_register ? '.' : is_zero ? 'z' : &*first != &operand ? '=' : 'r';
    }
    return pattern;
}

std::vector<unsigned> registers_in(const Spelt& instruction) {
    std::vector<unsigned> numbers;
    const Statement statement = *parsed(instruction.text);
    for (const sass::Operand& operand : statement.operands) {
        if (operand.kind == Kind::general || operand.kind == Kind::uniform) {
            numbers.push_back(operand.number);
        }
    }
    return numbers;
}

struct Setting {
    Field field;
    std::uint32_t value;
};

/// They make all operands differ, so that a probe shows each one's part.
constexpr auto distinct_operands = std::to_array<Setting>({
    {field::result, 4},
    {field::first, 8},
    {{32, 6}, 12},
    {field::second, 12},
    {field::third, 16},
    {field::predicate_result, 0},
    {{84, 3}, 1},
    {field::predicate_source, 2},
    {{77, 3}, 3},
    {field::third_predicate, 4},
    {field::constant, constant_offset},
});

void add_mutants(std::vector<Spelt>& mutants, Encoding parent) {
    for (unsigned bit = 58; bit < 93; ++bit) {
        if (bit >= 64 && bit < 67) continue;
        mutants.push_back({parent.flipped({bit, 1})});
        if (bit >= 72 && bit < 90) mutants.push_back({parent.flipped({bit, 2})});
    }
    // The second register lies where a literal or a constant does.
    const Encoding plain = parent.with(field::literal, 12);
    for (std::uint32_t layout = 1; layout < 8; ++layout) {
        const Encoding other = plain.with(field::operand_layout, layout);
        mutants.push_back({other.with(field::has_uniform, 0)});
        mutants.push_back({other.with(field::has_uniform, 1)});
    }
    mutants.push_back({parent.with({7, 1}, 1).with(field::has_uniform, 1)});  // The uniform twin.
    for (const Field predicate : {field::predicate_result, Field{84, 3}, field::predicate_source}) {
        mutants.push_back({parent.with(predicate, sass::true_predicate)});
    }
    mutants.push_back({parent.with({84, 3}, parent.get(field::predicate_result))});
}

class Explorer {
public:
    Explorer(const Harness& harness, fs::path nvdisasm)
        : harness_(harness), nvdisasm_(std::move(nvdisasm)) {}

    void add_known(const Spelt& probe) {
        for (std::string& trait : traits_in(probe)) traits_.insert(std::move(trait));
        texts_.insert(probe.text);
    }

    /// Takes those with a new trait, and gives them.
    std::vector<Spelt> take_new(std::vector<Spelt> candidates) {
        spell(nvdisasm_, candidates);
        std::set<std::string> promised;
        std::erase_if(candidates, [&](const Spelt& candidate) {
            bool is_new = false;
            const Words traits = traits_in(candidate);
            for (const std::string& trait : traits) {
                is_new |= !traits_.contains(trait) && !promised.contains(trait);
            }
            if (!is_new || !harness_.is_modelled(candidate)) return true;
            promised.insert(traits.begin(), traits.end());
            return false;
        });
        make_operands_distinct(candidates);
        std::erase_if(candidates, [&](const Spelt& candidate) { return !take(candidate); });
        return candidates;
    }

    /// Compiled code has zero registers and repeated ones, which distinct operands do not show.
    void take_coincidences(const std::vector<Spelt>& compiled) {
        std::set<std::string> seen;
        for (const Spelt& instruction : compiled) {
            const Words traits = traits_in(instruction);
            if (traits.empty()) continue;
            const Statement statement = *parsed(instruction.text);
            const std::string kind =
                traits.back().substr(0, traits.back().find('#')) + coincidences(statement);
            if (!seen.contains(kind) && harness_.is_modelled(instruction) && take(instruction)) {
                seen.insert(kind);
            }
        }
    }

    /// Other literals and truth tables, for each place that has one; and for collectives, a guard.
    void take_variants() {
        std::vector<Spelt> variants;
        std::vector<Words> wanted;
        std::set<std::string> varied;
        for (const Spelt& probe : probes) {
            const Words traits = traits_in(probe);
            const auto add = [&](Encoding encoding) {
                variants.push_back({encoding});
                wanted.push_back(traits);
            };
            const std::string_view opcode = parsed(probe.text)->opcode;
            if (is_listed(opcode, "ELECT MATCH R2UR REDUX VOTE VOTEU")) {
                add(probe.encoding.with(field::guard, 6));
            }
            const auto is_unvaried = [&](const std::string& trait) {
                return (trait.ends_with(":int") || trait.ends_with(":real")) &&
                       varied.insert(trait).second;
            };
            if (std::ranges::count_if(traits, is_unvaried) == 0) continue;
            for (const Field place : {field::literal, Field{32, 6}, Field{40, 13}, Field{53, 5},
                                      Field{72, 8}, Field{75, 5}, Field{16, 8}, Field{64, 3}}) {
                const bool is_table = is_listed(opcode, "LEA ULEA LOP3 ULOP3 PLOP3 UPLOP3 SHFL");
                for (int round = 0; round < (is_table ? 3 : place.start == 32 ? 1 : 0); ++round) {
                    add(probe.encoding.with(place, simulator::scramble(0, variants.size())));
                }
            }
        }
        spell(nvdisasm_, variants);
        for (std::size_t index = 0; index < variants.size(); ++index) {
            const Spelt& variant = variants[index];
            if (traits_in(variant) == wanted[index] && has_aligned_registers(variant))
                take(variant);
        }
    }

    std::vector<Spelt> probes;

private:
    static bool has_aligned_registers(const Spelt& instruction) {
        return std::ranges::all_of(registers_in(instruction), [](unsigned number) {
            return number % 2 == 0 || number >= sass::zero_uniform;
        });
    }

    bool take(Spelt probe) {
        const Statement statement = *parsed(probe.text);
        if (!fits_harness(statement) || texts_.contains(probe.text)) return false;
        // A GPU refuses a register in the place of a high word that the form does not take.
        if (is_listed(statement.opcode, "LEA ULEA")) {
            const bool fills_with_sign = contains(probe.text, ".SX32");
            if (fills_with_sign || !contains(probe.text, ".HI")) {
                const bool is_uniform = statement.opcode == "ULEA" && !fills_with_sign;
                probe.encoding = probe.encoding.with(
                    field::third, is_uniform ? sass::zero_uniform : sass::zero_register);
            }
        }
        probe.encoding = probe.encoding.scheduled(is_listed(
            statement.opcode, "BREV F2F F2I FCHK FLO FRND I2F LDC MATCH MUFU POPC REDUX SHFL"));
        add_known(probe);
        probes.push_back(std::move(probe));
        return true;
    }

    /// Keeps each setting that changes the text but none of its traits.
    void make_operands_distinct(std::vector<Spelt>& candidates) const {
        std::vector<Spelt> trials;
        for (const Spelt& candidate : candidates) {
            for (const auto& [place, value] : distinct_operands) {
                trials.push_back({candidate.encoding.with(place, value)});
            }
        }
        spell(nvdisasm_, trials);
        std::vector<Spelt> results = candidates;
        auto trial = trials.begin();
        for (Spelt& result : results) {
            const Words traits = traits_in(result);
            const bool has_constant = contains(result.text, "c[");
            const bool has_literal = contains(join(traits, " "), ":real");
            for (const auto& [place, value] : distinct_operands) {
                const Spelt& tried = *trial++;
                const bool is_constant = place.start == field::constant.start;
                if (is_constant ? !has_constant
                                : place.start == 32 && (has_literal || has_constant))
                    continue;
                if (tried.text == result.text || traits_in(tried) != traits ||
                    !harness_.is_modelled(tried))
                    continue;
                // A predicate's field may be part of a register's.
                if (place.width == 3 && registers_in(tried) != registers_in(result)) continue;
                result.encoding = result.encoding.with(place, value);
            }
        }
        spell(nvdisasm_, results);
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (traits_in(results[index]) == traits_in(candidates[index]))
                candidates[index] = results[index];
        }
    }

    const Harness& harness_;
    fs::path nvdisasm_;
    std::set<std::string> traits_;
    std::set<std::string> texts_;
};

/// A few of each combination of the bits that are no register's number.
std::vector<Spelt> compiled_instructions(const std::vector<fs::path>& cubins) {
    std::vector<Spelt> instructions;
    std::map<__uint128_t, int> counts;
    for (const fs::path& path : cubins) {
        const std::string file = read_file(path);
        for (const sass::Section& section : sass::read_cubin(file).sections) {
            if (!section.name.starts_with(".text.")) continue;
            for (std::size_t offset = 0; offset < section.bytes.size();
                 offset += sizeof(Encoding)) {
                const Encoding encoding = sass::record_at<Encoding>(section.bytes, offset)
                                              .with(field::guard, unguarded)
                                              .scheduled(false);
                Encoding kind = encoding.with({40, 20}, 0);
                for (const Field place :
                     {field::result, field::first, field::second, field::third}) {
                    kind = kind.with(place, encoding.get(place) == sass::zero_register ? 1 : 0);
                }
                if (++counts[kind.bits] <= 3) instructions.push_back({encoding});
            }
        }
    }
    return instructions;
}

}  // namespace

std::vector<Spelt> discover(const Harness& harness, const fs::path& nvdisasm,
                            const std::vector<Spelt>& known, const std::vector<fs::path>& cubins) {
    Explorer explorer(harness, nvdisasm);
    for (const Spelt& probe : known) explorer.add_known(probe);
    std::vector<Spelt> compiled = compiled_instructions(cubins);
    std::vector<Spelt> generation = explorer.take_new(compiled);
    if (known.empty()) {
        spell(nvdisasm, compiled);
        explorer.take_coincidences(compiled);
    }
    generation.insert(generation.end(), known.begin(), known.end());
    while (!generation.empty()) {
        std::vector<Spelt> mutants;
        for (const Spelt& parent : generation)
            add_mutants(mutants, parent.encoding.scheduled(false));
        generation = explorer.take_new(std::move(mutants));
        fmt::print(stderr, "{} probes\n", explorer.probes.size());
    }
    explorer.take_variants();
    return std::move(explorer.probes);
}

}  // namespace miscue::sass_probes
