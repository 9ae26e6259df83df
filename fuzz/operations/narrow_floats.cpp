// Arithmetic on half and bfloat16, singly and in pairs. A pair travels as an `unsigned`. Division,
// roots and the like are left out, since they are built on approximations.
#include <cmath>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "fuzz/operations/float_meaning.hpp"
#include "fuzz/operations/integer_meaning.hpp"
#include "simulator/math/conversion.hpp"

namespace miscue::fuzz {
namespace {

struct NarrowRow {
    std::string_view name;
    std::string_view kin;
    std::size_t count;
    std::string_view single;  ///< The function on one value.
    std::string_view pair;
    FloatMeaning meaning;
    bool zero_sign_is_open = false;
    math::Rounding rounding = math::Rounding::nearest_even;
    int min_arch = 53;
};

template <FloatMeaning meaning>
Result then_clamped(const Floats& v) {
    return floats::clamped_to_unit(v.type, *meaning(v));
}

template <FloatMeaning meaning>
Result unless_nan(const Floats& v) {
    return is_nan(v.type, v.a) || is_nan(v.type, v.b) ? quiet_nan(v.type) : meaning(v);
}

Result fused_then_relu(const Floats& v) {
    const Bits value = *floats::fused(v);
    return real_of(v.type, value) < 0 ? 0 : value;
}

constexpr NarrowRow narrow_rows[] = {
    {"add", "hadd", 2, "__hadd", "__hadd2", floats::plain_sum},
    {"sub", "hadd", 2, "__hsub", "__hsub2", floats::plain_difference},
    {"add_rn", "hadd", 2, "__hadd_rn", "__hadd2_rn", floats::sum},
    {"sub_rn", "hadd", 2, "__hsub_rn", "__hsub2_rn", floats::difference},
    {"mul", "hmul", 2, "__hmul_rn", "__hmul2_rn", floats::product},
    {"fma", "hfma", 3, "__hfma", "__hfma2", floats::fused},
    {"neg", "hneg", 1, "__hneg", "__hneg2", floats::negated},
    {"abs", "habs", 1, "__habs", "__habs2", floats::absolute},
    {"add_sat", "hadd", 2, "__hadd_sat", "__hadd2_sat", then_clamped<floats::sum>, true},
    {"sub_sat", "hadd", 2, "__hsub_sat", "__hsub2_sat", then_clamped<floats::difference>, true},
    {"mul_sat", "hmul", 2, "__hmul_sat", "__hmul2_sat", then_clamped<floats::product>, true},
    {"fma_sat", "hfma", 3, "__hfma_sat", "__hfma2_sat", then_clamped<floats::fused>, true},
    {"fma_relu", "hfma", 3, "__hfma_relu", "__hfma2_relu", fused_then_relu, true, {}, 80},
    {"min", "hminmax", 2, "__hmin", "__hmin2", floats::least, true},
    {"max", "hminmax", 2, "__hmax", "__hmax2", floats::greatest, true},
    {"min_nan", "hminmax", 2, "__hmin_nan", "__hmin2_nan", unless_nan<floats::least>, true, {}, 80},
    {"max_nan",
     "hminmax",
     2,
     "__hmax_nan",
     "__hmax2_nan",
     unless_nan<floats::greatest>,
     true,
     {},
     80},
    {"floor", "hround", 1, "hfloor", "h2floor", floats::integral, false, math::Rounding::down},
    {"ceil", "hround", 1, "hceil", "h2ceil", floats::integral, false, math::Rounding::up},
    {"trunc", "hround", 1, "htrunc", "h2trunc", floats::integral, false,
     math::Rounding::toward_zero},
    {"rint", "hround", 1, "hrint", "h2rint", floats::integral},
};

/// Adds the operations of one of the two types. In a text, `@` is the type's word in the names of
/// functions: `half` or `bfloat16`.
class NarrowFamily {
public:
    NarrowFamily(Table& table, Type type) : table_(table), type_(type) {}

