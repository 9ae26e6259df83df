#include <algorithm>
#include <limits>

#include <gmock/gmock.h>

#include "reference/growcut/automaton.hpp"
#include "reference/random.hpp"
#include "tests/reference/buffers.hpp"

namespace miscue::reference::growcut {
namespace {

State seeded(Form form, const std::vector<std::uint8_t>& seeds) {
    State state;
    for (const std::uint8_t seed : seeds) state.push_back(initial_cell(form, seed));
    return state;
}

TEST(GrowCut, StrengthFadesAcrossContrast) {
    // g between neighbours is 1, 0.75, 0.5 and 1.
    const Automaton automaton({Form::strength, 4, 8}, {5, 1, 1}, {0, 0, 2, 6, 6});
    State state = seeded(Form::strength, {1, 0, 0, 0, 2});
    EXPECT_EQ(automaton.step(state), (State{{1, 1}, {1, 1}, {0, 0}, {2, 1}, {2, 1}}));
    EXPECT_EQ(automaton.converge(state), 3);
    EXPECT_EQ(state, (State{{1, 1}, {1, 1}, {1, 0.75F}, {2, 1}, {2, 1}}));
}

TEST(GrowCut, DistanceAddsUpAndAShorterPathTakesOver) {
    constexpr float far = std::numeric_limits<float>::infinity();
    const Automaton automaton({Form::distance, 4, 8}, {4, 1, 1}, {0, 6, 7, 8});
    State state = seeded(Form::distance, {1, 0, 0, 2});
    EXPECT_EQ(state[1], (Cell{0, far}));
    EXPECT_EQ(automaton.step(state), (State{{1, 0}, {1, 0.75F}, {2, 0.125F}, {2, 0}}));
    automaton.converge(state);
    EXPECT_EQ(state[1], (Cell{2, 0.25F}));
}

TEST(GrowCut, TheFirstOfEqualNeighboursWins) {
    const std::vector<float> flat(9, 0);
    const State state = seeded(Form::strength, {0, 0, 5, 6, 0, 7, 0, 8, 0});
    EXPECT_EQ(Automaton({Form::strength, 4, 1}, {3, 3, 1}, flat).step(state)[4].label, 6);
    EXPECT_EQ(Automaton({Form::strength, 8, 1}, {3, 3, 1}, flat).step(state)[4].label, 5);
}

TEST(GrowCut, OneStepReachesExactlyTheNeighbours) {
    std::vector<std::uint8_t> seeds(27, 0);
    seeds[13] = 1;
    for (const std::size_t neighbours : {4, 8, 6, 26}) {
        const Automaton automaton({Form::strength, neighbours, 1}, {3, 3, 3},
                                  std::vector<float>(27, 0));
        const State after = automaton.step(seeded(Form::strength, seeds));
        EXPECT_EQ(std::ranges::count(after, Cell{1, 1}), neighbours + 1);
    }
    EXPECT_THROW(Automaton({Form::strength, 5, 1}, {}, {0}), std::invalid_argument);
}

TEST(GrowCut, SeedsKeepTheirLabelsAndAConvergedVolumeStaysPut) {
    const Extent extent{6, 5, 4};
    Random random(3);
    for (const Form form : {Form::strength, Form::distance}) {
        std::vector<float> image;
        std::vector<std::uint8_t> seeds;
        for (std::size_t i = 0; i < extent.voxels(); ++i) {
            image.push_back(static_cast<float>(random.below(256)));
            seeds.push_back(random.one_in(15) ? 1 + random.below(3) : 0);
        }
        const Automaton automaton({form, 6, 256}, extent, image);
        State state = seeded(form, seeds);
        EXPECT_LE(automaton.converge(state), extent.voxels());
        EXPECT_EQ(automaton.step(state), state);
        for (std::size_t i = 0; i < state.size(); ++i) {
            EXPECT_NE(state[i].label, 0);
            if (seeds[i] == 0) continue;
            EXPECT_EQ(state[i], initial_cell(form, seeds[i]));
        }
    }
}

TEST(GrowCut, RefusesAWeightThatAProfileMayFlush) {
    const Automaton automaton({Form::strength, 4, 2}, {2, 1, 1}, {0, 1});
    const State state{{1, std::numeric_limits<float>::min()}, {0, 0}};
    EXPECT_THROW(static_cast<void>(automaton.step(state)), std::range_error);
}

constexpr std::string_view pitched_plane = R"({
    "task": "seed", "extent": [7, 6, 1], "voxel": "u8", "voxel_pitch": 8, "label_pitch": 8,
    "weight_pitch": 48, "weight_border": 8, "form": "strength", "neighbours": 8,
    "max_intensity": 255, "block": [4, 4, 1], "counts": true})";

TEST(GrowCut, SeedingLeavesPaddingAndBordersAlone) {
    const Workload workload = workload_of("growcut", pitched_plane);
    const auto seeds = given<std::uint8_t>(workload, "seeds");
    Bytes labels(6 * 8, poison);
    std::vector<std::uint32_t> weights(6 * 12, 0xa5a5a5a5);
    for (std::size_t y = 0; y < 6; ++y) {
        for (std::size_t x = 0; x < 7; ++x) {
            labels[8 * y + x] = seeds.at(8 * y + x);
            weights[12 * y + 2 + x] = seeds.at(8 * y + x) != 0 ? 0x3f800000 : 0;
        }
    }
    EXPECT_EQ(expected<std::uint8_t>(workload, "next_labels"), labels);
    EXPECT_EQ(expected<std::uint32_t>(workload, "weights"), weights);
    const Output& output = named(workload.outputs, "weights");
    EXPECT_EQ(output.explain(12), "padding of row 1");
    EXPECT_THAT(output.explain(15), testing::StartsWith("voxel (1, 1, 0)"));
}

TEST(GrowCut, AStepCountsEachBlocksChangesAndOneBlockHasNone) {
    const Workload workload = workload_of("growcut", pitched_plane, R"({"task": "step"})");
    const auto before = given<float>(workload, "weights");
    const auto after = expected<float>(workload, "next_weights");
    std::vector<std::uint32_t> changes(4, 0);
    for (std::size_t y = 0; y < 6; ++y) {
        for (std::size_t x = 0; x < 7; ++x) {
            const std::size_t at = 12 * y + 2 + x;
            ASSERT_GE(after.at(at), before.at(at));
            changes[y / 4 * 2 + x / 4] += after[at] > before[at] ? 1 : 0;
        }
    }
    EXPECT_EQ(expected<std::uint32_t>(workload, "changed"), changes);
    EXPECT_EQ(std::ranges::count(changes, 0), 1);
}

}  // namespace
}  // namespace miscue::reference::growcut
