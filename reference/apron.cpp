// apron: for each radius, a filter over every pixel's window. There are no tiles here.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "reference/arithmetic.hpp"
#include "reference/array.hpp"
#include "reference/families.hpp"

namespace miscue::reference {
namespace {

enum class EdgeRule { clamp, zero, wrap, mirror };
enum class Filter { weighted, mean, max };

/// The position within `extent` that stands for `position`; -1 if the pixel there is zero.
int resolve_position(EdgeRule edge, int position, int extent) {
    while (position < 0 || position >= extent) {
        switch (edge) {
            case EdgeRule::zero: return -1;
            case EdgeRule::clamp: return position < 0 ? 0 : extent - 1;
            case EdgeRule::wrap: position += position < 0 ? extent : -extent; break;
            case EdgeRule::mirror: position = (position < 0 ? 0 : 2 * extent) - 1 - position; break;
        }
    }
    return position;
}

/// The shape of the image and of a pixel's window.
struct Windows {
    int width;
    int height;
    bool across;
    bool down;
    EdgeRule edge;

    /// The pixels of a window, row by row. A zero pixel has the number `width * height`.
    void list(int pixel, int radius, std::vector<int>& pixels) const {
        const int reach_x = across ? radius : 0;
        const int reach_y = down ? radius : 0;
        const int centre_x = pixel % width;
        const int centre_y = pixel / width;
        pixels.clear();
        for (int dy = -reach_y; dy <= reach_y; ++dy) {
            const int y = resolve_position(edge, centre_y + dy, height);
            for (int dx = -reach_x; dx <= reach_x; ++dx) {
                const int x = resolve_position(edge, centre_x + dx, width);
                pixels.push_back(x < 0 || y < 0 ? width * height : y * width + x);
            }
        }
    }
};

/// One component of every pixel, and a zero after them. A double holds any of them exactly.
using Plane = std::vector<double>;

/// Sums cannot overflow: a component has at most 32 bits, and a window under 2^15 pixels.
Number filter_integers(Filter filter, Scalar type, const Plane& plane,
                       const std::vector<int>& window) {
    auto total = static_cast<std::int64_t>(filter == Filter::max ? plane[window.front()] : 0);
    std::int64_t tap = 0;
    for (const int pixel : window) {
        const auto value = static_cast<std::int64_t>(plane[pixel]);
        ++tap;
        if (filter == Filter::max) {
            total = std::max(total, value);
        } else {
            total += filter == Filter::weighted ? tap * value : value;
        }
    }
    if (filter == Filter::mean) total /= tap;
    return Number::from_bits(type, static_cast<std::uint64_t>(total));
}

Bounded filter_floats(Filter filter, const Plane& plane, const std::vector<int>& window,
                      FloatMode mode) {
    auto total = static_cast<float>(filter == Filter::max ? plane[window.front()] : 0);
    double magnitudes = 0;
    float tap = 0;
    for (const int pixel : window) {
        const auto value = static_cast<float>(plane[pixel]);
        tap += 1;
        const float term = filter == Filter::weighted ? tap * value : value;
        total = filter == Filter::max ? std::max(total, value) : total + term;
        magnitudes += std::abs(term) + std::abs(total);
    }
    const Number result = Number::from_real(Scalar::f32, total);
    if (filter == Filter::mean) return quotient(result, Number::from_real(Scalar::f32, tap), mode);
    if (filter == Filter::max || !mode.contraction) return {result};
    // Each rounding errs by at most 2^-24 of its result. So this sum lies within 2^-24 *
    // `magnitudes` of the exact one, as does any mix of fused steps, up to terms of second order.
    return {result, 2.01 * 0x1p-24 * magnitudes};
}

/// For a maximum, boundary values are rare, or every wide window would hold the same one.
Array draw_pixels(Scalar type, std::size_t count, Filter filter, Random& random) {
    if (filter != Filter::max) return Array::drawn(type, count, FloatRange::moderate, random);
    Array image = Array::poisoned(type, count);
    for (std::size_t i = 0; i < count; ++i) {
        const bool on_boundary = random.one_in(32);
        image.set(
            i, on_boundary ? random.boundary(type, FloatRange::moderate) : random.ordinary(type));
    }
    return image;
}

std::vector<Plane> split_components(const Array& image, std::size_t components) {
    std::vector<Plane> planes(components);
    for (std::size_t i = 0; i < image.size(); ++i) {
        planes[i % components].push_back(image.get(i).as(Scalar::f64).real());
    }
    for (Plane& plane : planes) plane.push_back(0);
    return planes;
}

Windows windows_of(const Parameters& parameters) {
    const auto [across, down] = parameters.one_of<std::pair<bool, bool>>(
        "border", {{"row", {true, false}}, {"column", {false, true}}, {"square", {true, true}}});
    return {static_cast<int>(parameters.count("width")),
            static_cast<int>(parameters.count("height")), across, down,
            parameters.one_of<EdgeRule>("edge", {{"clamp", EdgeRule::clamp},
                                                 {"zero", EdgeRule::zero},
                                                 {"wrap", EdgeRule::wrap},
                                                 {"mirror", EdgeRule::mirror}})};
}

}  // namespace

Workload apron_workload(const Parameters& parameters, Random& random, FloatMode mode) {
    const Scalar type = parameters.scalar("type");
    if (size_of(type) > 4 || type == Scalar::f16) {
        Parameters::refuse("type", "must be `f32`, or an integer of at most 32 bits");
    }
    const auto filter = parameters.one_of<Filter>(
        "filter", {{"weighted", Filter::weighted}, {"mean", Filter::mean}, {"max", Filter::max}});
    const Windows windows = windows_of(parameters);
    const std::size_t components = parameters.count("components");
    const std::size_t pixels = parameters.count("width") * parameters.count("height");
    const std::vector<std::size_t> radii = parameters.numbers("radii");
    const std::size_t largest_radius = parameters.count("largest_radius");
    const std::size_t most_taps = parameters.number_or("most_taps", 0);

    const Array image = draw_pixels(type, pixels * components, filter, random);
    const std::vector<Plane> planes = split_components(image, components);
    Array radii_input = Array::poisoned(Scalar::i32, radii.size());
    Array filtered = Array::poisoned(type, radii.size() * image.size());
    std::vector<double> bounds(filtered.size());
    std::vector<int> window;
    for (std::size_t slice = 0; slice < radii.size(); ++slice) {
        radii_input.set(slice, {Scalar::i32, radii[slice]});
        if (radii[slice] > largest_radius) continue;
        for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
            windows.list(static_cast<int>(pixel), static_cast<int>(radii[slice]), window);
            if (most_taps != 0 && window.size() > most_taps) window.resize(most_taps);
            std::size_t at = (slice * pixels + pixel) * components;
            for (const Plane& plane : planes) {
                const Bounded result = is_float(type)
                                           ? filter_floats(filter, plane, window, mode)
                                           : Bounded{filter_integers(filter, type, plane, window)};
                filtered.set(at, result.value);
                bounds[at++] = result.bound;
            }
        }
    }

    Output out = make_output("out", std::move(filtered), components);
    out.bounds = std::move(bounds);
    drop_zero_bounds(out);
    const std::size_t width = parameters.count("width");
    out.raster = {.width = width, .height = parameters.count("height"), .pitch = width};
    out.explain = [=](std::size_t i) {
        const std::size_t pixel = i % pixels;
        return fmt::format("radius {} around pixel ({}, {}) = {}", radii.at(i / pixels),
                           pixel % width, pixel / width,
                           image.text(pixel * components, components));
    };
    return {{{"image", image.bytes}, {"radii", radii_input.bytes}}, {std::move(out)}};
}

}  // namespace miscue::reference
