// How the families of operations fill their one table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/operations/operation.hpp"

namespace miscue::fuzz {

using Result = std::optional<Bits>;
using Evaluate = std::function<Result(const Bits* operands)>;

struct Signature {
    Type result = Type::i32;
    std::vector<Type> operands;
};

/// `count` operands, all of the result's type.
Signature closed(Type type, std::size_t count);

/// A change to one operand that keeps a partial operation within its domain.
struct Fit {
    std::string text;                 ///< Follows the operand, as ` & 31`; empty for no change.
    std::function<Bits(Bits)> apply;  ///< Null for no change.
};

class Table {
public:
    /// For the operations that are added from now on.
    void start_group(std::string_view group) { group_ = group; }

    /// The reference lasts until the next operation is added.
    Operation& add(std::string name, std::string_view kin, const Signature& signature,
                   std::string text, Evaluate evaluate);

    /// Adds the total form of the last operation: a copy with another name, text and meaning.
    Operation& add_total_form(std::string name, std::string text, Evaluate evaluate);

    /// Adds a total form of the last operation, a call, that first changes its leading operands.
    void add_fitted_form(const std::vector<Fit>& fits);

    Operation& last() { return rows_.back(); }
    std::vector<Operation> take() { return std::move(rows_); }

private:
    std::string group_;
    std::vector<Operation> rows_;
};

/// As `add.i32`.
std::string typed_name(std::string_view name, Type type);

/// As `function({0}, {1})`.
std::string call_text(std::string_view function, std::size_t count);

void add_integer_operators(Table& table);
void add_idioms(Table& table);
void add_integer_intrinsics(Table& table);
void add_simd_intrinsics(Table& table);
void add_float_operations(Table& table);
void add_narrow_floats(Table& table);
void add_conversions(Table& table);

}  // namespace miscue::fuzz
