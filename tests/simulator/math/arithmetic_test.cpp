#include "simulator/math/arithmetic.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "simulator/math/host.hpp"
#include "tests/simulator/math/awkward_values.hpp"
#include "tests/simulator/math/oracle.hpp"

namespace miscue::simulator::math {
namespace {

struct Operands {
    Bits a = 0;
    Bits b = 0;
    Bits c = 0;
    Mode mode;
};

std::ostream& operator<<(std::ostream& out, const Operands& x) {
    return out << std::hex << x.a << ' ' << x.b << ' ' << x.c << " rounding "
               << static_cast<int>(x.mode.rounding) << " flush " << x.mode.flush;
}

/// Every pair of boundary values and many random ones, in each mode.
std::vector<Operands> operands_of(Format format) {
    AwkwardValues random(1);
    const std::vector<Bits> boundaries = float_boundaries(format);
    std::vector<Operands> all;
    const auto in_each_mode = [&](Bits a, Bits b, Bits c) {
        for (const Rounding rounding : ieee_roundings) {
            all.insert(all.end(), {{a, b, c, {rounding, false}}, {a, b, c, {rounding, true}}});
        }
    };
    for (const Bits a : boundaries) {
        for (const Bits b : boundaries)
            in_each_mode(a, b, boundaries[random.below(boundaries.size())]);
    }
    for (int count = 0; count < 4000; ++count) {
        const Bits a = random.floating(format);
        const Bits b = random.partner(format, a);
        in_each_mode(a, b, random.addend(format, a, b));
    }
    return all;
}

using Exact = std::function<int(mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_rnd_t)>;

Bits expected(Format format, const Operands& x, const Exact& exact) {
    const auto flushed = [&](Bits a) { return x.mode.flush ? format.flushed(a) : a; };
    Real a(format, flushed(x.a));
    Real b(format, flushed(x.b));
    Real c(format, flushed(x.c));
    const auto compute = [&](mpfr_ptr result, mpfr_rnd_t mode) {
        return exact(result, a.get(), b.get(), c.get(), mode);
    };
    const Bits result = rounded_by_mpfr(format, x.mode.rounding, compute);
    if (!x.mode.flush || format.is_nan(result)) return result;
    Real unbounded(format.fraction_bits + 1);
    compute(unbounded.get(), mpfr_rounding(x.mode.rounding));
    const bool tiny =
        mpfr_cmpabs(unbounded.get(), Real(format, format.smallest_normal()).get()) < 0;
    return tiny ? result & format.sign_bit() : result;
}

void expect_in_every_format(const std::function<Bits(Format, const Operands&)>& ours,
                            const Exact& exact) {
    for (const Format format : {f16, bf16, f32, f64}) {
        for (const Operands& x : operands_of(format)) {
            ASSERT_EQ(ours(format, x), expected(format, x, exact))
                << format.fraction_bits << " fraction bits: " << x;
        }
    }
}

TEST(Arithmetic, Adds) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return add(f, x.a, x.b, x.mode); },
        [](auto r, auto a, auto b, auto, auto mode) { return mpfr_add(r, a, b, mode); });
}

TEST(Arithmetic, Multiplies) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return mul(f, x.a, x.b, x.mode); },
        [](auto r, auto a, auto b, auto, auto mode) { return mpfr_mul(r, a, b, mode); });
}

TEST(Arithmetic, FusesMultiplyAndAdd) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return fma(f, x.a, x.b, x.c, x.mode); }, mpfr_fma);
}

TEST(Arithmetic, Divides) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return div(f, x.a, x.b, x.mode); },
        [](auto r, auto a, auto b, auto, auto mode) { return mpfr_div(r, a, b, mode); });
}

TEST(Arithmetic, TakesReciprocals) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return rcp(f, x.a, x.mode); },
        [](auto r, auto a, auto, auto, auto mode) { return mpfr_ui_div(r, 1, a, mode); });
}

TEST(Arithmetic, TakesSquareRoots) {
    expect_in_every_format(
        [](Format f, const Operands& x) { return sqrt(f, x.a, x.mode); },
        [](auto r, auto a, auto, auto, auto mode) { return mpfr_sqrt(r, a, mode); });
}

TEST(HostArithmetic, FusesSinglesInEveryDirection) {
    const auto value = [](Bits a) { return std::bit_cast<float>(static_cast<std::uint32_t>(a)); };
    for (const Operands& x : operands_of(f32)) {
        if (x.mode.flush) continue;
        const double odd = host::fma_to_odd(value(x.a), value(x.b), value(x.c), x.mode.rounding);
        const Bits ours = std::bit_cast<std::uint32_t>(host::narrow(odd, x.mode.rounding));
        ASSERT_EQ(f32.is_nan(ours) ? f32.nan() : ours, expected(f32, x, mpfr_fma)) << x;
    }
}

template <const Format& format>
void expect_fused_halves() {
    constexpr auto value = host::from_half<format>;
    for (const Operands& x : operands_of(format)) {
        if (x.mode.flush || x.mode.rounding != Rounding::nearest_even) continue;
        const double odd = host::fma_to_odd(value(x.a), value(x.b), value(x.c), x.mode.rounding);
        ASSERT_EQ(host::to_half<format>(host::narrow_to_odd(odd)), expected(format, x, mpfr_fma))
            << x;
    }
}

TEST(HostArithmetic, FusesHalvesWithOneRounding) {
    expect_fused_halves<f16>();
    expect_fused_halves<bf16>();
}

}  // namespace
}  // namespace miscue::simulator::math
