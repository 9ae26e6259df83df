// Small functions as people write them, which compilers recognise and replace by instructions.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "fuzz/operations/integer_meaning.hpp"

namespace miscue::fuzz {
namespace {

struct Idiom {
    std::string_view name;
    /// The result, then the parameters `a`, `b` and `c`: `T` is the type, `U` its unsigned twin,
    /// `W` the type of twice its width, `n` is `unsigned`, `i` is `int` and `b` is `bool`.
    std::string_view shape;
    std::string_view types;  ///< The names of those that `T` may be.
    /// Lines, in which `$T`, `$U` and `$W` are as above, `$P` is `$U` widened to at least 32 bits,
    /// `$N` is the width, `$M` one less, and `$L` and `$H` are the lowest and highest value.
    std::string_view body;
    IntegerMeaning meaning;
};

constexpr std::string_view any_integer = "i8 u8 i16 u16 i32 u32 i64 u64";
constexpr std::string_view any_signed = "i8 i16 i32 i64";
constexpr std::string_view any_unsigned = "u8 u16 u32 u64";
constexpr std::string_view can_widen = "i8 u8 i16 u16 i32 u32";

Whole rotated_left(const Wholes& v, Whole count) {
    const auto by = static_cast<unsigned>(count) % v.width();
    return v.a << by | v.a >> (v.width() - by);
}

Whole low_ones(Whole count) {
    return (Whole{1} << count) - 1;
}

Whole bytes_swapped(const Wholes& v) {
    return __builtin_bswap64(v.bits()) >> (64 - v.width());
}

Whole sign_extended(const Wholes& v) {
    const Whole top = Whole{1} << (v.width() - 1 - v.b % v.width());
    return (v.a & (top - 1)) - (v.a & top);
}

Whole product_modulo(const Wholes& v) {
    return static_cast<Whole>(static_cast<UnsignedWhole>(product_of(v.a, v.b)) % (v.c | 1));
}

constexpr Idiom idioms[] = {
    {"smaller", "TTT", any_integer, "return a < b ? a : b;",
     [](auto& v) -> Whole { return std::min(v.a, v.b); }},
    {"larger", "TTT", any_integer, "return a >= b ? a : b;",
     [](auto& v) -> Whole { return std::max(v.a, v.b); }},
    {"clamp", "TTTT", any_integer, "return a < b ? b : a > c ? c : a;",
     [](auto& v) -> Whole { return v.a < v.b ? v.b : std::min(v.a, v.c); }},
    {"median", "TTTT", any_integer, "return max(min(a, b), min(max(a, b), c));",
     [](auto& v) -> Whole { return std::clamp(v.c, std::min(v.a, v.b), std::max(v.a, v.b)); }},
    {"between", "bTTT", any_integer, "return a >= b && a <= c;",
     [](auto& v) -> Whole { return v.b <= v.a && v.a <= v.c; }},
    {"order", "iTT", any_integer, "return (a > b) - (a < b);",
     [](auto& v) -> Whole { return v.a == v.b  ? 0
                                   : v.a < v.b ? -1
                                               : 1; }},
    {"distance", "UTT", any_integer, "return a > b ? ($U)a - ($U)b : ($U)b - ($U)a;",
     [](auto& v) { return magnitude_of(v.a - v.b); }},
    {"magnitude", "UT", any_signed, "$U sign = a >> $M;\nreturn (a ^ sign) - sign;",
     [](auto& v) { return magnitude_of(v.a); }},
    {"negative_abs", "TT", any_signed, "return a > 0 ? -a : a;",
     [](auto& v) { return -magnitude_of(v.a); }},
    {"average", "TTT", any_integer, "return (a & b) + ((a ^ b) >> 1);",
     [](auto& v) { return (v.a + v.b) >> 1; }},
    {"rounded_average", "TTT", can_widen, "return (($W)a + b + 1) >> 1;",
     [](auto& v) { return (v.a + v.b + 1) >> 1; }},
    {"saturating_add", "TTT", any_unsigned, "$T sum = a + b;\nreturn sum < a ? $H : sum;",
     [](auto& v) { return saturated(v.type, v.a + v.b); }},
    {"saturating_add", "TTT", "i8 i16 i32",
     "$W sum = ($W)a + b;\nreturn sum < $L ? $L : sum > $H ? $H : sum;",
     [](auto& v) { return saturated(v.type, v.a + v.b); }},
    {"saturating_sub", "TTT", any_unsigned, "return a > b ? a - b : 0;",
     [](auto& v) { return saturated(v.type, v.a - v.b); }},
    {"saturating_sub", "TTT", "i8 i16 i32",
     "$W rest = ($W)a - b;\nreturn rest > $H ? $H : rest < $L ? $L : rest;",
     [](auto& v) { return saturated(v.type, v.a - v.b); }},
    {"saturate", "TW", can_widen, "return min(max(a, ($W)($L)), ($W)$H);",
     [](auto& v) { return saturated(integer_type(v.width() / 2, is_signed(v.type)), v.a); }},
    {"to_pixel", "TT", "i16 i32 i64", "return a < 0 ? 0 : a > 255 ? 255 : a;",
     [](auto& v) { return saturated(Type::u8, v.a); }},
    {"add_overflows", "bTT", any_unsigned, "return ($T)(a + b) < a;",
     [](auto& v) -> Whole { return !holds(v.type, v.a + v.b); }},
    {"add_overflows", "bTT", any_signed,
     "$T sum = ($U)a + ($U)b;\nreturn ((a ^ sum) & (b ^ sum)) < 0;",
     [](auto& v) -> Whole { return !holds(v.type, v.a + v.b); }},
    {"mul_overflows", "bTT", can_widen, "$W product = ($W)a * b;\nreturn product != ($T)product;",
     [](auto& v) -> Whole { return !holds(v.type, v.a * v.b); }},
    {"mul_overflows", "bTT", "u64", "return a != 0 && a * b / a != b;",
     [](auto& v) -> Whole { return !holds(v.type, product_of(v.a, v.b)); }},
    {"wide_product", "WTT", can_widen, "return ($W)a * b;", [](auto& v) { return v.a * v.b; }},
    {"high_product", "TTT", any_integer, "return ($W)a * b >> $N;",
     [](auto& v) { return product_of(v.a, v.b) >> v.width(); }},
    {"high_product_sum", "TTTT", any_integer, "return (($W)a * b + c) >> $N;",
     [](auto& v) {
         return (product_of(v.a, v.b) >> v.width()) +
                (((product_of(v.a, v.b) & mask_of(v.type)) + v.c) >> v.width());
     }},
    {"fixed_product", "TTT", any_signed, "return ($W)a * b >> $M;",
     [](auto& v) { return (v.a * v.b) >> (v.width() - 1); }},
    {"product_modulo", "TTTT", "u16 u32 u64", "return ($W)a * b % (c | 1);", product_modulo},
    {"divide_up", "TTT", any_unsigned, "return b == 0 ? 0 : a / b + (a % b != 0);",
     [](auto& v) { return v.b == 0 ? 0 : (v.a + v.b - 1) / v.b; }},
    {"wrap_index", "TTT", any_signed,
     "if (b <= 0) return 0;\n$T rest = a % b;\nreturn rest < 0 ? rest + b : rest;",
     [](auto& v) { return v.b <= 0 ? 0 : (v.a % v.b + v.b) % v.b; }},
    {"align_up", "TTn", any_unsigned,
     "$P mask = (($P)1 << (b & $M)) - 1;\nreturn (a + mask) & ~mask;",
     [](auto& v) { return -(-v.a >> v.b % v.width()) << v.b % v.width(); }},
    {"rotate_left", "TTn", any_unsigned, "return ($P)a << (b & $M) | a >> (-b & $M);",
     [](auto& v) { return rotated_left(v, v.b); }},
    {"rotate_right", "TTn", any_unsigned,
     "b %= $N;\nreturn b == 0 ? a : a >> b | ($P)a << ($N - b);",
     [](auto& v) { return rotated_left(v, -v.b); }},
    {"shift_pair", "TTTn", any_unsigned, "return (($W)a << $N | b) >> (c & $M);",
     [](auto& v) {
         return v.a << (v.width() - 1 - v.c % v.width()) << 1 | v.b >> v.c % v.width();
     }},
    {"shift_or_zero", "TTn", any_unsigned, "return b < $N ? ($P)a << b : 0;",
     [](auto& v) { return v.b < v.width() ? v.a << v.b : 0; }},
    {"shift_at_most", "TTn", any_integer, "return a >> min(b, $Mu);",
     [](auto& v) { return v.a >> std::min<Whole>(v.b, v.width() - 1); }},
    {"sign_extend", "TTn", any_signed, "return ($T)(($P)a << (b & $M)) >> (b & $M);",
     sign_extended},
    {"field", "TTnn", any_unsigned, "return a >> (b & $M) & ((($P)1 << (c & $M)) - 1);",
     [](auto& v) { return v.a >> v.b % v.width() & low_ones(v.c % v.width()); }},
    {"set_nibble", "TTTn", any_unsigned,
     "return (a & ~(($P)15 << (c & $M))) | ($P)(b & 15) << (c & $M);",
     [](auto& v) { return v.a ^ (((v.a >> v.c % v.width()) ^ v.b) & 15) << v.c % v.width(); }},
    {"has_bit", "bTn", any_integer, "return (a >> (b & $M) & 1) != 0;",
     [](auto& v) { return v.a >> v.b % v.width() & 1; }},
    {"blend", "TTTT", any_unsigned, "return (a & c) | (b & ~c);",
     [](auto& v) { return v.b ^ ((v.a ^ v.b) & v.c); }},
    {"majority", "TTTT", any_unsigned, "return (a & b) ^ (a & c) ^ (b & c);",
     [](auto& v) { return (v.a & v.b) | ((v.a | v.b) & v.c); }},
    {"lowest_bit", "TT", any_unsigned, "return a & -a;",
     [](auto& v) { return v.a == 0 ? 0 : Whole{1} << std::countr_zero(v.bits()); }},
    {"is_power_of_two", "bT", any_unsigned, "return a != 0 && (a & (a - 1)) == 0;",
     [](auto& v) -> Whole { return std::has_single_bit(v.bits()); }},
    {"count_ones", "iT", any_unsigned,
     "int count = 0;\nfor (; a != 0; a &= a - 1) ++count;\nreturn count;",
     [](auto& v) -> Whole { return std::popcount(v.bits()); }},
    {"bit_length", "iT", any_unsigned,
     "int length = 0;\nfor (; a != 0; a >>= 1) ++length;\nreturn length;",
     [](auto& v) -> Whole { return std::bit_width(v.bits()); }},
    {"zigzag", "UT", any_signed, "return ($U)a << 1 ^ ($U)(a >> $M);",
     [](auto& v) { return v.a < 0 ? -2 * v.a - 1 : 2 * v.a; }},
    {"join", "WTT", "u8 u16 u32", "return ($W)a << $N | b;",
     [](auto& v) { return (v.a << v.width()) + v.b; }},
    {"swap_bytes", "TT", "u16", "return a << 8 | a >> 8;", bytes_swapped},
    {"swap_bytes", "TT", "u32", "return a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;",
     bytes_swapped},
    {"swap_bytes", "TT", "u64",
     "$T swapped = 0;\nfor (int i = 0; i < 64; i += 8) swapped = swapped << 8 | (a >> i & "
     "255);\nreturn swapped;",
     bytes_swapped},
};

Type type_in_shape(char letter, Type type) {
    switch (letter) {
        case 'U': return integer_type(width_of(type), false);
        case 'W': return integer_type(2 * width_of(type), is_signed(type));
        case 'n': return Type::u32;
        case 'i': return Type::i32;
        case 'b': return Type::boolean;
        default: return type;
    }
}

std::string idiom_body(const Idiom& idiom, Type type) {
    const unsigned width = width_of(type);
    const std::string_view widest = is_signed(type) ? "__int128" : "unsigned __int128";
    const Type promoted = width < 32 ? Type::i32 : type;
    const auto number = [&](Bits bits) {
        return literal(promoted, extended(type, bits) & mask_of(promoted));
    };
    std::string body = replaced(idiom.body, "\n", "\n    ");
    const auto set = [&](std::string_view name, std::string_view text) {
        body = replaced(body, name, text);
    };
    set("$T", spelling_of(type));
    set("$U", spelling_of(type_in_shape('U', type)));
    set("$W", width == 64 ? widest : spelling_of(type_in_shape('W', type)));
    set("$P", spelling_of(width == 64 ? Type::u64 : Type::u32));
    set("$N", std::to_string(width));
    set("$M", std::to_string(width - 1));
    set("$L", number(lowest_of(type)));
    set("$H", number(highest_of(type)));
    return body;
}

void add_idiom(Table& table, const Idiom& idiom, Type type) {
    Signature signature{type_in_shape(idiom.shape[0], type), {}};
    std::vector<std::string> parameters;
    for (const char letter : idiom.shape.substr(1)) {
        signature.operands.push_back(type_in_shape(letter, type));
        parameters.push_back(
            fmt::format("{} {}", spelling_of(signature.operands.back()), "abc"[parameters.size()]));
    }
    const std::string function = fmt::format("{}_{}", idiom.name, name_of(type));
    table
        .add(typed_name(idiom.name, type), idiom.name, signature,
             call_text(function, parameters.size()), on_integers(signature, idiom.meaning))
        .helpers = {fmt::format("__device__ inline {} {}({}) {{\n    {}\n}}\n",
                                spelling_of(signature.result), function,
                                fmt::join(parameters, ", "), idiom_body(idiom, type))};
}

}  // namespace

void add_idioms(Table& table) {
    table.start_group("idiom");
    for (const Idiom& idiom : idioms) {
        for (const Type type : integer_types) {
            if (idiom.types.find(name_of(type)) != std::string_view::npos)
                add_idiom(table, idiom, type);
        }
    }
}

}  // namespace miscue::fuzz
