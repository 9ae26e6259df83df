// What a generated expression can compute: each operation's text, and its meaning.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/operations/types.hpp"

namespace miscue::fuzz {

/// How to make any operand fit a partial operation.
enum class Guard : std::uint8_t {
    none,
    below_width,  ///< A shift count: less than the width of the promoted first operand.
    divisor,      ///< Not 0, and not -1 under the lowest value.
    not_nan,      ///< Its bits or its sign would show, and a NaN's are unspecified.
    in_range,     ///< A float whose whole part the result's type holds.
};

struct Operation {
    std::string name;  ///< Unique and stable, as `neg.i16`, `cast.i16.i32` or `__vabsdiff4`.
    std::string kin;   ///< Shared by variants that a compiler treats alike, as `neg` or `vabsdiff`.
    std::string group;  ///< What a program draws or leaves out as a whole, as `simd` or `half`.
    Type result = Type::i32;
    std::vector<Type> operands;
    std::vector<Guard> guards;  ///< One for each operand.
    /// An expression of exactly the result's type, with `{0}`, `{1}`... for operands that bind
    /// as tightly as a name. Each is evaluated once, whatever the others' values.
    std::string text;
    /// Nothing where C++ or NVIDIA's documents leave the result undefined or unclear.
    std::function<std::optional<Bits>(const Bits* operands)> evaluate;
    /// The operation with the same types that is defined everywhere, such as the wrapping form of
    /// a signed sum; empty if there is none, or no need.
    std::string total_form;
    int min_arch = 0;
    /// What the text needs included, besides the headers of its types; may be empty.
    std::string header;
    /// Whole definitions of device functions that the text calls. A file holds each text once,
    /// after its includes.
    std::vector<std::string> helpers;
};

/// In a fixed order.
std::span<const Operation> operations();

/// Null for an unknown name.
const Operation* find_operation(std::string_view name);

}  // namespace miscue::fuzz
