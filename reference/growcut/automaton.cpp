#include "reference/growcut/automaton.hpp"

#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace miscue::reference::growcut {
namespace {

struct Offset {
    int x;
    int y;
    int z;
};

std::vector<Offset> neighbourhood(std::size_t neighbours) {
    const bool in_plane = neighbours == 4 || neighbours == 8;
    const bool faces_only = neighbours == 4 || neighbours == 6;
    std::vector<Offset> offsets;
    for (int i = 0; i < 27; ++i) {
        const Offset offset{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const int steps = std::abs(offset.x) + std::abs(offset.y) + std::abs(offset.z);
        if (steps == 0 || (faces_only && steps > 1) || (in_plane && offset.z != 0)) continue;
        offsets.push_back(offset);
    }
    if (offsets.size() != neighbours) {
        throw std::invalid_argument("parameter `neighbours` must be 4, 8, 6 or 26");
    }
    return offsets;
}

}  // namespace

Cell initial_cell(Form form, std::uint8_t seed) {
    if (form == Form::strength) return {seed, seed != 0 ? 1.0F : 0.0F};
    return {seed, seed != 0 ? 0.0F : std::numeric_limits<float>::infinity()};
}

Automaton::Automaton(Rule rule, Extent extent, const std::vector<float>& intensities)
    : form_(rule.form) {
    const std::vector<Offset> offsets = neighbourhood(rule.neighbours);
    edges_.reserve(extent.voxels() * offsets.size());
    for (std::size_t target = 0; target < extent.voxels(); ++target) {
        const auto [x, y, z] = extent.coordinates(target);
        for (const Offset& offset : offsets) {
            // A step below zero wraps around to far above the extent.
            const std::size_t qx = x + offset.x;
            const std::size_t qy = y + offset.y;
            const std::size_t qz = z + offset.z;
            if (qx >= extent.width || qy >= extent.height || qz >= extent.depth) continue;
            const std::size_t attacker = (qz * extent.height + qy) * extent.width + qx;
            const float difference = std::abs(intensities.at(target) - intensities.at(attacker));
            edges_.push_back({target, attacker, difference / rule.max_intensity});
        }
    }
}

State Automaton::step(const State& state) const {
    State next = state;
    const bool strongest_wins = form_ == Form::strength;
    for (const Edge& edge : edges_) {
        const Cell& attacker = state.at(edge.attacker);
        Cell& target = next.at(edge.target);
        const float offer = strongest_wins ? (1 - edge.contrast) * attacker.weight
                                           : attacker.weight + edge.contrast;
        if (strongest_wins ? offer <= target.weight : offer >= target.weight) continue;
        if (std::fpclassify(offer) == FP_SUBNORMAL) {
            throw std::range_error("a GrowCut weight became subnormal");
        }
        target = {attacker.label, offer};
    }
    return next;
}

std::size_t Automaton::converge(State& state) const {
    for (std::size_t steps = 1;; ++steps) {
        State next = step(state);
        if (next == state) return steps;
        state = std::move(next);
    }
}

}  // namespace miscue::reference::growcut
