// reinterpret: a thread's value is a row of little-endian bytes, which lanes divide evenly.
#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "reference/arithmetic.hpp"
#include "reference/array.hpp"
#include "reference/families.hpp"
#include "reference/step.hpp"

namespace miscue::reference {
namespace {

enum class LaneIndex { constant, data, thread, block };
enum class LaneChange { replace, increment, negate, swap, reverse };

/// Each thread's value after its step, and the lanes that it works on.
struct LaneView {
    std::size_t block = 0;
    std::size_t threads = 0;
    std::size_t elements = 0;    ///< Of each thread's value.
    std::size_t lane_count = 0;  ///< Of each thread's value.
    Scalar element_type = Scalar::u8;
    Array loaded;
    Array lanes;
    std::vector<std::size_t> constant_lanes;
    Array indices;  ///< One lane for each thread, unless `constant_lanes` has some.

    [[nodiscard]] std::size_t picks() const {
        return std::max<std::size_t>(constant_lanes.size(), 1);
    }

    [[nodiscard]] std::size_t picked(std::size_t thread, std::size_t pick) const {
        return constant_lanes.empty() ? indices.bytes[thread] : constant_lanes[pick];
    }

    [[nodiscard]] std::string describe(std::size_t thread) const {
        return fmt::format("in[{}] = {}, whose lanes are {}", thread,
                           loaded.text(thread * elements, elements),
                           lanes.text(thread * lane_count, lane_count));
    }
};

/// Boundary values of the whole seldom give each lane its own, so some lanes are set directly.
void draw_wholes(LaneView& view, const Step& step, Random& random) {
    const FloatRange range = step.is_identity() ? FloatRange::not_nan : FloatRange::moderate;
    view.loaded = Array::drawn(step.loaded, view.threads * view.elements, range, random);
    const Scalar lane = view.lanes.type;
    if (!is_float(step.loaded)) {
        for (std::size_t at = 0; at + size_of(lane) <= view.loaded.bytes.size();
             at += size_of(lane)) {
            if (!random.one_in(8)) continue;
            store(view.loaded.bytes, at, random.boundary(lane, FloatRange::not_nan));
        }
    }
    Array wholes = Array::poisoned(step.result, view.loaded.size());
    for (std::size_t i = 0; i < wholes.size(); ++i) wholes.set(i, step.apply(view.loaded.get(i)));
    view.lanes.bytes = std::move(wholes.bytes);
}

/// The lowest value is the one whose magnitude needs the sign bit.
void plant_lowest_lanes(LaneView& view, const Step& step, Random& random) {
    if (!step.is_identity()) Parameters::refuse("step", "must be `plain` for a magnitude");
    for (std::size_t i = 0; i < view.lanes.size(); ++i) {
        if (random.one_in(8)) view.lanes.set(i, Number::lowest(view.lanes.type));
    }
    view.loaded.bytes = view.lanes.bytes;
}

LaneView make_view(const Parameters& parameters, LaneIndex index, Random& random) {
    const Step step = Step::from(parameters);
    LaneView view;
    view.block = parameters.count("block");
    view.threads = parameters.count("blocks") * view.block;
    view.elements = parameters.count("elements");
    view.element_type = step.result;
    view.lanes.type = parameters.scalar("lane");
    const std::size_t whole_size = view.elements * size_of(step.result);
    if (whole_size % size_of(view.lanes.type) != 0) {
        Parameters::refuse("lane", "must divide the whole");
    }
    view.lane_count = whole_size / size_of(view.lanes.type);
    draw_wholes(view, step, random);
    if (parameters.has("magnitude")) plant_lowest_lanes(view, step, random);

    if (index == LaneIndex::constant) {
        view.constant_lanes = parameters.numbers("lanes");
        if (std::ranges::max(view.constant_lanes) >= view.lane_count) {
            Parameters::refuse("lanes", "must lie within the whole");
        }
    }
    view.indices = Array::indices(view.threads, view.lane_count, random);
    if (index == LaneIndex::thread || index == LaneIndex::block) {
        for (std::size_t i = 0; i < view.threads; ++i) {
            const std::size_t number = index == LaneIndex::thread ? i % view.block : i / view.block;
            view.indices.set(i, {Scalar::u8, number % view.lane_count});
        }
    }
    return view;
}

Workload read_lanes(const std::shared_ptr<const LaneView>& view, const Parameters& parameters) {
    Array read = Array::poisoned(parameters.scalar("result"), view->threads * view->picks());
    for (std::size_t i = 0; i < read.size(); ++i) {
        const std::size_t thread = i / view->picks();
        const std::size_t lane = view->picked(thread, i % view->picks());
        Number value = view->lanes.get(thread * view->lane_count + lane);
        if (parameters.has("magnitude")) value = absolute(value).as(parameters.scalar("magnitude"));
        read.set(i, value.as(read.type));
    }
    Output out = make_output("out", std::move(read));
    out.explain = [view](std::size_t i) {
        const std::size_t thread = i / view->picks();
        return fmt::format("lane {} of {}", view->picked(thread, i % view->picks()),
                           view->describe(thread));
    };
    return {.outputs = {std::move(out)}};
}

Number with_bytes_reversed(Number x) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < size_of(x.type); ++k) bits = bits << 8 | (x.bits >> 8 * k & 0xff);
    return {x.type, bits};
}

