// The operators of C++ on integers and truth values, with `min`, `max` and `abs`.
#include <algorithm>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "fuzz/operations/integer_meaning.hpp"

namespace miscue::fuzz {
namespace {

struct OperatorRow {
    std::string_view name;
    std::size_t count;
    std::string_view text;
    IntegerMeaning meaning;
};

std::string cast_text(Type type, std::string_view text) {
    if (binds_tightly(text)) return fmt::format("({}){}", spelling_of(type), text);
    return fmt::format("({})({})", spelling_of(type), text);
}

/// Operands narrower than `int` are promoted, so the result has to be narrowed again.
std::string narrowed_text(Type type, std::string_view text) {
    return width_of(type) < 32 ? cast_text(type, text) : std::string(text);
}

/// The same text, computed in an unsigned type that is not promoted.
std::string wrapping_text(Type type, std::string_view text) {
    const Type wide = width_of(type) == 64 ? Type::u64 : Type::u32;
    return cast_text(type, replaced(text, "{0}", fmt::format("({}){{0}}", spelling_of(wide))));
}

bool can_overflow(Type type) {
    return is_signed(type) && width_of(type) >= 32;
}

Operation& add_operator(Table& table, const OperatorRow& row, Type type) {
    const Signature signature = closed(type, row.count);
    return table.add(typed_name(row.name, type), row.name, signature, narrowed_text(type, row.text),
                     on_integers(signature, row.meaning));
}

void add_arithmetic(Table& table, Type type) {
    static constexpr OperatorRow rows[] = {
        {"add", 2, "{0} + {1}", [](auto& v) { return v.a + v.b; }},
        {"sub", 2, "{0} - {1}", [](auto& v) { return v.a - v.b; }},
        {"mul", 2, "{0} * {1}", [](auto& v) { return product_of(v.a, v.b); }},
        {"neg", 1, "-{0}", [](auto& v) { return -v.a; }},
    };
    table.start_group("arithmetic");
    for (const OperatorRow& row : rows) {
        Operation& operation = add_operator(table, row, type);
        // Two of these are promoted to `int`, which their product can overflow.
        if (type == Type::u16 && row.name == "mul") operation.text = wrapping_text(type, row.text);
        if (!can_overflow(type)) continue;
        const Evaluate wrapping = operation.evaluate;
        operation.evaluate = on_integers(closed(type, row.count), row.meaning, Overflow::undefined);
        table.add_total_form(fmt::format("wrapping_{}", operation.name),
                             wrapping_text(type, row.text), wrapping);
    }
}

bool divides(const Wholes& v) {
    return v.b != 0 && (v.width() < 32 || v.b != -1 || holds(v.type, -v.a));
}

void add_division(Table& table, Type type) {
    static constexpr OperatorRow rows[] = {
        {"div", 2, "{0} / {1}", [](auto& v) { return divides(v) ? v.a / v.b : no_result; }},
        {"rem", 2, "{0} % {1}", [](auto& v) { return divides(v) ? v.a % v.b : no_result; }},
    };
    table.start_group("division");
    for (const OperatorRow& row : rows) add_operator(table, row, type).guards[1] = Guard::divisor;
}

void add_bitwise(Table& table, Type type) {
    static constexpr OperatorRow rows[] = {
        {"and", 2, "{0} & {1}", [](auto& v) { return v.a & v.b; }},
        {"or", 2, "{0} | {1}", [](auto& v) { return v.a | v.b; }},
        {"xor", 2, "{0} ^ {1}", [](auto& v) { return v.a ^ v.b; }},
        {"not", 1, "~{0}", [](auto& v) { return ~v.a; }},
    };
    table.start_group("bitwise");
    for (const OperatorRow& row : rows) add_operator(table, row, type);
}

bool shifts(const Wholes& v) {
    return v.b < std::max(v.width(), 32U);
}

void add_shifts(Table& table, Type type) {
    table.start_group("shift");
    const Signature signature{type, {type, Type::u32}};
    const auto add = [&](std::string_view name, std::string text, Evaluate evaluate) {
        table.add(typed_name(name, type), name, signature, std::move(text), std::move(evaluate))
            .guards[1] = Guard::below_width;
    };
    add("shr", narrowed_text(type, "{0} >> {1}"),
        on_integers(signature, [](auto& v) { return shifts(v) ? v.a >> v.b : no_result; }));

    const std::string_view left = "{0} << {1}";
    const Evaluate wrapping =
        on_integers(signature, [](auto& v) { return shifts(v) ? v.a << v.b : no_result; });
    if (!can_overflow(type)) {
        add("shl", width_of(type) < 32 ? wrapping_text(type, left) : std::string(left), wrapping);
        return;
    }
    // As before C++20, which nvcc does not default to.
    const IntegerMeaning strict = [](auto& v) {
        return shifts(v) && v.a >= 0 ? v.a << v.b : no_result;
    };
    add("shl", std::string(left), on_integers(signature, strict, Overflow::undefined));
    table.add_total_form(typed_name("wrapping_shl", type), wrapping_text(type, left), wrapping);
}

void add_comparisons(Table& table, Type type) {
    static constexpr OperatorRow rows[] = {
        {"eq", 2, "{0} == {1}", [](auto& v) -> Whole { return v.a == v.b; }},
        {"ne", 2, "{0} != {1}", [](auto& v) -> Whole { return v.a != v.b; }},
        {"lt", 2, "{0} < {1}", [](auto& v) -> Whole { return v.a < v.b; }},
        {"le", 2, "{0} <= {1}", [](auto& v) -> Whole { return v.a <= v.b; }},
        {"gt", 2, "{0} > {1}", [](auto& v) -> Whole { return v.a > v.b; }},
        {"ge", 2, "{0} >= {1}", [](auto& v) -> Whole { return v.a >= v.b; }},
    };
    table.start_group("compare");
    const Signature signature{Type::boolean, {type, type}};
    for (const OperatorRow& row : rows) {
        table.add(typed_name(row.name, type), "compare", signature, std::string(row.text),
                  on_integers(signature, row.meaning));
    }
}

void add_extremes(Table& table, Type type) {
    static constexpr OperatorRow rows[] = {
        {"min", 2, "min({0}, {1})", [](auto& v) -> Whole { return std::min(v.a, v.b); }},
        {"max", 2, "max({0}, {1})", [](auto& v) -> Whole { return std::max(v.a, v.b); }},
    };
    table.start_group("minmax");
    for (const OperatorRow& row : rows) add_operator(table, row, type).kin = "minmax";
    if (!is_signed(type)) return;

    const OperatorRow abs{"abs", 1, type == Type::i64 ? "llabs({0})" : "abs({0})",
                          [](auto& v) { return magnitude_of(v.a); }};
    const Evaluate wrapping = add_operator(table, abs, type).evaluate;
    if (!can_overflow(type)) return;
    table.last().evaluate = on_integers(closed(type, 1), abs.meaning, Overflow::undefined);
    const std::string function = fmt::format("wrapping_abs_{}", name_of(type));
    table.add_total_form(typed_name("wrapping_abs", type), call_text(function, 1), wrapping)
        .helpers = {fmt::format(
        "__device__ inline {0} {1}({0} a) {{\n    return a < 0 ? {2} : a;\n}}\n", spelling_of(type),
        function, replaced(wrapping_text(type, "-{0}"), "{0}", "a"))};
}

void add_logic(Table& table) {
    static constexpr OperatorRow rows[] = {
        {"and", 2, "(bool)({0} & {1})", [](auto& v) { return v.a & v.b; }},
        {"or", 2, "(bool)({0} | {1})", [](auto& v) { return v.a | v.b; }},
        {"xor", 2, "{0} != {1}", [](auto& v) { return v.a ^ v.b; }},
        {"eq", 2, "{0} == {1}", [](auto& v) { return v.a ^ v.b ^ 1; }},
        {"not", 1, "!{0}", [](auto& v) { return v.a ^ 1; }},
    };
    table.start_group("logic");
    for (const OperatorRow& row : rows) {
        const Signature signature = closed(Type::boolean, row.count);
        table.add(typed_name(row.name, Type::boolean), "logic", signature, std::string(row.text),
                  on_integers(signature, row.meaning));
    }
}

}  // namespace

void add_integer_operators(Table& table) {
    for (const auto add :
         {add_arithmetic, add_division, add_bitwise, add_shifts, add_comparisons, add_extremes}) {
        for (const Type type : integer_types) add(table, type);
    }
    add_logic(table);
    table.start_group("select");
    for (const Type type : all_types) {
        table.add(typed_name("select", type), "select", {type, {Type::boolean, type, type}},
                  "{0} ? {1} : {2}", [](const Bits* x) { return Result(x[0] != 0 ? x[1] : x[2]); });
    }
}

}  // namespace miscue::fuzz
