// How likely everything is. Any change here changes what seeds mean: raise `language_version`.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "fuzz/language/generate/swarm.hpp"

namespace miscue::fuzz::weights {

struct OfChoice {
    Choice choice;
    unsigned programs;           ///< The percentage of programs that have it at all.
    unsigned weight;             ///< Each program scales this by a factor from 1/2 to 2.
    std::string_view feature{};  ///< Without this there is no such choice.
};

inline constexpr auto choices = std::to_array<OfChoice>({
    {Choice::define, 100, 24},
    {Choice::assign, 100, 14},
    {Choice::output, 100, 8},
    {Choice::branch, 55, 16, "branch"},
    {Choice::choice, 14, 10, "switch"},
    {Choice::loop, 45, 16, "loop"},
    {Choice::jump, 70, 20, "branch"},
    {Choice::early_return, 12, 6, "return"},
    {Choice::aggregate, 38, 14},
    {Choice::copy_whole, 60, 8},
    {Choice::lanes, 14, 14},
    {Choice::pointer, 16, 14, "pointer"},
    {Choice::reinterpret, 20, 16, "memcpy"},
    {Choice::call, 18, 12},
    {Choice::shared, 9, 14, "shared"},
    {Choice::exchange, 90, 14, "__syncthreads"},
    {Choice::reduction, 20, 6, "__syncthreads"},
    {Choice::collective, 11, 18},
    {Choice::masked, 4, 10, "__ballot_sync"},
    {Choice::atomic, 6, 10},

    {Choice::operation, 100, 60},
    {Choice::idiom, 55, 22},
    {Choice::select, 55, 12},
    {Choice::reuse, 60, 8},
    {Choice::convert, 70, 12},

    {Choice::variable, 100, 60},
    {Choice::constant, 90, 12},
    {Choice::part, 100, 40},
    {Choice::parameter, 22, 45, "parameter"},
    {Choice::table, 8, 12},
    {Choice::thread, 8, 8, "thread-index"},

    {Choice::compare, 100, 60},
    {Choice::short_circuit, 50, 16, "short-circuit"},
    {Choice::logic, 35, 16},

    {Choice::array, 60, 10, "array"},
    {Choice::vector, 60, 10, "vector"},
    {Choice::record, 75, 20, "struct"},

    {Choice::count_up, 90, 30},
    {Choice::count_down, 50, 12},
    {Choice::near_end, 40, 12},
    {Choice::from_value, 50, 16},
    {Choice::until_zero, 30, 8},
    {Choice::pointer_walk, 25, 12, "pointer.walk"},

    {Choice::bit_fields, 40, 55, "bit-field"},
    {Choice::packed, 25, 50, "struct.packed"},
    {Choice::aligned, 35, 50, "struct.aligned"},
    {Choice::unions, 10, 30, "union"},
    {Choice::nested, 50, 25},
    {Choice::dynamic_index, 65, 40, "dynamic-index"},
    {Choice::unroll, 45, 45, "unroll"},
    {Choice::no_inline, 65, 55, "call.noinline"},
    {Choice::update_inputs, 25, 50},
    {Choice::tame_inputs, 30, 45},
});

struct OfGroup {
    std::string_view group;
    unsigned weight;
    std::optional<Type> needs{};  ///< Only for programs that have this type.
};

inline constexpr unsigned other_group = 2;
inline constexpr auto groups = std::to_array<OfGroup>({
    {"arithmetic", 26},
    {"bitwise", 20},
    {"shift", 12},
    {"minmax", 14},
    {"division", 4},
    {"idiom", 5},
    {"bits", 9},
    {"multiply", 7},
    {"simd", 7},
    {"dpx", 4},
    {"float", 70, Type::f32},
    {"double", 60, Type::f64},
    {"rounding", 12},
    {"convert", 20},
    {"libm", 1},
    {"half", 80, Type::f16},
    {"half2", 30, Type::f16},
    {"bfloat16", 80, Type::bf16},
    {"bfloat162", 30, Type::bf16},
    // The generator places these itself.
    {"compare", 0},
    {"logic", 0},
    {"select", 0},
    {"cast", 0},
});

/// By `integer_types`.
inline constexpr std::array<unsigned, 8> integer_type{8, 8, 12, 10, 22, 22, 10, 10};
/// By how many a program has, from none.
inline constexpr std::array<unsigned, 7> integer_type_count{0, 26, 36, 20, 8, 5, 5};
inline constexpr std::array<unsigned, 13> kin_count{0, 0, 8, 16, 18, 14, 10, 8, 6, 5, 5, 5, 5};
inline constexpr std::array<unsigned, 5> expression_depth{0, 15, 45, 32, 8};

/// Percentages of programs.
inline constexpr unsigned with_float = 14;
inline constexpr unsigned with_double = 7;
inline constexpr unsigned with_many_kins = 12;

/// The headers for 16-bit floats cost a batch as much as ten kernels do. So only one run of seeds
/// in several has such programs, and there they are common.
inline constexpr std::uint64_t seeds_in_run = 1024;
inline constexpr std::uint64_t runs_for_each_narrow = 6;
inline constexpr unsigned with_half = 50;
inline constexpr unsigned with_bfloat16 = 30;

inline constexpr unsigned fewest_statements = 5;
inline constexpr unsigned most_statements = 20;

/// Patterns that peephole optimisers look for; idioms.cpp explains the notation.
inline constexpr auto idioms = std::to_array<std::string_view>({
    // Minimum, maximum, absolute value, sign and clamp.
    "(select (cmp a b) a b)",
    "(select (cmp a b) b a)",
    "(select (cmp a k) a k)",
    "(select (cmp a 0) (neg a) a)",
    "(select (cmp a 0) a (neg a))",
    "(select (cmp a b) (sub a b) (sub b a))",
    "(select (lt a k) k (select (gt a l) l a))",
    "(minmax (minmax a k) l)",
    "(minmax (minmax a b) c)",
    "(minmax (any a b) c)",
    "(sub (xor a (shr a top)) (shr a top))",
    "(sub (gt a b) (lt a b))",
    // Saturation and carries.
    "(wide (min (max (sum a b) lowest) highest))",
    "(select (lt a b) 0 (sub a b))",
    "(unsigned (select (lt (add a b) a) -1 (add a b)))",
    "(unsigned (add (add c d) (lt (add a b) a)))",
    "(unsigned (sub (sub c d) (lt a b)))",
    "(wide (shr (add a b) width))",
    "(wide (shr (add (add a b) 1) 1))",
    "(add (and a b) (shr (xor a b) 1))",
    // Rotates, funnel shifts and fields.
    "(unsigned (or (shl a s) (shr a r)))",
    "(unsigned (bit (shl a s) (shr b r)))",
    "(unsigned (or (shl a n) (shr a (and (neg n) top))))",
    "(and (shr a s) mask)",
    "(and (shr a n) mask)",
    "(and (shr a byte) 255)",
    "(or (and a (not (shl 255 byte))) (shl (and b 255) byte))",
    "(or (and a (not (shl mask s))) (shl (and b mask) s))",
    "(bit (and a bytes) (and b (not bytes)))",
    "(bit (shl a byte) (and b mask))",
    "(bit (shift a byte) (and b bytes))",
    "(signed (shr (shl a s) s))",
    "(signed (shr (shl a s) t))",
    "(shift (shift a s) t)",
    "(shift (any a k) s)",
    "(sub (xor (and a mask) power) power)",
    "(and a (sub (shl 1 n) 1))",
    "(bit a (shl 1 n))",
    "(ne (and a power) 0)",
    "(and a (sub a 1))",
    "(and a (neg a))",
    // Products and quotients.
    "(sum (mul a b) c)",
    "(sum (mul a k) b)",
    "(sum (mul a b) (mul c d))",
    "(sum (shl a s) b)",
    "(sum (sum a b) c)",
    "(wide (shr (mul a b) width))",
    "(wide (shr (sum (mul a b) c) s))",
    "(sum (mul (narrow a) (narrow b)) c)",
    "(div a k)",
    "(rem a k)",
    "(div a power)",
    "(rem a power)",
    "(cmp (rem a small) 0)",
    "(sub a (mul (div a small) small))",
    "(mul (div (add a (sub small 1)) small) small)",
    // Three-input logic and comparisons.
    "(bit (bit a b) c)",
    "(bit (bit a b) (bit (not a) c))",
    "(bit (bit a k) (bit b l))",
    "(xor a (and (xor a b) c))",
    "(and (neg (cmp a b)) c)",
    "(sum a (cmp b c))",
    "(bit (cmp a b) (cmp c d))",
    "(both (ge a k) (le a l))",
    "(either (eq a k) (eq a l))",
    "(both (cmp a b) (cmp b c))",
    "(either (lt a b) (both (eq a b) (cmp c d)))",
    "(unsigned (lt (sub a k) l))",
    "(cmp (any a b) 0)",
    "(cmp (any a k) l)",
    "(cmp (any a b) a)",
    "(cmp (any a c) (any b c))",
    "(select (cmp a b) k l)",
    "(select (cmp a b) (any c d) c)",
    "(select (cmp (any a b) 0) (any a b) c)",
    // Changes of width and sign.
    "(narrow a)",
    "(narrow (any a b))",
    "(flip (any a b))",
    "(wide (any (any a b) c))",
    "(any (narrow a) (narrow b))",
    "(any (narrow (shr a half)) (narrow a))",
    "(or (shl (narrow a) half) (unsigned (narrow b)))",
    "(cmp (narrow a) a)",
});

}  // namespace miscue::fuzz::weights
