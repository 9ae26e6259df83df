// Casts, the conversion intrinsics, and the views of a float as its bits.
#include <cmath>

#include <fmt/format.h>

#include "fuzz/operations/float_meaning.hpp"
#include "fuzz/operations/integer_meaning.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::fuzz {
namespace {

bool is_narrow_float(Type type) {
    return is_float(type) && width_of(type) == 16;
}

/// Both C++ and NVIDIA leave a value out of range undefined.
Result float_to_integer(const Floats& v) {
    const double value = real_of(v.type, *floats::integral(v));
    if (!(std::abs(value) <= 0x1p64)) return {};
    const auto whole = static_cast<Whole>(value);
    if (!holds(v.result, whole)) return {};
    return static_cast<Bits>(whole) & mask_of(v.result);
}

Result float_to_float(const Floats& v) {
    return math::convert(format_of(v.result), v.format(), v.a, v.mode);
}

Evaluate conversion(Type from, Type to, math::Rounding rounding) {
    const Signature signature{to, {from}};
    if (is_float(from)) {
        if (to != Type::boolean) {
            return on_floats(signature, is_float(to) ? float_to_float : float_to_integer, rounding);
        }
        return on_floats(signature, [](auto& v) { return Result(v.x() != 0); });
    }
    if (to == Type::boolean) return [](const Bits* x) { return Result(x[0] != 0); };
    if (is_integer(to)) {
        return [from, to](const Bits* x) { return Result(extended(from, x[0]) & mask_of(to)); };
    }
    return [from, to, rounding](const Bits* x) {
        return Result(
            math::from_integer(format_of(to), extended(from, x[0]), is_signed(from), rounding));
    };
}

std::string_view conversion_kin(Type from, Type to) {
    if (is_float(from)) return is_float(to) ? "float_to_float" : "float_to_integer";
    return is_float(to) ? "integer_to_float" : "cast";
}

void add_conversion(Table& table, std::string name, Type from, Type to, std::string text,
                    math::Rounding rounding) {
    Operation& operation = table.add(std::move(name), conversion_kin(from, to), {to, {from}},
                                     std::move(text), conversion(from, to, rounding));
    if (is_float(from) && is_integer(to)) operation.guards[0] = Guard::in_range;
}

/// Of the two, the type that a program is less likely to have.
Type rarer_of(Type a, Type b) {
    for (const Type type : {Type::bf16, Type::f16, Type::f64, Type::f32}) {
        if (a == type || b == type) return type;
    }
    return a;
}

void add_cast(Table& table, Type from, Type to) {
    // Some toolkits have no direct conversion for these, or several that are equally good.
    std::string_view step;
    if (is_narrow_float(from) && is_float(to) && to != Type::f32) step = "(float)";
    if (is_narrow_float(from) && width_of(to) == 8) step = "(int)";
    const bool truncates = is_float(from) && is_integer(to);
    table.start_group(group_of(rarer_of(from, to)));
    add_conversion(table, fmt::format("cast.{}.{}", name_of(from), name_of(to)), from, to,
                   fmt::format("({}){}{{0}}", spelling_of(to), step),
                   truncates ? math::Rounding::toward_zero : math::Rounding::nearest_even);
}

/// The type's part in the name of an intrinsic.
std::string_view word_of(Type type) {
    switch (type) {
        case Type::i16: return "short";
        case Type::u16: return "ushort";
        case Type::i32: return "int";
        case Type::u32: return "uint";
        case Type::i64: return "ll";
        case Type::u64: return "ull";
        default: return group_of(type);
    }
}

void add_directed_conversions(Table& table, Type from, Type to) {
    const Type rarer = rarer_of(from, to);
    table.start_group(is_narrow_float(rarer) ? group_of(rarer) : "convert");
    // Every such value fits, so there is only the one function.
    const bool exact = to == Type::f64 && width_of(from) == 32;
    for (const auto& [suffix, rounding] : std::span(roundings).first(exact ? 1 : 4)) {
        const std::string name = fmt::format("__{}2{}_{}", word_of(from), word_of(to), suffix);
        add_conversion(table, name, from, to, call_text(name, 1), rounding);
    }
}

void add_library_roundings(Table& table, Type from) {
    table.start_group("convert");
    for (const auto& [stem, rounding] : {NamedRounding{"llrint", math::Rounding::nearest_even},
                                         {"llround", math::Rounding::nearest_away}}) {
        const std::string name = fmt::format("{}{}", stem, from == Type::f32 ? "f" : "");
        add_conversion(table, name, from, Type::i64, call_text(name, 1), rounding);
    }
}

void add_views(Table& table, Type real, Type integer, std::string to_bits, std::string from_bits) {
    table.start_group(group_of(real));
    table
        .add(fmt::format("bits.{}.{}", name_of(real), name_of(integer)), "bits", {integer, {real}},
             std::move(to_bits),
             [real](const Bits* x) { return is_nan(real, x[0]) ? std::nullopt : Result(x[0]); })
        .guards[0] = Guard::not_nan;
    table.add(fmt::format("bits.{}.{}", name_of(integer), name_of(real)), "bits", {real, {integer}},
              std::move(from_bits), [](const Bits* x) { return Result(x[0]); });
}

void add_all_views(Table& table) {
    using enum Type;
    for (const Type real : {f16, bf16, f32}) {
        for (const bool with_sign : {false, true}) {
            const Type integer = integer_type(width_of(real), with_sign);
            add_views(table, real, integer,
                      fmt::format("__{}_as_{}({{0}})", word_of(real), word_of(integer)),
                      fmt::format("__{}_as_{}({{0}})", word_of(integer), word_of(real)));
        }
    }
    add_views(table, f64, i64, "__double_as_longlong({0})", "__longlong_as_double({0})");
    add_views(table, f64, u64, "(unsigned long long)__double_as_longlong({0})",
              "__longlong_as_double({0})");
    for (const unsigned at : {0, 32}) {
        const std::string name = at == 0 ? "__double2loint" : "__double2hiint";
        table
            .add(name, "bits", {i32, {f64}}, call_text(name, 1),
                 [at](const Bits* x) {
                     return is_nan(f64, x[0]) ? std::nullopt : Result(x[0] >> at & 0xffffffff);
                 })
            .guards[0] = Guard::not_nan;
    }
    table.add("__hiloint2double", "bits", {f64, {i32, i32}}, "__hiloint2double({0}, {1})",
              [](const Bits* x) { return Result(x[0] << 32 | x[1]); });
}

}  // namespace

void add_conversions(Table& table) {
    for (const Type from : all_types) {
        for (const Type to : all_types) {
            if (from != to) add_cast(table, from, to);
        }
    }
    for (const Type real : float_types) {
        for (const Type integer : integer_types) {
            if (width_of(integer) < (is_narrow_float(real) ? 16 : 32)) continue;
            add_directed_conversions(table, real, integer);
            add_directed_conversions(table, integer, real);
        }
        if (is_narrow_float(real)) {
            add_directed_conversions(table, Type::f32, real);
        } else {
            add_library_roundings(table, real);
        }
    }
    add_directed_conversions(table, Type::f64, Type::f32);
    add_all_views(table);
}

}  // namespace miscue::fuzz
