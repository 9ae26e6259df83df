// One instruction as nvdisasm spells it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miscue::simulator::sass {

/// Thrown for an instruction that the simulator cannot run. `what` is the part at fault.
struct NotModelled {
    std::string what;
};

/// The numbers of `RZ`, `URZ`, and `PT` or `UPT`.
inline constexpr unsigned zero_register = 255;
inline constexpr unsigned zero_uniform = 63;
inline constexpr unsigned true_predicate = 7;

enum class Kind : std::uint8_t {
    general,            ///< `R4`
    uniform,            ///< `UR4`
    predicate,          ///< `P0`
    uniform_predicate,  ///< `UP0`
    barrier,            ///< `B0`
    integer,            ///< `-0x10`
    real,               ///< `1.5`. Its bits are in the encoding: the text loses a NaN's payload.
    constant,           ///< `c[0x3][R4+0x10]`
    memory,             ///< `desc[UR4][R2.64+0x10]`
    label,              ///< `` `(.L_x_1) ``
    low_address,        ///< `32@lo(name)`
    high_address,       ///< `32@hi(name)`
    name,               ///< `SR_TID.X`, `PR`
};

/// The terms between the brackets of a constant or memory operand.
struct AddressTerms {
    std::optional<unsigned> general;
    std::string_view form;  ///< Of that register: `64`, `U32` or `X4`.
    std::optional<unsigned> uniform;
    std::optional<unsigned> descriptor;
};

struct Operand {
    Kind kind = Kind::name;
    unsigned number = 0;     ///< Of the register, barrier or bank.
    std::int64_t value = 0;  ///< Of an integer, or the offset in an address.
    bool negated = false;    ///< `-`
    bool inverted = false;   ///< `~` or `!`
    bool absolute = false;
    std::string_view selector;  ///< What follows a dot, such as `H0_H0`.
    std::string_view name;      ///< Of a label too.
    AddressTerms address;
};

inline bool is_predicate(const Operand& operand) {
    return operand.kind == Kind::predicate || operand.kind == Kind::uniform_predicate;
}

inline bool is_same_predicate(const Operand& a, const Operand& b) {
    return a.kind == b.kind && a.number == b.number;
}

struct Statement {
    std::optional<Operand> guard;
    std::string_view mnemonic;  ///< The opcode with its suffixes.
    std::string_view opcode;
    std::vector<std::string_view> suffixes;
    std::vector<Operand> operands;
};

/// Throws `NotModelled`.
Statement parse_statement(std::string_view text);

}  // namespace miscue::simulator::sass