/// Changes lane `at`, whose mirror image is lane `mirror`.
void change_lane(Array& lanes, std::size_t at, std::size_t mirror, LaneChange change,
                 Number replacement) {
    const Number old = lanes.get(at);
    switch (change) {
        case LaneChange::replace: lanes.set(at, replacement); break;
        case LaneChange::increment: lanes.set(at, sum(old, whole(old.type, 1))); break;
        case LaneChange::negate: lanes.set(at, negated(old)); break;
        case LaneChange::reverse: lanes.set(at, with_bytes_reversed(old)); break;
        case LaneChange::swap:
            lanes.set(at, lanes.get(mirror));
            lanes.set(mirror, old);
            break;
    }
}

Workload write_lanes(const std::shared_ptr<const LaneView>& view, const Parameters& parameters,
                     Random& random) {
    const auto change =
        parameters.one_of<LaneChange>("change", {{"replace", LaneChange::replace},
                                                 {"increment", LaneChange::increment},
                                                 {"negate", LaneChange::negate},
                                                 {"swap", LaneChange::swap},
                                                 {"reverse", LaneChange::reverse}});
    const bool reversed = parameters.flag("reversed");
    const auto source_of = [reversed, block = view->block](std::size_t i) {
        return reversed ? mirrored_in_block(i, block) : i;
    };
    const Array values = Array::drawn(view->lanes.type, view->threads, FloatRange::not_nan, random);
    const std::size_t count = view->lane_count;

    Array changed = view->lanes;
    for (std::size_t i = 0; i < view->threads; ++i) {
        const std::size_t thread = source_of(i);
        for (std::size_t lane = 0; lane < count; ++lane) {
            changed.set(i * count + lane, view->lanes.get(thread * count + lane));
        }
        for (std::size_t pick = 0; pick < view->picks(); ++pick) {
            const std::size_t lane = view->picked(thread, pick);
            change_lane(changed, i * count + lane, i * count + (count - 1 - lane), change,
                        values.get(thread));
        }
    }

    Output out = make_output("out", {view->element_type, std::move(changed.bytes)}, view->elements);
    out.explain = [view, source_of, values, change](std::size_t i) {
        const std::size_t thread = source_of(i);
        std::string text = view->describe(thread);
        if (view->constant_lanes.empty())
            text += fmt::format(", lane = {}", view->picked(thread, 0));
        if (change != LaneChange::replace) return text;
        return fmt::format("{}, values[{}] = {}", text, thread, values.text(thread, 1));
    };
    Workload workload{.outputs = {std::move(out)}};
    if (change == LaneChange::replace) workload.inputs.push_back({"values", values.bytes});
    return workload;
}

}  // namespace

Workload reinterpret_workload(const Parameters& parameters, Random& random, FloatMode /*mode*/) {
    const auto index = parameters.one_of<LaneIndex>("index", {{"constant", LaneIndex::constant},
                                                              {"data", LaneIndex::data},
                                                              {"thread", LaneIndex::thread},
                                                              {"block", LaneIndex::block}});
    const bool writes = parameters.one_of<bool>("action", {{"read", false}, {"write", true}});
    const auto view = std::make_shared<const LaneView>(make_view(parameters, index, random));
    Workload workload =
        writes ? write_lanes(view, parameters, random) : read_lanes(view, parameters);
    workload.inputs.push_back({"in", view->loaded.bytes});
    if (index == LaneIndex::data) workload.inputs.push_back({"indices", view->indices.bytes});
    return workload;
}

}  // namespace miscue::reference
