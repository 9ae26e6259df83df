#include "tests/sass/probes/operands.hpp"

#include <algorithm>

#include "simulator/core/scramble.hpp"
#include "tests/conformance/operands.hpp"

namespace miscue::sass_probes {
namespace {

using conformance::Type;
using simulator::scramble;
using simulator::sass::Operand;

constexpr std::size_t lanes = 32;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool has_suffix(const Statement& statement, std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(statement.suffixes,
                               [&](std::string_view suffix) { return is_one_of(suffix, names); });
}

/// The type of the sources, which a conversion names last.
Type source_type(const Statement& statement) {
    const std::string_view opcode = statement.opcode;
    if (opcode.starts_with('D') || has_suffix(statement, {"RCP64H", "RSQ64H"})) return Type::f64;
    if (opcode.starts_with('H') || opcode == "VHMNMX") {
        return has_suffix(statement, {"BF16_V2"}) ? Type::bf16x2 : Type::f16x2;
    }
    if (!opcode.starts_with('F') && opcode != "MUFU") {
        if (has_suffix(statement, {"S16x2", "U16x2", "16x2"})) return Type::u16x2;
        return has_suffix(statement, {"S64", "U64"}) && opcode == "I2F" ? Type::u64 : Type::u32;
    }
    Type type = opcode == "FLO" ? Type::u32 : Type::f32;
    for (const std::string_view suffix : statement.suffixes) {
        if (suffix == "F16") type = Type::f16x2;
        if (suffix == "BF16") type = Type::bf16x2;
        if (suffix == "F32") type = Type::f32;
        if (suffix == "F64") type = Type::f64;
        if (suffix == "E4M3" || suffix == "E5M2") type = Type::u16x2;
    }
    return type;
}

/// The registers that it names, the result first if it has one.
std::vector<Slot> registers_of(const Statement& statement) {
    std::vector<Slot> registers;
    for (const Operand& operand : statement.operands) {
        if (operand.kind == Kind::general || operand.kind == Kind::uniform) {
            registers.push_back({operand.kind, operand.number});
        }
    }
    return registers;
}

bool writes_register(const Statement& statement) {
    const std::string_view opcode = statement.opcode;
    return opcode.find("SETP") == std::string_view::npos &&
           !is_one_of(opcode, {"FCHK", "PLOP3", "UPLOP3", "R2P", "UR2UP"});
}

class Filler {
public:
    explicit Filler(const Statement& statement)
        : statement_(statement),
          type_(source_type(statement)),
          is_uniform_(statement.opcode.starts_with('U')),
          compares_lanes_(is_one_of(statement.opcode, {"MATCH", "R2UR", "VOTE", "VOTEU", "ELECT"})),
          sets_(is_approximate(statement)    ? 256
                : statement.opcode == "FCHK" ? 1 << 17
                : is_uniform_                ? 512
                                             : 2048) {}

    Operands fill() {
        const std::vector<Slot> named = registers_of(statement_);
        for (const Slot& slot : named) add_slots(slot);
        operands_.slots.push_back({Kind::predicate});
        const auto kinds =
            std::ranges::count(statement_.operands, Kind::uniform_predicate, &Operand::kind);
        if (kinds != 0 || is_uniform_) operands_.slots.push_back({Kind::uniform_predicate});
        operands_.words.resize(sets_ * (is_uniform_ ? lanes : 1) * operands_.slots.size());
        for (const Slot& slot : operands_.slots) {
            fill_slot(slot, [&](std::size_t set) {
                return scramble(slot.number + 64 * unsigned(slot.kind), set);
            });
        }
        const std::size_t first = !named.empty() && writes_register(statement_) ? 1 : 0;
        for (std::size_t index = first; index < named.size(); ++index) {
            fill_source(named[index], index - first, named.size() - first);
        }
        operands_.constant = type_ == Type::f64 ? 0xC00F'93A5'81F7'C2E9 : 0xBF93'45A1'C0A3'C2E9;
        return std::move(operands_);
    }

private:
    void add_slots(Slot slot) {
        const unsigned zero = slot.kind == Kind::general ? simulator::sass::zero_register
                                                         : simulator::sass::zero_uniform;
        for (int word = 0; word < 2 && slot.number != zero; ++word, ++slot.number) {
            if (std::ranges::count(operands_.slots, slot) == 0) operands_.slots.push_back(slot);
        }
    }

    /// The set of values that a thread takes. Some warps of a comparison of lanes have only one
    /// or two.
    [[nodiscard]] std::size_t set_of(std::size_t thread, const Slot& slot) const {
        const std::size_t warp = thread / lanes;
        if (is_uniform_) return warp;
        const bool is_shared = slot.kind == Kind::uniform || slot.kind == Kind::uniform_predicate;
        if (is_shared || (compares_lanes_ && warp % 4 == 1)) return warp * lanes + warp % lanes;
        return compares_lanes_ && warp % 4 == 2 ? warp * lanes + scramble(0, thread) % 2 : thread;
    }

    template <class Function>
    void fill_slot(const Slot& slot, Function value_of_set) {
        const auto place = std::ranges::find(operands_.slots, slot);
        if (place == operands_.slots.end()) return;
        const bool is_truths = slot.kind == Kind::predicate || slot.kind == Kind::uniform_predicate;
        std::size_t word = place - operands_.slots.begin();
        for (std::size_t thread = 0; thread < operands_.threads(); ++thread) {
            const auto value = static_cast<std::uint32_t>(value_of_set(set_of(thread, slot)));
            operands_.words[word] = is_truths ? value & 0x7F : value;
            word += operands_.slots.size();
        }
    }

    void fill_source(const Slot& slot, std::size_t index, std::size_t count) {
        if (statement_.opcode == "FCHK") {
            // Each pair of exponents: with random digits, and with none or all.
            return fill_slot(slot, [&](std::size_t set) {
                const std::uint64_t random = scramble(index, set);
                const std::uint64_t digits = set >> 16 == 0 ? random : -(random & 1);
                return (random & 1U << 31) | (set >> 8 * index & 0xFF) << 23 | (digits & 0x7F'FFFF);
            });
        }
        const conformance::Column& column =
            conformance::operands_for(std::vector(count, type_), sets_)[index];
        const bool takes_high_word = has_suffix(statement_, {"RCP64H", "RSQ64H"});
        fill_slot(slot, [&](std::size_t set) {
            // Counts of bits and lanes are small.
            const bool is_small =
                type_ == Type::u32 && set >= sets_ / 2 && scramble(index, set) % 4 == 0;
            return is_small ? scramble(index + 8, set) % 70
                            : column[set] >> (takes_high_word ? 32 : 0);
        });
        fill_slot({slot.kind, slot.number + 1}, [&](std::size_t set) {
            return type_ == Type::f64 || type_ == Type::u64 ? column[set] >> 32
                                                            : column[scramble(index, set) % sets_];
        });
    }

    const Statement& statement_;
    Type type_;
    bool is_uniform_;
    bool compares_lanes_;
    std::size_t sets_;
    Operands operands_;
};

}  // namespace

Operands operands_of(const Statement& statement) {
    return Filler(statement).fill();
}

bool is_approximate(const Statement& statement) {
    return statement.opcode == "MUFU";
}

}  // namespace miscue::sass_probes
