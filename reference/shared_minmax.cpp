// shared_minmax: the minimum and maximum of each span of the input, after a step on each value.
#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "reference/arithmetic.hpp"
#include "reference/array.hpp"
#include "reference/families.hpp"
#include "reference/step.hpp"

namespace miscue::reference {
namespace {

enum class Merge { block, atomic, argmin };

/// Among hundreds of evenly spread values the extremes are those of the type, whatever a kernel
/// gets wrong. So each span takes its values from one of several narrow windows instead.
enum class Window { boundaries, around_zero, around_top_bit, ties, wide, negative, positive };
constexpr std::size_t window_count = 7;

/// Draws the values of one span.
class SpanFiller {
public:
    SpanFiller(Array& values, std::size_t first, std::size_t end, Random& random)
        : values_(values), first_(first), end_(end), random_(random) {}

    void fill(Window window) {
        const Scalar type = values_.type;
        switch (window) {
            case Window::boundaries:
                for (std::size_t i = first_; i < end_; ++i) {
                    values_.set(i, random_.mixed(type, FloatRange::moderate));
                }
                plant(finite_end(false), finite_end(true));
                break;
            case Window::wide:
                for (std::size_t i = first_; i < end_; ++i) values_.set(i, random_.ordinary(type));
                break;
            case Window::around_zero: fill_around(whole(type, 0), 60, true); break;
            case Window::around_top_bit: fill_around(top_bit(), 50, true); break;
            case Window::ties: fill_around(random_.ordinary(type), 3, false); break;
            case Window::negative: fill_around(whole(type, -50), 15, true); break;
            case Window::positive: fill_around(whole(type, 55), 15, true); break;
        }
    }

    /// Adds the value whose absolute value is not at least zero: a NaN, or the lowest integer.
    void plant_outlier() {
        const Scalar type = values_.type;
        values_.set(first_ + random_.below(end_ - first_),
                    is_float(type)
                        ? Number::from_real(type, std::numeric_limits<double>::quiet_NaN())
                        : Number::lowest(type));
    }

private:
    [[nodiscard]] Number finite_end(bool high) const {
        const Scalar type = values_.type;
        if (!is_float(type)) return high ? Number::highest(type) : Number::lowest(type);
        const double largest = std::numeric_limits<float>::max();
        return Number::from_real(type, high ? largest : -largest);
    }

    /// Where signed and unsigned order part; for floats, where `float` runs out of digits.
    [[nodiscard]] Number top_bit() const {
        if (is_float(values_.type)) return Number::from_real(values_.type, 0x1p24);
        return {values_.type, std::uint64_t{1} << (8 * size_of(values_.type) - 1)};
    }

    void fill_around(Number centre, int spread, bool lone_extremes) {
        const auto near = [&](int offset) { return sum(centre, whole(centre.type, offset)); };
        std::vector<Number> choices;
        for (int offset = -spread; offset <= spread; ++offset) choices.push_back(near(offset));
        for (std::size_t i = first_; i < end_; ++i) {
            values_.set(i, choices[random_.below(choices.size())]);
        }
        if (!lone_extremes) return;
        const int below = spread + 1 + static_cast<int>(random_.below(4));
        const int above = spread + 1 + static_cast<int>(random_.below(4));
        plant(near(-below), near(above));
    }

    /// One goes anywhere, and the other where a wrong bound would lose it: first or last.
    void plant(Number anywhere, Number at_an_end) {
        if (random_.one_in(2)) std::swap(anywhere, at_an_end);
        values_.set(first_ + random_.below(end_ - first_), anywhere);
        values_.set(random_.one_in(3) ? first_ : end_ - 1, at_an_end);
    }

    Array& values_;
    std::size_t first_;
    std::size_t end_;
    Random& random_;
};

/// A value after its step, and where it first occurs.
struct Extreme {
    Number value;
    std::size_t place = 0;
};

Output extremes_output(const char* name, const std::vector<Extreme>& extremes, const Array& loaded,
                       Scalar type, bool stores_place) {
    Array expected = Array::poisoned(type, extremes.size());
    std::vector<std::pair<std::size_t, Number>> origins;
    for (std::size_t i = 0; i < extremes.size(); ++i) {
        const auto& [value, place] = extremes[i];
        expected.set(i, stores_place ? Number::from_bits(type, place) : value.as(type));
        origins.emplace_back(place, loaded.get(place));
    }
    Output output = make_output(name, std::move(expected));
    output.explain = [origins = std::move(origins)](std::size_t i) {
        return fmt::format("value {} of `in`, which is {} and the first extreme",
                           origins.at(i).first, origins.at(i).second.text());
    };
    return output;
}

}  // namespace

Workload shared_minmax_workload(const Parameters& parameters, Random& random, FloatMode /*mode*/) {
    const Step step = Step::from(parameters);
    const auto merge = parameters.one_of<Merge>(
        "output", {{"block", Merge::block}, {"atomic", Merge::atomic}, {"argmin", Merge::argmin}});
    const std::size_t count = parameters.count("count");
    const std::size_t span = parameters.count("span");
    const Scalar result = parameters.scalar("result");
    const bool floored = parameters.has("floored") && parameters.flag("floored");
    const auto prepared = [&](Number x) {
        return floored ? std::max(step.apply(x), whole(step.result, 0)) : step.apply(x);
    };

    Array loaded = Array::poisoned(step.loaded, count);
    std::vector<Extreme> lows;
    std::vector<Extreme> highs;
    std::size_t window = random.below(window_count);
    for (std::size_t first = 0; first < count; first += span) {
        const std::size_t end = std::min(first + span, count);
        SpanFiller filler(loaded, first, end, random);
        filler.fill(static_cast<Window>(window++ % window_count));
        if (step.screens()) filler.plant_outlier();
        Extreme low{prepared(loaded.get(first)), first};
        Extreme high = low;
        for (std::size_t i = first + 1; i < end; ++i) {
            const Number value = prepared(loaded.get(i));
            if (value < low.value) low = {value, i};
            if (high.value < value) high = {value, i};
        }
        lows.push_back(low);
        highs.push_back(high);
    }

    Workload workload;
    workload.outputs.push_back(extremes_output("out_low", lows, loaded, result, false));
    workload.outputs.push_back(extremes_output("out_high", highs, loaded, result, false));
    if (merge == Merge::atomic) {
        workload.outputs[0].initial = Array::filled(Number::highest(result), lows.size()).bytes;
        workload.outputs[1].initial = Array::filled(Number::lowest(result), lows.size()).bytes;
    } else if (merge == Merge::argmin) {
        workload.outputs.push_back(extremes_output("out_place", lows, loaded, Scalar::u32, true));
    }
    workload.inputs.push_back({"in", std::move(loaded.bytes)});
    return workload;
}

}  // namespace miscue::reference
