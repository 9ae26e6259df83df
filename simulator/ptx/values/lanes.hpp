// Turns a pure function of one lane's values into a routine for a warp.
//
// The function's parameters say how to read the rows: `bool` is a predicate, a type of 64 bits is
// a wide row, and any other number is a word. `Modifiers` and `Approximation` may follow them.
// A `std::pair` with a `bool` is two results.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "simulator/core/scramble.hpp"
#include "simulator/core/vector_target.hpp"
#include "simulator/ptx/values/table.hpp"

namespace miscue::simulator::ptx::values {

using Approximation = Variation::Approximation;
using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S8 = std::int8_t;
using S16 = std::int16_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

/// What a row holds for one lane of a `T`. Arithmetic on it wraps, and is never promoted to `int`.
template <class T>
using Cell = std::conditional_t<sizeof(T) == 8, U64, U32>;

template <class T>
inline constexpr U32 width_of = 8 * sizeof(T);

namespace lanes {

inline constexpr int count = 32;

/// A table, as compilers vectorise a load more readily than a shift by the lane.
inline constexpr auto bit = [] {
    std::array<U32, count> bits{};
    for (int lane = 0; lane < count; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

struct Call {
    void* const* sources;
    Modifiers modifiers;
    Approximation approximation;
    U64 seed;
};

template <class T>
T read(const Call& call, std::size_t source, int lane) {
    if constexpr (std::is_same_v<T, Modifiers>) {
        return call.modifiers;
    } else if constexpr (std::is_same_v<T, Approximation>) {
        return call.approximation;
    } else if constexpr (std::is_same_v<T, bool>) {
        return (*static_cast<const U32*>(call.sources[source]) & bit[lane]) != 0;
    } else if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<T>(static_cast<const Cell<T>*>(call.sources[source])[lane]);
    } else {
        return static_cast<T>(static_cast<const Cell<T>*>(call.sources[source])[lane]);
    }
}

/// Holds results until every lane has read its sources, which may be the same rows.
template <class T>
struct Results {
    static constexpr int rows = 1;
    alignas(32) std::array<Cell<T>, count> cells;

    void set(int lane, T value) {
        if constexpr (std::is_floating_point_v<T>) {
            cells[lane] = std::bit_cast<Cell<T>>(value);
        } else {
            cells[lane] = static_cast<Cell<T>>(value);
        }
    }
    void store(void* const* row) const {
        for (int lane = 0; lane < count; ++lane) static_cast<Cell<T>*>(*row)[lane] = cells[lane];
    }
};

template <>
struct Results<bool> {
    static constexpr int rows = 1;
    U32 mask = 0;

    void set(int lane, bool value) { mask |= bit[lane] & -static_cast<U32>(value); }
    void store(void* const* row) const { *static_cast<U32*>(*row) = mask; }
};

template <class T>
struct Results<std::pair<T, bool>> {
    static constexpr int rows = 2;
    Results<T> first;
    Results<bool> second;

    void set(int lane, std::pair<T, bool> value) {
        first.set(lane, value.first);
        second.set(lane, value.second);
    }
    void store(void* const* row) const {
        first.store(row);
        second.store(row + 1);
    }
};

/// Adds an operand to a hash.
template <class T>
U64 hashed(U64 hash, const Call& call, std::size_t source, int lane) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
        return scramble(hash, static_cast<const Cell<T>*>(call.sources[source])[lane]);
    } else {
        return hash;
    }
}

template <auto function, class Result, class... Parameters>
struct Loop {
    static constexpr bool approximate = (std::is_same_v<Parameters, Approximation> || ...);

    template <std::size_t... source>
    static Result in_lane(const Call& call, int lane, std::index_sequence<source...> /*unused*/) {
        if constexpr (approximate) {
            if (call.approximation == Approximation::mixed) {
                U64 hash = call.seed;
                ((hash = hashed<Parameters>(hash, call, source, lane)), ...);
                Call chosen = call;
                chosen.approximation = hash % 2 == 0 ? Approximation::low : Approximation::high;
                return function(read<Parameters>(chosen, source, lane)...);
            }
        }
        return function(read<Parameters>(call, source, lane)...);
    }

    template <bool skip_inactive>
    static void run(void* const* rows, U64 detail, const ValueContext& context) {
        const Call call{rows + Results<Result>::rows, std::bit_cast<Modifiers>(detail),
                        context.variation.approximation, context.seed};
        Results<Result> results;
        for (int lane = 0; lane < count; ++lane) {
            const bool skip = skip_inactive && (context.active & bit[lane]) == 0;
            results.set(lane, skip ? Result{}
                                   : in_lane(call, lane, std::index_sequence_for<Parameters...>{}));
        }
        results.store(rows);
    }

    MISCUE_VECTOR_TARGET [[gnu::flatten]] static void run_on_vectors(void* const* rows, U64 detail,
                                                                     const ValueContext& context) {
        run<false>(rows, detail, context);
    }

    static constexpr Routine vectorised() { return {run<true>, run_on_vectors, approximate}; }
    static constexpr Routine serial() { return {run<true>, run<true>, approximate}; }
};

template <auto function, class Result, class... Parameters>
Loop<function, Result, Parameters...> loop_for(Result (*)(Parameters...));

template <auto function, class Lambda, class Result, class... Parameters>
Loop<function, Result, Parameters...> loop_for(Result (Lambda::*)(Parameters...) const);

template <auto function, class T>
using LoopOn = decltype(loop_for<function>(&decltype(function)::template operator()<T>));

}  // namespace lanes

// What follows fits `Instruction::select`.

/// For a function without loops or calls, which is worth vectorising.
template <auto function>
Routine vectorised(Modifiers /*unused*/ = {}) {
    return decltype(lanes::loop_for<function>(function))::vectorised();
}

/// For a slow or rare function: one active lane at a time.
template <auto function>
Routine serial(Modifiers /*unused*/ = {}) {
    return decltype(lanes::loop_for<function>(function))::serial();
}

/// Instantiates a generic lambda with the one of `T...` that has the width and signedness of
/// `type`. If none has both, the width decides.
template <auto function, class... T>
Routine for_type(const TypeInfo& type) {
    Routine best;
    const auto consider = [&](int bits, bool is_signed, Routine routine) {
        if (bits == type.bits && (!best.portable || is_signed == type.is_signed())) best = routine;
    };
    (consider(width_of<T>, std::is_signed_v<T>, lanes::LoopOn<function, T>::vectorised()), ...);
    return best;
}

/// `for_type` with the opcode's first type.
template <auto function, class... T>
Routine one_of(Modifiers modifiers) {
    return for_type<function, T...>(modifiers.type());
}

template <auto function>
Routine any_integer(Modifiers modifiers) {
    return one_of<function, U16, S16, U32, S32, U64, S64>(modifiers);
}

/// For a function whose result has the same bits whether its type is signed or not. A result of
/// 16 bits is still extended differently.
template <auto function>
Routine any_width(Modifiers modifiers) {
    return one_of<function, U16, S16, U32, U64>(modifiers);
}

}  // namespace miscue::simulator::ptx::values
