// The intrinsics on the bytes or halves of a word, and the DPX family. `__vseteq4` and its kin are
// left out: their documents promise one truth value, and they give one for each lane.
#include <algorithm>

#include <fmt/format.h>

#include "fuzz/operations/integer_meaning.hpp"

namespace miscue::fuzz {
namespace {

struct LaneRow {
    std::string_view kin;
    std::string_view signed_name;    ///< Between `__v` and the number of lanes; empty if none.
    std::string_view unsigned_name;  ///< Likewise.
    std::size_t count;
    IntegerMeaning meaning;
};

/// A result that the lane does not hold is unclear, unless the documents say that it wraps.
Whole if_held(const Wholes& v, Whole value) {
    return holds(v.type, value) ? value : no_result;
}

/// Which way a negative tie is "rounded" is not documented.
Whole rounded_mean(const Wholes& v) {
    return (v.a + v.b) % 2 == -1 ? no_result : (v.a + v.b + 1) >> 1;
}

Whole lane_distance(const Wholes& v) {
    return magnitude_of(v.a - v.b);
}

constexpr LaneRow lane_rows[] = {
    {"vabs", "abs", "", 1, [](auto& v) { return if_held(v, magnitude_of(v.a)); }},
    {"vabs", "absss", "", 1, [](auto& v) { return saturated(v.type, magnitude_of(v.a)); }},
    {"vneg", "neg", "", 1, [](auto& v) { return if_held(v, -v.a); }},
    {"vneg", "negss", "", 1, [](auto& v) { return saturated(v.type, -v.a); }},
    {"vadd", "", "add", 2, [](auto& v) { return v.a + v.b; }},
    {"vadd", "addss", "addus", 2, [](auto& v) { return saturated(v.type, v.a + v.b); }},
    {"vsub", "", "sub", 2, [](auto& v) { return v.a - v.b; }},
    {"vsub", "subss", "subus", 2, [](auto& v) { return saturated(v.type, v.a - v.b); }},
    {"vavg", "avgs", "avgu", 2, rounded_mean},
    {"vavg", "", "haddu", 2, [](auto& v) { return (v.a + v.b) / 2; }},
    {"vabsdiff", "absdiffs", "absdiffu", 2, lane_distance},
    {"vminmax", "mins", "minu", 2, [](auto& v) -> Whole { return std::min(v.a, v.b); }},
    {"vminmax", "maxs", "maxu", 2, [](auto& v) -> Whole { return std::max(v.a, v.b); }},
    {"vcmp", "", "cmpeq", 2, [](auto& v) { return -Whole{v.a == v.b}; }},
    {"vcmp", "", "cmpne", 2, [](auto& v) { return -Whole{v.a != v.b}; }},
    {"vcmp", "cmplts", "cmpltu", 2, [](auto& v) { return -Whole{v.a < v.b}; }},
    {"vcmp", "cmples", "cmpleu", 2, [](auto& v) { return -Whole{v.a <= v.b}; }},
    {"vcmp", "cmpgts", "cmpgtu", 2, [](auto& v) { return -Whole{v.a > v.b}; }},
    {"vcmp", "cmpges", "cmpgeu", 2, [](auto& v) { return -Whole{v.a >= v.b}; }},
};

Evaluate in_each_lane(Type lane, std::size_t count, IntegerMeaning meaning) {
    return on_lanes(lane, count, on_integers(closed(lane, count), meaning));
}

void add_lane_intrinsics(Table& table, Type lane) {
    const auto add = [&](std::string_view stem, std::string_view kin, std::size_t count,
                         Evaluate evaluate) {
        const std::string name = fmt::format("__v{}{}", stem, 32 / width_of(lane));
        table.add(name, kin, closed(Type::u32, count), call_text(name, count), std::move(evaluate));
    };
    const std::uint32_t low_bits = 0xffffffff / mask_of(lane);
    for (const LaneRow& row : lane_rows) {
        const std::string_view stem = is_signed(lane) ? row.signed_name : row.unsigned_name;
        if (stem.empty()) continue;
        add(stem, row.kin, row.count, in_each_lane(lane, row.count, row.meaning));
        if (stem == "abs" || stem == "neg") table.add_fitted_form({with_bits(low_bits)});
        if (stem == "avgs") table.add_fitted_form({masked_by(~low_bits), masked_by(~low_bits)});
    }
    add(is_signed(lane) ? "sads" : "sadu", "vsad", 2,
        [lane, distances = in_each_lane(lane, 2, lane_distance)](const Bits* operands) {
            Bits sum = 0;
            for (Bits rest = *distances(operands); rest != 0; rest >>= width_of(lane)) {
                sum += rest & mask_of(lane);
            }
            return Result(sum);
        });
}

/// One of the four ways in which a DPX function reads a word.
struct DpxForm {
    std::string_view suffix;
    Type word;
    Type lane;
};

struct DpxRow {
    std::string_view stem;
    std::string_view kin;
    std::size_t count;
    IntegerMeaning meaning;
};

constexpr DpxRow dpx_rows[] = {
    {"max", "viminmax", 2, [](auto& v) -> Whole { return std::max(v.a, v.b); }},
    {"min", "viminmax", 2, [](auto& v) -> Whole { return std::min(v.a, v.b); }},
    {"max3", "viminmax3", 3, [](auto& v) { return std::max({v.a, v.b, v.c}); }},
    {"min3", "viminmax3", 3, [](auto& v) { return std::min({v.a, v.b, v.c}); }},
    {"addmax", "viaddminmax", 3,
     [](auto& v) { return holds(v.type, v.a + v.b) ? std::max({v.a + v.b, v.c}) : no_result; }},
    {"addmin", "viaddminmax", 3,
     [](auto& v) { return holds(v.type, v.a + v.b) ? std::min({v.a + v.b, v.c}) : no_result; }},
};

Evaluate dpx_meaning(const DpxForm& form, std::size_t count, IntegerMeaning meaning, bool relu) {
    Evaluate each = on_integers(closed(form.lane, count), meaning);
    if (relu) {
        each = [plain = each, lane = form.lane](const Bits* operands) {
            const Result value = plain(operands);
            return value && extended(lane, *value) < 0 ? Result(0) : value;
        };
    }
    return form.lane == form.word ? each : on_lanes(form.lane, count, each);
}

/// Changes to two terms, after which their sum cannot overflow.
std::vector<Fit> summable(const DpxForm& form) {
    if (form.lane == form.word) return {halved(form.word), halved(form.word)};
    return {masked_by(0x7fff7fff),
            is_signed(form.lane) ? with_bits(0x80008000) : masked_by(0x7fff7fff)};
}

void add_dpx(Table& table, const DpxForm& form) {
    for (const DpxRow& row : dpx_rows) {
        for (const bool relu : {false, true}) {
            if (relu ? !is_signed(form.lane) : row.count == 2) continue;
            const auto name =
                fmt::format("__vi{}_{}{}", row.stem, form.suffix, relu ? "_relu" : "");
            table.add(name, row.kin, closed(form.word, row.count), call_text(name, row.count),
                      dpx_meaning(form, row.count, row.meaning, relu));
            if (row.kin == "viaddminmax") table.add_fitted_form(summable(form));
        }
    }
}

/// `__vibmax_s32` and its kin also say which operand won. A helper adds that to the result.
void add_dpx_with_predicates(Table& table, const DpxForm& form, const DpxRow& row) {
    const std::string name = fmt::format("__vib{}_{}", row.stem, form.suffix);
    const std::string function = fmt::format("marked_{}_{}", row.stem, form.suffix);
    const bool packed = form.lane != form.word;
    const Evaluate winner = dpx_meaning(form, 2, row.meaning, false);
    const auto marked = [winner, packed](const Bits* operands) {
        const Bits best = *winner(operands);
        const Bits change = best ^ operands[0];
        if (!packed) return Result(best ^ (change == 0 ? 1 : 0));
        return Result(best ^ (change >> 16 == 0 ? 2 : 0) ^ ((change & 0xffff) == 0 ? 1 : 0));
    };
    table.add(name, "vibminmax", closed(form.word, 2), call_text(function, 2), marked).helpers = {
        fmt::format("__device__ inline {0} {1}({0} a, {0} b) {{\n    bool {3};\n"
                    "    {0} best = {2}(a, b, {4});\n    return best ^ {5};\n}}\n",
                    spelling_of(form.word), function, name, packed ? "high, low" : "first",
                    packed ? "&high, &low" : "&first", packed ? "(2 * high + low)" : "first")};
}

}  // namespace

void add_simd_intrinsics(Table& table) {
    using enum Type;
    table.start_group("simd");
    for (const Type lane : {i8, u8, i16, u16}) add_lane_intrinsics(table, lane);
    table.start_group("dpx");
    for (const DpxForm& form :
         {DpxForm{"s32", i32, i32}, {"u32", u32, u32}, {"s16x2", u32, i16}, {"u16x2", u32, u16}}) {
        add_dpx(table, form);
        for (const DpxRow& row : dpx_rows) {
            if (row.count == 2) add_dpx_with_predicates(table, form, row);
        }
    }
}

}  // namespace miscue::fuzz
