// Turns a pure function of one lane's values into a handler.
//
// The function's parameters say how to read the step's sources: `bool` is a predicate, a number of
// 64 bits is two rows, and any other number is one. A struct is the step's detail, and
// `Approximation` is where this lane's result is to land. A tuple is several results.
#pragma once

#include <bit>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "simulator/core/scramble.hpp"
#include "simulator/core/vector_target.hpp"
#include "simulator/sass/execute/machine.hpp"

namespace miscue::simulator::sass {

using Approximation = Variation::Approximation;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

namespace lanewise {

template <class T>
concept Wide = std::is_arithmetic_v<T> && sizeof(T) == 8;

template <class T>
struct Input {
    Input(Machine& machine, const Step& /*step*/, const std::uint16_t*& next)
        : row(machine.read(*next++).data()) {}
    T operator[](unsigned lane) const { return std::bit_cast<T>(row[lane]); }

    const U32* row;
};

template <Wide T>
struct Input<T> {
    Input(Machine& machine, const Step& step, const std::uint16_t*& next)
        : low(machine, step, next), high(machine, step, next) {}
    T operator[](unsigned lane) const {
        return std::bit_cast<T>(U64{high[lane]} << 32 | low[lane]);
    }

    Input<U32> low;
    Input<U32> high;
};

template <>
struct Input<bool> {
    Input(Machine& machine, const Step& /*step*/, const std::uint16_t*& next)
        : lanes(machine.holds(*next++)) {}
    bool operator[](unsigned lane) const { return (lanes & lane_bit[lane]) != 0; }

    LaneMask lanes;
};

template <class T>
    requires std::is_class_v<T>
struct Input<T> {
    Input(Machine& /*machine*/, const Step& step, const std::uint16_t*& /*next*/)
        : detail(step.detail<T>()) {}
    T operator[](unsigned /*lane*/) const { return detail; }

    T detail;
};

/// Equal operands land alike: `mixed` goes by the first source.
template <>
struct Input<Approximation> {
    Input(Machine& machine, const Step& step, const std::uint16_t*& /*next*/)
        : settings(machine.settings), first(machine.read(step.sources[0])) {
        machine.notes.freedoms.approximation = true;
    }
    Approximation operator[](unsigned lane) const {
        if (settings.approximation != Approximation::mixed) return settings.approximation;
        return scramble(settings.seed, first[lane]) % 2 == 0 ? Approximation::low
                                                             : Approximation::high;
    }

    const MachineSettings& settings;
    const Words& first;
};

/// Holds results until every lane has read its sources, which may be the same registers.
template <class T>
struct Output {
    void set(unsigned lane, T value) { row[lane] = std::bit_cast<U32>(value); }
    void store(Machine& machine, const std::uint16_t*& next) const { machine.write(*next++, row); }

    Words row;
};

template <Wide T>
struct Output<T> {
    void set(unsigned lane, T value) {
        low.set(lane, static_cast<U32>(std::bit_cast<U64>(value)));
        high.set(lane, static_cast<U32>(std::bit_cast<U64>(value) >> 32));
    }
    void store(Machine& machine, const std::uint16_t*& next) const {
        low.store(machine, next);
        high.store(machine, next);
    }

    Output<U32> low;
    Output<U32> high;
};

template <>
struct Output<bool> {
    void set(unsigned lane, bool value) { lanes |= lane_bit[lane] & -static_cast<U32>(value); }
    void store(Machine& machine, const std::uint16_t*& next) const { machine.set(*next++, lanes); }

    LaneMask lanes = 0;
};

template <class First, class... Rest>
struct Output<std::tuple<First, Rest...>> {
    void set(unsigned lane, const std::tuple<First, Rest...>& values) {
        std::apply(
            [&](First value, Rest... others) {
                first.set(lane, value);
                rest.set(lane, {others...});
            },
            values);
    }
    void store(Machine& machine, const std::uint16_t*& next) const {
        first.store(machine, next);
        rest.store(machine, next);
    }

    Output<First> first;
    Output<std::tuple<Rest...>> rest;
};

template <>
struct Output<std::tuple<>> {
    void set(unsigned /*lane*/, std::tuple<> /*values*/) {}
    void store(Machine& /*machine*/, const std::uint16_t*& /*next*/) const {}
};

template <auto function, class Result, class... Parameters>
struct Loop {
    template <bool skips_inactive>
    static const Step* run(Machine& machine, const Step& step) {
        const std::uint16_t* next = step.sources.data();
        // Braces read the sources in order.
        const std::tuple<Input<Parameters>...> inputs{Input<Parameters>(machine, step, next)...};
        const LaneMask active = machine.active();
        Output<Result> output;
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            const auto in_lane = [&](const auto&... input) { return function(input[lane]...); };
            const bool skips = skips_inactive && !has_lane(active, lane);
            output.set(lane, skips ? Result{} : std::apply(in_lane, inputs));
        }
        next = step.results.data();
        output.store(machine, next);
        return &step + 1;
    }

    MISCUE_VECTOR_TARGET [[gnu::flatten]] static const Step* run_on_vectors(Machine& machine,
                                                                            const Step& step) {
        return run<false>(machine, step);
    }
};

template <auto function, class Result, class... Parameters>
Loop<function, Result, Parameters...> loop_for(Result (*)(Parameters...));

template <auto function>
using LoopFor = decltype(loop_for<function>(function));

}  // namespace lanewise

/// For a slow or rare function: one active lane at a time.
template <auto function>
Handler serial() {
    return lanewise::LoopFor<function>::template run<true>;
}

/// For a function without loops or calls, which is worth vectorising.
template <auto function>
Handler vectorised() {
    return host_has_vectors() ? lanewise::LoopFor<function>::run_on_vectors : serial<function>();
}

}  // namespace miscue::simulator::sass
