// GrowCut (Vezhnevets and Konouchine, 2005): a cellular automaton that grows labels from seeds.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace miscue::reference::growcut {

/// What a voxel's weight means.
enum class Form {
    strength,  ///< 1 at a seed, and multiplied by 1 - contrast at each step; the highest wins.
    distance,  ///< 0 at a seed, and raised by the contrast at each step; the lowest wins.
};

struct Cell {
    std::uint8_t label = 0;
    float weight = 0;

    bool operator==(const Cell&) const = default;
};

/// A cell for each voxel; x runs fastest, then y.
using State = std::vector<Cell>;

/// The cell that a voxel starts with. The seed label 0 means that it is no seed.
Cell initial_cell(Form form, std::uint8_t seed);

struct Extent {
    std::size_t width = 1;
    std::size_t height = 1;
    std::size_t depth = 1;

    [[nodiscard]] std::size_t voxels() const { return width * height * depth; }
    [[nodiscard]] std::array<std::size_t, 3> coordinates(std::size_t voxel) const {
        return {voxel % width, voxel / width % height, voxel / (width * height)};
    }
};

struct Rule {
    Form form = Form::strength;
    /// 4 or 8 in a plane, 6 or 26 in space.
    std::size_t neighbours = 4;
    /// The contrast of two voxels is the difference of their intensities, divided by this.
    float max_intensity = 1;
};

class Automaton {
public:
    /// Throws `std::invalid_argument` for another number of neighbours than `Rule` allows.
    Automaton(Rule rule, Extent extent, const std::vector<float>& intensities);

    /// Neighbours attack in rising order of z, then y, then x, and only a strictly better offer
    /// wins, so the first of equals keeps the voxel. Throws `std::range_error` if a weight becomes
    /// subnormal, since a profile that flushes it could rightly give other labels.
    [[nodiscard]] State step(const State& state) const;

    /// Steps until nothing changes, and returns the number of steps, the last included.
    std::size_t converge(State& state) const;

private:
    struct Edge {
        std::size_t target;
        std::size_t attacker;
        float contrast;
    };

    Form form_;
    std::vector<Edge> edges_;  ///< In the order of attack.
};

}  // namespace miscue::reference::growcut