    void add_arithmetic(const NarrowRow& row) {
        const Signature signature = closed(type_, row.count);
        const Evaluate meaning = on_floats(signature, row.meaning, row.rounding);
        const Evaluate clear =
            row.zero_sign_is_open ? unless_negative_zero(type_, meaning) : meaning;
        const std::string text = call_text(row.single, row.count);
        add_single(row.name, row.kin, signature, text, clear, row.min_arch);
        if (row.name == "add" || row.name == "sub") {
            table_.last().total_form = typed_name(fmt::format("{}_rn", row.name), type_);
        } else if (row.zero_sign_is_open) {
            table_.add_total_form(fmt::format("{}.plus_zero", table_.last().name),
                                  fmt::format("__hadd({}, {})", text, literal(type_, 0)),
                                  plus_zero(type_, meaning));
        }

        const std::string call = spelled(pair_call(row.pair, row.count));
        add_pair(row.pair, row.kin, closed(Type::u32, row.count), fmt::format("bits_of({})", call),
                 on_lanes(type_, row.count,
                          [clear, type = type_](const Bits* operands) {
                              const Result value = clear(operands);
                              return value && is_nan(type, *value) ? std::nullopt : value;
                          }),
                 row.min_arch);
        table_
            .add_total_form(
                fmt::format("{}.numbers", table_.last().name), fmt::format("numbers_of({})", call),
                on_lanes(type_, row.count,
                         [meaning, type = type_](const Bits* operands) {
                             const Result value = meaning(operands);
                             return value && !(std::abs(real_of(type, *value)) > 0) ? Result(0)
                                                                                    : value;
                         }))
            .helpers.push_back(spelled(
                "// The bits of each half, or zero for a NaN and for a zero of either sign.\n"
                "__device__ inline unsigned numbers_of(#2 pair) {\n"
                "    return bits_of(pair) & __hne2_mask(pair, as_@2(0));\n}\n"));
    }

    /// Each relation is false for a NaN, and has a form ending in `u` that is true for one.
    void add_comparisons(const floats::Relation& relation, bool unordered) {
        const Signature signature{Type::boolean, {type_, type_}};
        const Evaluate test = [unordered, type = type_,
                               ordered = on_floats(signature, relation.meaning)](const Bits* x) {
            return is_nan(type, x[0]) || is_nan(type, x[1]) ? Result(unordered) : ordered(x);
        };
        const std::string stem = fmt::format("{}{}", relation.name, unordered ? "u" : "");
        const std::string function = fmt::format("__h{}", stem);
        // `ne.f16` means what `!=` does, as for every other type.
        const std::string name = relation.name != "ne" ? stem : unordered ? "ne" : "ordered_ne";
        add_single(name, "hcompare", signature, call_text(function, 2), test);

        const auto lanes = [&](Bits truth) {
            return on_lanes(type_, 2,
                            [test, truth](const Bits* x) { return Result(*test(x) * truth); });
        };
        const std::string numbers = fmt::format("{}2", function);
        add_pair(numbers, "hcompare", closed(Type::u32, 2),
                 fmt::format("bits_of({})", pair_call(numbers, 2)), lanes(format_of(type_).one()));
        const std::string mask = fmt::format("{}2_mask", function);
        add_pair(mask, "hcompare", closed(Type::u32, 2), pair_call(mask, 2), lanes(0xffff));
        const std::string both = fmt::format("__hb{}2", stem);
        add_pair(both, "hcompare", {Type::boolean, {Type::u32, Type::u32}}, pair_call(both, 2),
                 [each = lanes(1)](const Bits* x) { return Result(each(x) == 0x10001U); });
    }

    void add_tests() {
        const Signature test{Type::boolean, {type_}};
        add_single("isnan", "hclass", test, "__hisnan({0})",
                   on_floats(test, [](auto& v) { return Result(is_nan(v.type, v.a)); }));
        const Signature sign{Type::i32, {type_}};
        add_single("__hisinf", "hclass", sign, "__hisinf({0})", on_floats(sign, [](auto& v) {
                       return Result(!std::isinf(v.x()) ? 0 : v.x() > 0 ? 1 : 0xffffffff);
                   }));
        add_pair("__hisnan2", "hclass", closed(Type::u32, 1), "bits_of(__hisnan2(as_@2({0})))",
                 on_lanes(type_, 1, on_floats(closed(type_, 1), [](auto& v) {
                              return Result(is_nan(v.type, v.a) ? v.format().one() : 0);
                          })));
    }

