#include "simulator/math/conversion.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "simulator/math/host.hpp"
#include "tests/simulator/math/awkward_values.hpp"
#include "tests/simulator/math/oracle.hpp"

namespace miscue::simulator::math {
namespace {

constexpr std::array common_formats{f16, bf16, f32, f64};

std::vector<Bits> samples_of(Format format) {
    AwkwardValues random(2);
    std::vector<Bits> samples = float_boundaries(format);
    while (samples.size() < 4000) samples.push_back(random.floating(format));
    return samples;
}

Bits converted_by_mpfr(Format to, Format from, Bits a, Rounding rounding) {
    return rounded_by_mpfr(to, rounding, [&](mpfr_ptr result, mpfr_rnd_t mode) {
        return mpfr_set(result, Real(from, a).get(), mode);
    });
}

Bits integral_by_mpfr(Format format, Bits a, Rounding rounding) {
    return rounded_by_mpfr(format, rounding, [&](mpfr_ptr result, mpfr_rnd_t mode) {
        mpfr_rint(result, Real(format, a).get(), mode);
        return 0;
    });
}

Bits bits_of(float a) {
    return std::isnan(a) ? f32.nan() : std::bit_cast<std::uint32_t>(a);
}

TEST(Conversion, RoundsBetweenFloats) {
    for (const Format from : common_formats) {
        const std::vector<Bits> samples = samples_of(from);
        for (const Format to : {f16, bf16, tf32, f32, f64, e5m2}) {
            for (const Rounding rounding : ieee_roundings) {
                for (const Bits a : samples) {
                    ASSERT_EQ(convert(to, from, a, {rounding}),
                              converted_by_mpfr(to, from, a, rounding))
                        << std::hex << a;
                }
            }
        }
    }
}

TEST(Conversion, RoundsTiesAwayOnRequest) {
    EXPECT_EQ(convert(bf16, f32, 0x3f808000, {Rounding::nearest_even}), 0x3f80U);
    EXPECT_EQ(convert(bf16, f32, 0x3f808000, {Rounding::nearest_away}), 0x3f81U);
    EXPECT_EQ(convert(bf16, f32, 0xbf808000, {Rounding::nearest_away}), 0xbf81U);
    EXPECT_EQ(convert(bf16, f32, 0x3f807fff, {Rounding::nearest_away}), 0x3f80U);
}

TEST(Conversion, FormatsWithoutInfinitySaturate) {
    for (const auto& [format, largest] :
         {std::pair{e4m3, 448.0F}, {e3m2, 28.0F}, {e2m3, 7.5F}, {e2m1, 6.0F}}) {
        for (const float beyond : {largest, largest * 1.2F, 1e30F, INFINITY}) {
            const Bits saturated = convert(format, f32, bits_of(-beyond), {});
            EXPECT_EQ(convert(f32, format, saturated, {}), bits_of(-largest));
        }
    }
}

TEST(Conversion, RoundsToIntegralValues) {
    for (const Format format : common_formats) {
        for (const Bits a : samples_of(format)) {
            for (const Rounding rounding : ieee_roundings) {
                ASSERT_EQ(round_to_integral(format, a, rounding),
                          integral_by_mpfr(format, a, rounding))
                    << std::hex << a;
            }
        }
    }
}

TEST(Conversion, RoundsIntegersToFloats) {
    AwkwardValues random(3);
    for (int count = 0; count < 10'000; ++count) {
        const std::uint64_t a = random.integer(64);
        const bool is_signed = count % 2 == 0;
        const auto exact = [&](mpfr_ptr result, mpfr_rnd_t mode) {
            return is_signed ? mpfr_set_sj(result, static_cast<std::int64_t>(a), mode)
                             : mpfr_set_uj(result, a, mode);
        };
        for (const Format to : common_formats) {
            for (const Rounding rounding : ieee_roundings) {
                ASSERT_EQ(from_integer(to, a, is_signed, rounding),
                          rounded_by_mpfr(to, rounding, exact))
                    << a;
            }
        }
    }
}

TEST(Conversion, SaturatesFloatsToIntegers) {
    for (const Format from : common_formats) {
        for (const Bits a : samples_of(from)) {
            for (const Rounding rounding : ieee_roundings) {
                // MPFR also saturates, and gives zero for a NaN.
                const std::int64_t whole =
                    mpfr_get_sj(Real(from, a).get(), mpfr_rounding(rounding));
                const std::uint64_t natural =
                    mpfr_get_uj(Real(from, a).get(), mpfr_rounding(rounding));
                const auto ours = [&](int bits, bool is_signed) {
                    return to_integer({bits, is_signed}, from, a, rounding);
                };
                ASSERT_EQ(ours(64, false), natural) << std::hex << a;
                ASSERT_EQ(ours(32, false), std::min<std::uint64_t>(natural, UINT32_MAX));
                ASSERT_EQ(static_cast<std::int64_t>(ours(64, true)), whole) << std::hex << a;
                ASSERT_EQ(static_cast<std::int64_t>(ours(8, true)),
                          std::clamp<std::int64_t>(whole, -128, 127));
            }
        }
    }
}

TEST(HostConversion, WidensEveryHalf) {
    for (std::uint32_t a = 0; a <= 0xffff; ++a) {
        ASSERT_EQ(bits_of(host::from_half<f16>(a)), converted_by_mpfr(f32, f16, a, {})) << a;
        ASSERT_EQ(bits_of(host::from_half<bf16>(a)), converted_by_mpfr(f32, bf16, a, {})) << a;
    }
}

TEST(HostConversion, RoundsSingles) {
    for (const Bits a : samples_of(f32)) {
        const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(a));
        ASSERT_EQ(host::to_half<f16>(value), converted_by_mpfr(f16, f32, a, {})) << value;
        ASSERT_EQ(host::to_half<bf16>(value), converted_by_mpfr(bf16, f32, a, {})) << value;
        for (const Rounding rounding : ieee_roundings) {
            ASSERT_EQ(bits_of(host::round_to_integral(value, rounding)),
                      integral_by_mpfr(f32, a, rounding))
                << value;
        }
    }
}

TEST(HostConversion, NarrowsDoubles) {
    for (const Bits a : samples_of(f64)) {
        for (const Rounding rounding : ieee_roundings) {
            ASSERT_EQ(bits_of(host::narrow(std::bit_cast<double>(a), rounding)),
                      converted_by_mpfr(f32, f64, a, rounding))
                << std::hex << a;
        }
    }
}

}  // namespace
}  // namespace miscue::simulator::math
