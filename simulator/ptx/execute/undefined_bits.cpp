// Compilers move partly initialised words about (padding, bit-fields, bytes packed one by one), so
// the instructions that they use for it are tracked bit by bit. Most rules need no arithmetic of
// their own: they run the instruction itself on other operands.
#include "simulator/ptx/execute/undefined_bits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace miscue::simulator::ptx {
namespace {

enum class Rule : std::uint8_t {
    whole,     ///< Any undefined bit spoils every result.
    elements,  ///< The same, for each packed element of `parameter` bits.
    halves,    ///< Two sources are converted and packed, the first into the upper half.
    moves,     ///< The first `parameter` sources are moved about, as the others direct.
    select,    ///< As `moves`, and bits on which both choices agree need no condition.
    bitwise,   ///< The bits that differ between the sources' extremes.
    sum,       ///< As `bitwise`, which finds how far carries reach.
    order,     ///< Defined if the sources' extremes all give one result.
    equality,  ///< Defined if some defined bit differs.
    product,   ///< Of two sources, plus any third.
};

struct Propagation {
    Rule rule = Rule::whole;
    std::uint8_t parameter = 0;
    std::uint16_t unused = 0;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

Propagation classify_opcode(std::string_view opcode) {
    const std::string_view name = opcode.substr(0, opcode.find('.'));
    const auto has = [&](std::string_view part) {
        return opcode.find(part) != std::string_view::npos;
    };
    if (is_among(name, {"selp", "slct"})) return {Rule::select, 2};
    if (is_among(name, {"shl", "shr", "bfe", "brev", "szext"})) return {Rule::moves, 1};
    if (is_among(name, {"shf", "bfi", "prmt"})) return {Rule::moves, 2};
    if (is_among(name, {"and", "or", "xor", "not", "lop3"})) return {Rule::bitwise};
    if (has("x2")) {
        if (name == "cvt") return {has("x2.f32") ? Rule::halves : Rule::whole};
        return {Rule::elements, static_cast<std::uint8_t>(has("f32x2") ? 32 : 16)};
    }
    if (name.starts_with('v') && (name.ends_with('2') || name.ends_with('4')) && !has(".add")) {
        return {Rule::elements, static_cast<std::uint8_t>(name.ends_with('2') ? 16 : 8)};
    }
    if (has("f16") || has("f32") || has("f64") || has(".sat")) return {};
    if (name == "cvt") return {Rule::moves, 1};
    if (is_among(name, {"add", "sub", "addc", "subc", "neg"})) return {Rule::sum};
    if (is_among(name, {"mul", "mad"}) && !has(".hi") && !has(".cc")) return {Rule::product};
    if (is_among(name, {"setp", "set"}) && (has(".eq") || has(".ne"))) return {Rule::equality};
    if (is_among(name, {"setp", "set", "min", "max"})) return {Rule::order};
    return {};
}

constexpr std::uint64_t every_bit = ~std::uint64_t{0};
constexpr unsigned most_value_results = 3;
constexpr unsigned most_value_sources = 5;

/// Rows of any kind as 64 bits a lane, extended as the operand's type says.
using Results = std::array<Wides, most_value_results>;
using Sources = std::array<Wides, most_value_sources>;

Wides expand_row(const Operand& operand, const void* row) {
    Wides cells;
    if (operand.row == Row::wide) return *static_cast<const Wides*>(row);
    if (operand.row == Row::word) {
        Words field;
        extract(field, *static_cast<const Words*>(row), 0, operand.bits, operand.is_signed);
        widen(cells, field, operand.is_signed);
        return cells;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        cells[lane] = has_lane(*static_cast<const LaneMask*>(row), lane) ? 1 : 0;
    }
    return cells;
}

void contract_row(const Operand& operand, const Wides& cells, void* row) {
    if (operand.row == Row::wide) return copy(*static_cast<Wides*>(row), cells);
    Words words;
    split(words, cells, 0);
    if (operand.row == Row::word) {
        return extract(*static_cast<Words*>(row), words, 0, operand.bits, operand.is_signed);
    }
    *static_cast<LaneMask*>(row) = lanes_with(words, 1);
}

/// The bits of `a + b` that the undefined bits of either can reach.
std::uint64_t undefined_in_sum(std::uint64_t a, std::uint64_t a_undefined, std::uint64_t b,
                               std::uint64_t b_undefined) {
    const std::uint64_t least = (a & ~a_undefined) + (b & ~b_undefined);
    return (least ^ (least + a_undefined + b_undefined)) | a_undefined | b_undefined;
}

/// Exact if `factor` is zero or a power of two, which is how compilers shift.
std::uint64_t undefined_in_product(std::uint64_t undefined, std::uint64_t factor) {
    const std::uint64_t lowest = factor & -factor;
    const std::uint64_t shifted = undefined * lowest;
    return factor == lowest ? shifted : shifted | -shifted;
}

/// Among the low four.
bool has_no_zero_byte(std::uint64_t bits) {
    return std::ranges::all_of(std::array{0, 8, 16, 24},
                               [&](int shift) { return (bits >> shift & 0xFF) != 0; });
}

class Propagator {
public:
    Propagator(const Op& op, const Machine& machine)
        : op_(op), machine_(machine), sources_(machine.sources(op)), results_(machine.results(op)) {
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            const Operand& source = sources_[index];
            values_[index] = expand_row(source, machine.row(source));
            undefined_[index] = expand_row(source, machine.row(source, undefined_plane));
        }
    }

