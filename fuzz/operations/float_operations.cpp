// The operations on `float` and `double` whose results are exact, unless fast math is asked for.
// There is no plain product, which nvcc may fuse into a sum.
#include <cmath>

#include <fmt/format.h>

#include "fuzz/operations/float_meaning.hpp"
#include "simulator/math/arithmetic.hpp"

namespace miscue::fuzz {
namespace {

/// Adds the operations of one of the two types.
class FloatFamily {
public:
    FloatFamily(Table& table, Type type) : table_(table), type_(type) {}

    void add_arithmetic() {
        table_.start_group(group_of(type_));
        add("add", 2, "{0} + {1}", floats::plain_sum).total_form = intrinsic("add", "rn");
        add("sub", 2, "{0} - {1}", floats::plain_difference).total_form = intrinsic("sub", "rn");
        add("div", 2, "{0} / {1}", floats::plain_quotient).total_form = intrinsic("div", "rn");
        add("mul", 2, call_text(intrinsic("mul", "rn"), 2), floats::product);
        add("neg", 1, "-{0}", floats::negated);
        add("abs", 1, library_call("fabs", 1), floats::absolute);
        add("fma", 3, library_call("fma", 3), floats::fused);
        add("sqrt", 1, library_call("sqrt", 1), floats::root);
        add("copysign", 2, library_call("copysign", 2), [](auto& v) -> Result {
            if (is_nan(v.type, v.b)) return {};
            return v.format().magnitude(v.a) | (v.b & top_bit_of(v.type));
        }).guards[1] = Guard::not_nan;

        add("min", 2, library_call("fmin", 2), floats::least).kin = "fminmax";
        leave_sign_of_zero_open();
        add("max", 2, library_call("fmax", 2), floats::greatest).kin = "fminmax";
        leave_sign_of_zero_open();
        if (type_ == Type::f32) {
            add("saturate", 1, "__saturatef({0})",
                [](auto& v) { return Result(floats::clamped_to_unit(v.type, v.a)); });
            leave_sign_of_zero_open();
        }

        using enum math::Rounding;
        for (const auto& [name, rounding] : {NamedRounding{"floor", down},
                                             {"ceil", up},
                                             {"trunc", toward_zero},
                                             {"rint", nearest_even},
                                             {"nearbyint", nearest_even},
                                             {"round", nearest_away}}) {
            table_.add(typed_name(name, type_), "fround", closed(type_, 1), library_call(name, 1),
                       on_floats(closed(type_, 1), floats::integral, rounding));
        }
    }

    void add_tests() {
        table_.start_group(group_of(type_));
        const Signature two{Type::boolean, {type_, type_}};
        for (const floats::Relation& relation : floats::relations()) {
            table_.add(typed_name(relation.name, type_), "fcompare", two,
                       fmt::format("{{0}} {} {{1}}", relation.symbol),
                       on_floats(two, relation.meaning));
        }
        add_test("isnan", [](auto& v) { return Result(std::isnan(v.x())); });
        add_test("isinf", [](auto& v) { return Result(std::isinf(v.x())); });
        add_test("isfinite", [](auto& v) { return Result(std::isfinite(v.x())); });
        add_test("signbit", [](auto& v) -> Result {
            if (is_nan(v.type, v.a)) return {};
            return v.format().is_negative(v.a);
        }).guards[0] = Guard::not_nan;
    }

    void add_directed() {
        table_.start_group("rounding");
        for (const auto& [suffix, rounding] : roundings) {
            const auto add_one = [&, suffix = suffix, rounding = rounding](std::string_view stem,
                                                                           std::size_t count,
                                                                           FloatMeaning meaning) {
                const std::string name = intrinsic(stem, suffix);
                table_.add(name, fmt::format("f{}", stem), closed(type_, count),
                           call_text(name, count),
                           on_floats(closed(type_, count), meaning, rounding));
            };
            add_one("add", 2, floats::sum);
            add_one("sub", 2, floats::difference);
            add_one("mul", 2, floats::product);
            add_one("div", 2, floats::quotient);
            add_one("fma", 3, floats::fused);
            add_one("sqrt", 1, floats::root);
            add_one("rcp", 1, [](auto& v) { return Result(math::rcp(v.format(), v.a, v.mode)); });
        }
    }

    /// Library functions that the programming guide lists with no error. A `double` holds each
    /// result exactly, so the host's own functions serve.
    void add_library() {
        table_.start_group("libm");
        add("fmod", 2, library_call("fmod", 2),
            [](auto& v) { return Result(bits_of_real(v.type, std::fmod(v.x(), v.y()))); });
        add("remainder", 2, library_call("remainder", 2), [](auto& v) {
            const double rest = std::remainder(v.x(), v.y());
            return Result(bits_of_real(v.type, rest == 0 ? std::copysign(0.0, v.x()) : rest));
        });
        add("logb", 1, library_call("logb", 1),
            [](auto& v) { return Result(bits_of_real(v.type, std::logb(v.x()))); });
    }

private:
    [[nodiscard]] std::string intrinsic(std::string_view stem, std::string_view suffix) const {
        const bool single = type_ == Type::f32;
        if (stem == "fma") return fmt::format("__fma{}_{}", single ? "f" : "", suffix);
        return fmt::format("__{}{}_{}", single ? 'f' : 'd', stem, suffix);
    }

    [[nodiscard]] std::string library_call(std::string_view stem, std::size_t count) const {
        return call_text(fmt::format("{}{}", stem, type_ == Type::f32 ? "f" : ""), count);
    }

    Operation& add(std::string_view name, std::size_t count, std::string text,
                   FloatMeaning meaning) {
        const Signature signature = closed(type_, count);
        const std::string kin = fmt::format("f{}", name == "fmod" ? "mod" : name);
        return table_.add(typed_name(name, type_), kin, signature, std::move(text),
                          on_floats(signature, meaning));
    }

    Operation& add_test(std::string_view name, FloatMeaning meaning) {
        const Signature signature{Type::boolean, {type_}};
        return table_.add(typed_name(name, type_), "fclass", signature, call_text(name, 1),
                          on_floats(signature, meaning));
    }

    /// For the last operation. Its total form adds zero to the result.
    void leave_sign_of_zero_open() {
        Operation& operation = table_.last();
        const Evaluate meaning = operation.evaluate;
        operation.evaluate = unless_negative_zero(type_, meaning);
        table_.add_total_form(fmt::format("{}.plus_zero", operation.name),
                              fmt::format("{} + {}", operation.text, literal(type_, 0)),
                              plus_zero(type_, meaning));
    }

    Table& table_;
    Type type_;
};

}  // namespace

void add_float_operations(Table& table) {
    for (const Type type : {Type::f32, Type::f64}) {
        FloatFamily family(table, type);
        family.add_arithmetic();
        family.add_tests();
        family.add_directed();
        family.add_library();
    }
}

}  // namespace miscue::fuzz
