// The intrinsics on whole words: counts, permutations, products and averages.
#include <algorithm>
#include <bit>

#include "fuzz/operations/integer_meaning.hpp"

namespace miscue::fuzz {
namespace {

void add_intrinsic(Table& table, std::string_view name, std::string_view kin,
                   const Signature& signature, IntegerMeaning meaning) {
    table.add(std::string(name), kin, signature, call_text(name, signature.operands.size()),
              on_integers(signature, meaning));
}

Whole leading_zeros(const Wholes& v) {
    return v.width() - std::bit_width(v.bits());
}

Whole first_one(const Wholes& v) {
    return v.a == 0 ? 0 : std::countr_zero(v.bits()) + 1;
}

Whole ones_in(const Wholes& v) {
    return std::popcount(v.bits());
}

Whole bits_reversed(const Wholes& v) {
    const Bits bits = v.bits();
    Bits reversed = 0;
    for (unsigned at = 0; at < v.width(); ++at) reversed = reversed << 1 | (bits >> at & 1);
    return reversed;
}

/// The second operand above the first.
Whole joined(const Wholes& v) {
    return v.b << 32 | v.a;
}

Whole bytes_permuted(const Wholes& v) {
    Whole word = 0;
    for (int i = 0; i < 4; ++i) word |= (joined(v) >> 8 * (v.c >> 4 * i & 7) & 255) << 8 * i;
    return word;
}

/// As the PTX ISA defines `fns`.
Whole nth_one(const Wholes& v) {
    if (v.b > 31 || !holds(Type::i32, -v.c)) return no_result;
    if (v.c == 0) return (v.a >> v.b & 1) != 0 ? v.b : -1;
    Whole left = magnitude_of(v.c);
    for (Whole at = v.b; at >= 0 && at < 32; at += v.c > 0 ? 1 : -1) {
        left -= v.a >> at & 1;
        if (left == 0) return at;
    }
    return -1;
}

void add_bit_intrinsics(Table& table) {
    using enum Type;
    table.start_group("bits");
    add_intrinsic(table, "__clz", "clz", {i32, {i32}}, leading_zeros);
    add_intrinsic(table, "__clzll", "clz", {i32, {i64}}, leading_zeros);
    add_intrinsic(table, "__ffs", "ffs", {i32, {i32}}, first_one);
    add_intrinsic(table, "__ffsll", "ffs", {i32, {i64}}, first_one);
    add_intrinsic(table, "__popc", "popc", {i32, {u32}}, ones_in);
    add_intrinsic(table, "__popcll", "popc", {i32, {u64}}, ones_in);
    add_intrinsic(table, "__brev", "brev", closed(u32, 1), bits_reversed);
    add_intrinsic(table, "__brevll", "brev", closed(u64, 1), bits_reversed);

    const Signature three = closed(u32, 3);
    add_intrinsic(table, "__byte_perm", "byte_perm", three, bytes_permuted);
    add_intrinsic(table, "__funnelshift_l", "funnelshift", three,
                  [](auto& v) { return joined(v) >> (32 - v.c % 32); });
    add_intrinsic(table, "__funnelshift_lc", "funnelshift", three,
                  [](auto& v) { return joined(v) >> (32 - std::min<Whole>(v.c, 32)); });
    add_intrinsic(table, "__funnelshift_r", "funnelshift", three,
                  [](auto& v) { return joined(v) >> v.c % 32; });
    add_intrinsic(table, "__funnelshift_rc", "funnelshift", three,
                  [](auto& v) { return joined(v) >> std::min<Whole>(v.c, 32); });
    add_intrinsic(table, "__fns", "fns", {u32, {u32, u32, i32}}, nth_one);
    table.add_fitted_form({{}, masked_by(31), {" % 8", [](Bits a) {
                                                   return static_cast<Bits>(extended(i32, a) % 8);
                                               }}});
}

Whole product_of_24_bits(const Wholes& v) {
    const Whole sign = is_signed(v.type) ? 1 << 23 : 0;
    const auto low = [&](Whole a) { return ((a & 0xffffff) ^ sign) - sign; };
    return low(v.a) * low(v.b);
}

Whole high_half_of_product(const Wholes& v) {
    return product_of(v.a, v.b) >> v.width();
}

/// `c`, plus each lane of `a` times a byte of `b`.
Whole dot_product(const Wholes& v, unsigned lanes, unsigned first_byte) {
    const Type lane = integer_type(32 / lanes, is_signed(v.type));
    const Type byte = integer_type(8, is_signed(v.type));
    Whole sum = v.c;
    for (unsigned i = 0; i < lanes; ++i) {
        sum += whole_of(lane, v.bits() >> i * width_of(lane) & mask_of(lane)) *
               whole_of(byte, static_cast<Bits>(v.b >> 8 * (first_byte + i)) & 255);
    }
    return sum;
}

void add_dot_products(Table& table, Type type) {
    const auto add = [&](std::string_view name, std::string_view kin, IntegerMeaning meaning) {
        const Signature signature = closed(type, 3);
        table
            .add(typed_name(name, type), kin, signature, call_text(name, 3),
                 on_integers(signature, meaning, Overflow::undefined))
            .min_arch = 61;
        table.add_fitted_form({{}, {}, halved(type)});
    };
    add("__dp4a", "dp4a", [](auto& v) { return dot_product(v, 4, 0); });
    add("__dp2a_lo", "dp2a", [](auto& v) { return dot_product(v, 2, 0); });
    add("__dp2a_hi", "dp2a", [](auto& v) { return dot_product(v, 2, 2); });
}

void add_arithmetic_intrinsics(Table& table) {
    using enum Type;
    table.start_group("multiply");
    const IntegerMeaning average = [](auto& v) { return (v.a + v.b) >> 1; };
    const IntegerMeaning rounded_average = [](auto& v) { return (v.a + v.b + 1) >> 1; };
    const IntegerMeaning distance_plus = [](auto& v) { return magnitude_of(v.a - v.b) + v.c; };
    add_intrinsic(table, "__mul24", "mul24", closed(i32, 2), product_of_24_bits);
    add_intrinsic(table, "__umul24", "mul24", closed(u32, 2), product_of_24_bits);
    add_intrinsic(table, "__mulhi", "mulhi", closed(i32, 2), high_half_of_product);
    add_intrinsic(table, "__umulhi", "mulhi", closed(u32, 2), high_half_of_product);
    add_intrinsic(table, "__mul64hi", "mulhi", closed(i64, 2), high_half_of_product);
    add_intrinsic(table, "__umul64hi", "mulhi", closed(u64, 2), high_half_of_product);
    add_intrinsic(table, "__hadd", "hadd", closed(i32, 2), average);
    add_intrinsic(table, "__uhadd", "hadd", closed(u32, 2), average);
    add_intrinsic(table, "__rhadd", "hadd", closed(i32, 2), rounded_average);
    add_intrinsic(table, "__urhadd", "hadd", closed(u32, 2), rounded_average);
    add_intrinsic(table, "__sad", "sad", {u32, {i32, i32, u32}}, distance_plus);
    add_intrinsic(table, "__usad", "sad", closed(u32, 3), distance_plus);
    add_dot_products(table, i32);
    add_dot_products(table, u32);
}

}  // namespace

void add_integer_intrinsics(Table& table) {
    add_bit_intrinsics(table);
    add_arithmetic_intrinsics(table);
}

}  // namespace miscue::fuzz
