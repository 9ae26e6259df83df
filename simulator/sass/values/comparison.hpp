// What the instructions that compare have in common.
#pragma once

#include <tuple>

#include "simulator/sass/decode/decoder.hpp"
#include "simulator/sass/execute/lanewise.hpp"

namespace miscue::simulator::sass {

/// Truth is 0 or 1 in a word here, which vectorises better than `bool`.
struct Comparison {
    static constexpr U32 less = 1;
    static constexpr U32 equal = 2;
    static constexpr U32 greater = 4;
    static constexpr U32 unordered = 8;

    U32 accepted = 0;  ///< A set of the above.
    /// How the answer is joined with a predicate: whether both count, and whether just one does.
    U32 if_both = 1;
    U32 if_one = 0;

    template <class T>
    [[nodiscard]] U32 of(T a, T b) const {
        const U32 order = a < b ? less : a == b ? equal : a > b ? greater : unordered;
        return (order & accepted) != 0 ? 1 : 0;
    }

    [[nodiscard]] U32 joined(U32 answer, bool predicate) const {
        const U32 other = predicate ? 1 : 0;
        return (answer & other & if_both) | ((answer ^ other) & if_one);
    }

    /// The second result joins the opposite answer.
    [[nodiscard]] std::tuple<bool, bool> both(U32 answer, bool predicate) const {
        return {joined(answer, predicate) != 0, joined(answer ^ 1, predicate) != 0};
    }
};

/// Takes `.AND`, `.OR` or `.XOR`.
inline Comparison take_joining(Decoder& decoder) {
    return decoder.expect<Comparison>({{"AND", {0, 1, 0}}, {"OR", {0, 1, 1}}, {"XOR", {0, 0, 1}}});
}

inline Comparison take_comparison(Decoder& decoder) {
    Comparison comparison = take_joining(decoder);
    // clang-format off
    comparison.accepted = decoder.expect<U32>({
        {"F", 0}, {"LT", 1}, {"EQ", 2}, {"LE", 3}, {"GT", 4}, {"NE", 5}, {"GE", 6}, {"NUM", 7},
        {"NAN", 8}, {"LTU", 9}, {"EQU", 10}, {"LEU", 11}, {"GTU", 12}, {"NEU", 13}, {"GEU", 14},
        {"T", 15}});
    // clang-format on
    return comparison;
}

}  // namespace miscue::simulator::sass