    void run() {
        const auto [rule, parameter, unused] = std::bit_cast<Propagation>(op_.variant);
        if (rule == Rule::moves || rule == Rule::select) {
            Sources operands = values_;
            std::copy_n(undefined_.begin(), parameter, operands.begin());
            found_ = evaluate(operands);
        } else if (rule == Rule::bitwise || rule == Rule::sum || rule == Rule::order) {
            compare_extremes();
        }
        for (std::size_t result = 0; result < results_.size(); ++result) {
            for (const unsigned lane : EachBit{machine_.lanes()}) {
                found_[result][lane] = in_lane(rule, parameter, result, lane);
            }
            contract_row(results_[result], found_[result],
                         machine_.row(results_[result], undefined_plane));
        }
    }

    /// After `run`: the lanes in which arithmetic spoils the first result's low and high word.
    [[nodiscard]] std::array<LaneMask, 2> spoilt_words() const {
        const Rule rule = std::bit_cast<Propagation>(op_.variant).rule;
        const unsigned word_count = results_[0].row == Row::predicate ? 0 : results_[0].bits / 32;
        std::array<LaneMask, 2> spoilt{};
        std::optional<Wides> varying;
        for (const unsigned lane : EachBit{machine_.lanes()}) {
            if (found_[0][lane] == 0 || !computes(rule, lane)) continue;
            for (unsigned word = 0; word < word_count; ++word) {
                if (static_cast<std::uint32_t>(found_[0][lane] >> 32 * word) != ~0U) continue;
                if (!varying) varying = varying_bits();
                // The rules err towards undefined, and the mark must replace no byte of worth.
                if (has_no_zero_byte((*varying)[lane] >> 32 * word)) spoilt[word] |= lane_bit[lane];
            }
        }
        return spoilt;
    }

private:
    /// A compare-and-swap loop learns whether it succeeded by comparing two whole words, padding
    /// and all, and is right whatever the padding holds.
    [[nodiscard]] bool may_test_swap(unsigned lane) const {
        for (const unsigned index : {0U, 1U}) {
            const Operand& source = sources_[index];
            const auto field = low_bits<std::uint64_t>(source.bits);
            if (source.bank == Bank::constant || source.bits < 32 ||
                (undefined_[index][lane] & field) == field)
                return false;
        }
        return std::ranges::any_of(machine_.program().atomics, [](const Atomic& atomic) {
            return atomic.operation == AtomicOperation::compare_and_swap;
        });
    }

    /// Compilers also pack fields by adding disjoint bits and by multiplying by a power of two.
    [[nodiscard]] bool computes(Rule rule, unsigned lane) const {
        const auto possible = [&](unsigned index) {
            return values_[index][lane] | undefined_[index][lane];
        };
        switch (rule) {
            case Rule::moves:
            case Rule::select:
            case Rule::bitwise:
            case Rule::equality: return false;
            case Rule::sum: return (possible(0) & possible(1)) != 0;
            case Rule::product:
                if ((undefined_[0][lane] | undefined_[1][lane]) != 0 &&
                    std::popcount(possible(0)) > 1 && std::popcount(possible(1)) > 1) {
                    return true;
                }
                return (possible(0) * possible(1) & possible(2)) != 0;
            default: return true;
        }
    }

    /// Bits of the first result that are seen to change with the undefined bits of the sources.
    [[nodiscard]] Wides varying_bits() const {
        const auto result_with = [&](std::uint64_t filling) {
            Sources operands = values_;
            for (std::size_t index = 0; index < sources_.size(); ++index) {
                for (unsigned lane = 0; lane < warp_size; ++lane) {
                    operands[index][lane] ^=
                        (operands[index][lane] ^ filling) & undefined_[index][lane];
                }
            }
            return evaluate(operands)[0];
        };
        Wides bits = result_with(0);
        const Wides negative = result_with(every_bit);
        const Wides large = result_with(0x7B7B'7B7B'7B7B'7B7B);
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            bits[lane] = (bits[lane] ^ negative[lane]) | (bits[lane] ^ large[lane]);
        }
        return bits;
    }

    [[nodiscard]] std::uint64_t undefined_from(std::size_t first_source, unsigned lane) const {
        std::uint64_t bits = 0;
        for (std::size_t index = first_source; index < sources_.size(); ++index) {
            bits |= undefined_[index][lane];
        }
        return bits;
    }