    void add_moves() {
        const auto move = [&](std::string_view function, std::size_t count,
                              IntegerMeaning meaning) {
            const Signature signature = closed(Type::u32, count);
            add_pair(function, "hmove", signature,
                     fmt::format("bits_of({})", pair_call(function, count)),
                     on_integers(signature, meaning));
        };
        move("__lowhigh2highlow", 1, [](auto& v) { return v.a << 16 | v.a >> 16; });
        move("__low2@2", 1, [](auto& v) { return (v.a & 0xffff) * 0x10001; });
        move("__high2@2", 1, [](auto& v) { return (v.a >> 16) * 0x10001; });
        move("__lows2@2", 2, [](auto& v) { return v.b << 16 | (v.a & 0xffff); });
        move("__highs2@2", 2, [](auto& v) { return (v.b & 0xffff0000) | v.a >> 16; });

        const Evaluate widen = on_floats(
            {Type::f32, {type_}}, [](auto& v) { return Result(bits_of_real(Type::f32, v.x())); });
        for (const unsigned at : {0, 16}) {
            const std::string part = fmt::format("__{}2@", at == 0 ? "low" : "high");
            add_pair(part, "hmove", {type_, {Type::u32}}, pair_call(part, 1),
                     [at](const Bits* x) { return Result(x[0] >> at & 0xffff); });
            const std::string wide = replaced(part, "@", "float");
            add_pair(wide, "hconvert", {Type::f32, {Type::u32}}, pair_call(wide, 1),
                     [at, widen](const Bits* x) {
                         const Bits half = x[0] >> at & 0xffff;
                         return widen(&half);
                     });
        }
        add_packing("__halves2@2", type_, 2);
        add_packing("__@2@2", type_, 1);
        add_packing("__floats2@2_rn", Type::f32, 2);
        add_packing("__float2@2_rn", Type::f32, 1);
    }

private:
    /// Also changes `#` to the type's spelling.
    [[nodiscard]] std::string spelled(std::string_view text) const {
        return replaced(replaced(text, "@", group_of(type_)), "#", spelling_of(type_));
    }

    [[nodiscard]] static std::string pair_call(std::string_view function, std::size_t count) {
        return replaced(replaced(call_text(function, count), "{", "as_@2({"), "}", "})");
    }

    void add_packing(std::string_view function, Type from, std::size_t count) {
        const auto pack = [from, count, to = format_of(type_)](const Bits* x) -> Result {
            const Bits high = x[count - 1];
            if (is_nan(from, x[0]) || is_nan(from, high)) return {};
            return math::convert(to, format_of(from), high, {}) << 16 |
                   math::convert(to, format_of(from), x[0], {});
        };
        add_pair(function, from == type_ ? "hmove" : "hconvert",
                 {Type::u32, std::vector(count, from)},
                 fmt::format("bits_of({})", call_text(function, count)), pack);
        table_.last().guards.assign(count, Guard::not_nan);
    }

    void add_single(std::string_view name, std::string_view kin, const Signature& signature,
                    std::string_view text, const Evaluate& evaluate, int min_arch = 53) {
        table_.start_group(group_of(type_));
        table_.add(typed_name(name, type_), kin, signature, spelled(text), evaluate).min_arch =
            type_ == Type::bf16 ? 80 : min_arch;
    }

    void add_pair(std::string_view name, std::string_view kin, const Signature& signature,
                  std::string_view text, const Evaluate& evaluate, int min_arch = 53) {
        add_single(spelled(name), fmt::format("{}2", kin), signature, text, evaluate, min_arch);
        Operation& operation = table_.last();
        operation.group = spelled("@2");
        operation.header = header_of(type_);
        operation.helpers = {
            spelled("__device__ inline #2 as_@2(unsigned bits) {\n"
                    "    return __halves2@2(__ushort_as_@(bits), __ushort_as_@(bits >> 16));\n}\n"),
            spelled(
                "__device__ inline unsigned bits_of(#2 pair) {\n"
                "    return (unsigned)__@_as_ushort(pair.y) << 16 | __@_as_ushort(pair.x);\n}\n")};
    }

    Table& table_;
    Type type_;
};

}  // namespace

void add_narrow_floats(Table& table) {
    for (const Type type : {Type::f16, Type::bf16}) {
        NarrowFamily family(table, type);
        for (const NarrowRow& row : narrow_rows) family.add_arithmetic(row);
        for (const floats::Relation& relation : floats::relations()) {
            family.add_comparisons(relation, false);
            family.add_comparisons(relation, true);
        }
        family.add_tests();
        family.add_moves();
    }
}

}  // namespace miscue::fuzz
