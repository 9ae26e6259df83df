// Arithmetic and comparison on pairs of f16 or bf16.
#include <array>

#include "simulator/math/arithmetic.hpp"
#include "simulator/math/host.hpp"
#include "simulator/sass/values/comparison.hpp"
#include "simulator/sass/values/floats.hpp"
#include "simulator/sass/values/forms.hpp"

namespace miscue::simulator::sass {
namespace halves {
namespace {

struct Pairs {
    bool is_brain = false;  ///< bf16
    bool flushes = false;
    bool saturates = false;
    bool rectifies = false;

    [[nodiscard]] Format format() const { return is_brain ? math::bf16 : math::f16; }
    [[nodiscard]] float value(Bits half) const {
        const auto bits = static_cast<U32>(flushes ? format().flushed(half) : half);
        return is_brain ? math::host::from_half<math::bf16>(bits)
                        : math::host::from_half<math::f16>(bits);
    }
};

Pairs take_pairs(Decoder& decoder) {
    const bool is_brain = decoder.take("BF16_V2");
    return {is_brain, !is_brain && decoder.take("FTZ")};
}

template <class Function, class... Sources>
U32 for_both(Function function, Sources... sources) {
    return static_cast<U32>(function((sources & 0xFFFF)...) | function((sources >> 16)...) << 16);
}

template <const Format& format>
U32 plain_fused(U32 a, U32 b, U32 c) {
    using namespace math::host;
    const auto one = [](U32 x, U32 y, U32 z) {
        return to_half<format>(
            narrow_to_odd(fma_to_odd(from_half<format>(x), from_half<format>(y),
                                     from_half<format>(z), Rounding::nearest_even)));
    };
    return for_both(one, a, b, c);
}

U32 fused(U32 a, U32 b, U32 c, Pairs how) {
    const Format format = how.format();
    const auto one = [&](Bits x, Bits y, Bits z) -> Bits {
        const Bits result = math::fma(format, x, y, z, {.flush = how.flushes});
        if (format.is_nan(result)) return how.saturates ? 0 : result;
        if (format.is_negative(result)) return how.saturates || how.rectifies ? 0 : result;
        return how.saturates ? std::min(result, format.one()) : result;
    };
    return for_both(one, a, b, c);
}

void emit_fused(Decoder& decoder, Pairs how) {
    how.saturates = !how.is_brain && decoder.take("SAT");
    if (how.flushes || how.saturates || how.rectifies) return decoder.emit(serial<fused>(), how);
    decoder.emit(how.is_brain ? vectorised<plain_fused<math::bf16>>()
                              : vectorised<plain_fused<math::f16>>());
}

void decode_hfma2(Decoder& decoder) {
    decoder.take("MMA");  // The same arithmetic in another pipe.
    Pairs how = take_pairs(decoder);
    how.rectifies = decoder.take("RELU");
    decoder.result();
    for (int source = 0; source < 3; ++source) decoder.half_source();
    emit_fused(decoder, how);
}

template <bool saturates>
U32 widened(U32 a) {
    const float value = math::host::from_half<math::f16>(a);
    return result_bits(saturates ? saturated(value) : value);
}

/// A GPU takes `HADD2.F32` only as a conversion, with `-RZ` to add.
void decode_widening(Decoder& decoder) {
    decoder.expect_negative_zero();
    decoder.half_source();
    decoder.emit(decoder.take("SAT") ? serial<widened<true>>() : vectorised<widened<false>>());
}

void decode_hadd2(Decoder& decoder) {
    decoder.result();
    if (decoder.take("F32")) return decode_widening(decoder);
    decoder.half_source();
    const Pairs how = take_pairs(decoder);
    decoder.add_source(decoder.literal(static_cast<U32>(how.format().one()) * 0x1'0001));
    decoder.half_source();
    emit_fused(decoder, how);
}

void decode_hmul2(Decoder& decoder) {
    decoder.result();
    decoder.half_source();
    decoder.half_source();
    decoder.add_source(decoder.literal(0x8000'8000));  // Adding -0 changes nothing.
    emit_fused(decoder, take_pairs(decoder));
}

struct HalfComparison {
    Comparison comparison;
    Pairs pairs;
    U32 if_true = 0xFFFF;

    [[nodiscard]] U32 of(U32 a, U32 b) const {
        return comparison.of(pairs.value(a & 0xFFFF), pairs.value(b & 0xFFFF));
    }
};

U32 compare_to_word(U32 a, U32 b, bool predicate, HalfComparison how) {
    const auto one = [&](U32 x, U32 y) {
        return how.comparison.joined(how.of(x, y), predicate) * how.if_true;
    };
    return for_both(one, a, b);
}

std::tuple<bool, bool> compare_each(U32 a, U32 b, bool predicate, HalfComparison how) {
    const U32 answers = compare_to_word(a, b, predicate, how);
    return {(answers & 0xFFFF) != 0, answers >> 16 != 0};
}

std::tuple<bool, bool> compare_both(U32 a, U32 b, bool predicate, HalfComparison how) {
    return how.comparison.both(how.of(a, b) & how.of(a >> 16, b >> 16), predicate);
}

void take_pair_and_predicate(Decoder& decoder) {
    decoder.half_source();
    decoder.half_source();
    decoder.predicate_source();
}

void decode_hset2(Decoder& decoder) {
    HalfComparison how{take_comparison(decoder), take_pairs(decoder)};
    if (decoder.take("BF")) how.if_true = static_cast<U32>(how.pairs.format().one());
    decoder.result();
    take_pair_and_predicate(decoder);
    decoder.emit(serial<compare_to_word>(), how);
}

void decode_hsetp2(Decoder& decoder) {
    const HalfComparison how{take_comparison(decoder), take_pairs(decoder)};
    decoder.predicate_result();
    decoder.predicate_result();
    take_pair_and_predicate(decoder);
    decoder.emit(decoder.take("H_AND") ? serial<compare_both>() : serial<compare_each>(), how);
}

struct HalfExtreme {
    Pairs pairs;
    Extreme extreme;
};

U32 extreme(U32 a, U32 b, bool is_min, HalfExtreme how) {
    const auto one = [&](Bits x, Bits y) {
        return extreme_of(how.pairs.format(), x, y, is_min, how.extreme);
    };
    return for_both(one, a, b);
}

U32 extreme_of_three(U32 a, U32 b, U32 c, bool is_min, HalfExtreme how) {
    return extreme(extreme(a, b, is_min, how), c, is_min, how);
}

template <int sources>
void decode_extreme(Decoder& decoder) {
    const Pairs pairs{decoder.take("BF16_V2")};
    const HalfExtreme how{pairs, take_extreme(decoder)};
    if (sources == 3 && how.extreme.xors_signs) throw NotModelled{"the suffix `.XORSIGN`"};
    if (pairs.is_brain && how.extreme.flushes) throw NotModelled{"the suffix `.FTZ`"};
    decoder.result();
    take_extreme_sources(decoder, how.extreme, [&] { decoder.half_source(); });
    if (sources == 3) decoder.half_source();
    decoder.predicate_source();
    decoder.emit(sources == 3 ? serial<extreme_of_three>() : serial<extreme>(), how);
}

constexpr auto table = std::to_array<Form>({
    {"HADD2", decode_hadd2},
    {"HFMA2", decode_hfma2},
    {"HMNMX2", decode_extreme<2>},
    {"HMUL2", decode_hmul2},
    {"HSET2", decode_hset2},
    {"HSETP2", decode_hsetp2},
    {"VHMNMX", decode_extreme<3>},
});

}  // namespace
}  // namespace halves

Forms half_forms() {
    return halves::table;
}

}  // namespace miscue::simulator::sass