    [[nodiscard]] std::uint64_t in_lane(Rule rule, unsigned parameter, std::size_t result,
                                        unsigned lane) const {
        const auto spoil = [](std::uint64_t bits) { return bits != 0 ? every_bit : 0; };
        const std::uint64_t found = found_[result][lane];
        const std::uint64_t any = undefined_from(0, lane);
        const std::uint64_t a = values_[0][lane];
        const std::uint64_t b = values_[1][lane];
        const std::uint64_t a_undefined = undefined_[0][lane];
        const std::uint64_t b_undefined = undefined_[1][lane];
        const bool is_flag = results_[result].row == Row::predicate;
        switch (rule) {
            case Rule::whole: return spoil(any);
            case Rule::elements: return spoil_elements(any, parameter, result);
            case Rule::halves: {
                const auto lower = low_bits<std::uint64_t>(results_[result].bits / 2);
                return (spoil(a_undefined) & ~lower) | (spoil(b_undefined) & lower);
            }
            case Rule::moves: return found | spoil(undefined_from(parameter, lane));
            case Rule::select:
                return undefined_from(2, lane) == 0 ? found : (a ^ b) | a_undefined | b_undefined;
            case Rule::bitwise: return found;
            case Rule::sum: return is_flag ? found : found | any;
            case Rule::order: return spoil(found);
            case Rule::equality:
                if (((a ^ b) & ~(a_undefined | b_undefined)) == 0 && !may_test_swap(lane))
                    return spoil(any);
                return spoil(undefined_from(2, lane));
            case Rule::product: break;
        }
        std::uint64_t product =
            undefined_in_product(a_undefined, b) | undefined_in_product(b_undefined, a);
        if (const std::uint64_t both = a_undefined | b_undefined;
            a_undefined != 0 && b_undefined != 0) {
            product = both | -both;
        }
        return undefined_in_sum(a * b, product, values_[2][lane], undefined_[2][lane]);
    }

    [[nodiscard]] std::uint64_t spoil_elements(std::uint64_t any, unsigned bits,
                                               std::size_t result) const {
        const auto element = low_bits<std::uint64_t>(bits);
        // A packed comparison has one predicate for each element.
        if (results_[result].row == Row::predicate)
            return (any >> result * bits & element) != 0 ? 1 : 0;
        std::uint64_t spoilt = 0;
        for (unsigned shift = 0; shift < 64; shift += bits) {
            if ((any >> shift & element) != 0) spoilt |= element << shift;
        }
        return spoilt;
    }

    [[nodiscard]] Results evaluate(const Sources& operands) const {
        std::array<Wides, most_value_results + most_value_sources> storage;
        std::array<void*, storage.size()> rows{};
        for (std::size_t index = 0; index < rows.size(); ++index) rows[index] = &storage[index];
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            contract_row(sources_[index], operands[index], rows[results_.size() + index]);
        }
        op_.function(rows.data(), op_.detail, machine_.value_context());
        Results results{};
        for (std::size_t index = 0; index < results_.size(); ++index) {
            results[index] = expand_row(results_[index], rows[index]);
        }
        return results;
    }

    /// Runs every combination of each source's least and greatest possible value.
    void compare_extremes() {
        std::uint32_t varying = 0;
        for (std::size_t index = 0; index < sources_.size(); ++index) {
            if (machine_.undefined_lanes(sources_[index]) != 0) varying |= 1U << index;
        }
        const Results actual = evaluate(values_);
        for (std::uint32_t greatest = 0; greatest <= varying; ++greatest) {
            if ((greatest & ~varying) != 0) continue;
            Sources operands = values_;
            for (const unsigned index : EachBit{varying}) {
                const Operand& source = sources_[index];
                const std::uint64_t sign = source.is_signed ? every_bit << (source.bits - 1) : 0;
                const std::uint64_t extreme = has_lane(greatest, index) ? ~sign : sign;
                for (unsigned lane = 0; lane < warp_size; ++lane) {
                    operands[index][lane] ^=
                        (operands[index][lane] ^ extreme) & undefined_[index][lane];
                }
            }
            const Results other = evaluate(operands);
            for (std::size_t result = 0; result < results_.size(); ++result) {
                for (unsigned lane = 0; lane < warp_size; ++lane) {
                    found_[result][lane] |= other[result][lane] ^ actual[result][lane];
                }
            }
        }
    }

    const Op& op_;
    const Machine& machine_;
    std::span<const Operand> sources_;
    std::span<const Operand> results_;
    Sources values_{};
    Sources undefined_{};
    Results found_{};
};

}  // namespace

std::uint32_t propagation_rule(std::string_view opcode) {
    return std::bit_cast<std::uint32_t>(classify_opcode(opcode));
}

void propagate_undefined(const Op& op, Machine& machine) {
    for (const Operand& source : machine.sources(op)) {
        if (machine.undefined_lanes(source) == 0) continue;
        Propagator propagator(op, machine);
        propagator.run();
        return machine.spoil_result(propagator.spoilt_words());
    }
    for (const Operand& result : machine.results(op)) machine.mark_defined(result);
}

}  // namespace miscue::simulator::ptx
