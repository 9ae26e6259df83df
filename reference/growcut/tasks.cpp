// growcut: the four tasks of its cases, over volumes whose rows are padded to a pitch.
#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "reference/arithmetic.hpp"
#include "reference/array.hpp"
#include "reference/families.hpp"
#include "reference/growcut/automaton.hpp"

namespace miscue::reference {
namespace growcut {
namespace {

/// Labels that differ in their high bits too, so that a wrong extension shows.
constexpr std::array<std::uint8_t, 4> seed_labels{1, 2, 128, 255};

using Describe = std::function<std::string(std::size_t voxel)>;

Extent extent_at(const Parameters& parameters, std::string_view key) {
    const std::vector<std::size_t> sides = parameters.numbers(key);
    if (sides.size() != 3 || std::ranges::min(sides) == 0) {
        Parameters::refuse(key, "must be three numbers above zero");
    }
    return {sides[0], sides[1], sides[2]};
}

/// Where the voxels of one buffer lie. Several volumes follow each other as further slices.
class Rows {
public:
    /// `kind` is `voxel`, `label` or `weight`.
    Rows(const Parameters& parameters, const std::string& kind, Scalar type)
        : extent_(extent_at(parameters, "extent")),
          pitch_(parameters.count(kind + "_pitch") / size_of(type)),
          border_(parameters.number_or(kind + "_border", 0) / size_of(type)) {
        if (border_ + extent_.width > pitch_) Parameters::refuse(kind + "_pitch", "is too small");
    }

    /// The padding is random, so that reading it shows.
    [[nodiscard]] Input input(std::string name, const Array& voxels, Random& random) const {
        Array padded{voxels.type, random.bytes(padded_size(voxels) * size_of(voxels.type))};
        place(voxels, padded);
        return {std::move(name), std::move(padded.bytes)};
    }

    /// The padding must stay poison.
    [[nodiscard]] Output output(std::string name, const Array& voxels, Describe describe) const {
        Array padded = Array::poisoned(voxels.type, padded_size(voxels));
        place(voxels, padded);
        Output output = make_output(std::move(name), std::move(padded));
        output.raster = {extent_.width, extent_.height, pitch_, border_};
        output.explain = [rows = *this, describe = std::move(describe)](std::size_t i) {
            const std::size_t x = i % rows.pitch_ - rows.border_;
            if (x >= rows.extent_.width) return fmt::format("padding of row {}", i / rows.pitch_);
            const std::size_t voxel = i / rows.pitch_ * rows.extent_.width + x;
            const auto at = rows.extent_.coordinates(voxel);
            return fmt::format("voxel ({}, {}, {}), {}", at[0], at[1], at[2], describe(voxel));
        };
        return output;
    }

private:
    [[nodiscard]] std::size_t padded_size(const Array& voxels) const {
        return voxels.size() / extent_.width * pitch_;
    }

    void place(const Array& voxels, Array& padded) const {
        for (std::size_t i = 0; i < voxels.size(); ++i) {
            padded.set(i / extent_.width * pitch_ + border_ + i % extent_.width, voxels.get(i));
        }
    }

    Extent extent_;
    std::size_t pitch_;   ///< In elements.
    std::size_t border_;  ///< In elements, before each row.
};

Array labels_of(const State& state) {
    Array labels;
    for (const Cell& cell : state) labels.bytes.push_back(cell.label);
    return labels;
}

Array weights_of(const State& state) {
    Array weights = Array::poisoned(Scalar::f32, state.size());
    for (std::size_t i = 0; i < state.size(); ++i) {
        weights.set(i, Number::from_real(Scalar::f32, state[i].weight));
    }
    return weights;
}

/// What the tasks share: the volume's layout, and ways to draw and to state its contents.
class Tasks {
public:
    Tasks(const Parameters& parameters, Random& random)
        : parameters_(parameters),
          random_(random),
          extent_(extent_at(parameters, "extent")),
          voxel_type_(parameters.scalar("voxel")),
          image_rows_(parameters, "voxel", voxel_type_),
          label_rows_(parameters, "label", Scalar::u8),
          weight_rows_(parameters, "weight", Scalar::f32) {}

    Workload copy() {
        const Array image = Array::drawn(voxel_type_, extent_.voxels(), FloatRange::any, random_);
        const auto describe = [](std::size_t) { return std::string("copied from `image`"); };
        return {{image_rows_.input("image", image, random_)},
                {image_rows_.output("copy", image, describe)}};
    }

    Workload seed() {
        const Array seeds = Array::drawn(Scalar::u8, extent_.voxels(), FloatRange::any, random_);
        const Form seeded_form = form();
        State state;
        for (const std::uint8_t label : seeds.bytes) {
            state.push_back(initial_cell(seeded_form, label));
        }
        const auto describe = [seeds](std::size_t voxel) { return "seed " + seeds.text(voxel, 1); };
        Workload workload{{label_rows_.input("seeds", seeds, random_)}};
        expect_state(workload, "", state, describe);
        expect_state(workload, "next_", state, describe);
        return workload;
    }

    Workload step() {
        const Extent block = extent_at(parameters_, "block");
        const Array image = draw_image(extent_.voxels());
        const State before = draw_state_midway(block);
        const State after = automaton(image, 0).step(before);

        const bool counts = parameters_.flag("counts");
        Array changed = Array::filled({Scalar::u32, 0}, block_of(extent_.voxels() - 1, block) + 1);
        for (std::size_t voxel = 0; voxel < after.size(); ++voxel) {
            if (after[voxel] == before[voxel]) continue;
            const std::size_t i = block_of(voxel, block);
            changed.set(i, {Scalar::u32, counts ? changed.get(i).bits + 1 : 1});
        }

        Workload workload{{image_rows_.input("image", image, random_),
                           label_rows_.input("labels", labels_of(before), random_),
                           weight_rows_.input("weights", weights_of(before), random_)}};
        expect_state(workload, "next_", after, describe_start(image, before));
        Output& flags = workload.outputs.emplace_back(make_output("changed", changed));
        std::ranges::fill(flags.initial, 0);
        return workload;
    }

    Workload converge() {
        const std::size_t volumes = parameters_.count("volumes");
        const Array image = draw_image(volumes * extent_.voxels());
        Array steps = Array::poisoned(Scalar::u32, volumes);
        State start;
        State end;
        for (std::size_t volume = 0; volume < volumes; ++volume) {
            State state(extent_.voxels(), initial_cell(form(), 0));
            for (const std::uint8_t label : seed_labels) {
                state[random_.below(state.size())] = initial_cell(form(), label);
            }
            start.insert(start.end(), state.begin(), state.end());
            steps.set(volume, {Scalar::u32, automaton(image, volume).converge(state)});
            end.insert(end.end(), state.begin(), state.end());
        }

        Workload workload{{image_rows_.input("image", image, random_),
                           label_rows_.input("seeds", labels_of(start), random_)}};
        const Describe describe = describe_start(image, start);
        expect_state(workload, "", end, describe);
        // The last step changes nothing, so it leaves the two buffers equal.
        if (parameters_.flag("both_buffers")) expect_state(workload, "next_", end, describe);
        workload.outputs.push_back(make_output("steps", steps));
        return workload;
    }

private:
    [[nodiscard]] Form form() const {
        return parameters_.one_of<Form>(
            "form", {{"strength", Form::strength}, {"distance", Form::distance}});
    }

    [[nodiscard]] Automaton automaton(const Array& image, std::size_t volume) const {
        std::vector<float> intensities;
        for (std::size_t i = 0; i < extent_.voxels(); ++i) {
            const Number intensity = image.get(volume * extent_.voxels() + i);
            intensities.push_back(static_cast<float>(intensity.as(Scalar::f32).real()));
        }
        const auto max_intensity = static_cast<float>(parameters_.count("max_intensity"));
        return {{form(), parameters_.count("neighbours"), max_intensity}, extent_, intensities};
    }

    [[nodiscard]] std::size_t block_of(std::size_t voxel, Extent block) const {
        const auto [x, y, z] = extent_.coordinates(voxel);
        const std::size_t across = (extent_.width - 1) / block.width + 1;
        const std::size_t down = (extent_.height - 1) / block.height + 1;
        return (z / block.depth * down + y / block.height) * across + x / block.width;
    }

    /// A few shades, so that offers tie; both ends of the range; and noise. Floats are multiples
    /// of 1/256 up to 255, so that their differences are exact.
    Array draw_image(std::size_t count) {
        const std::size_t top =
            is_float(voxel_type_) ? 255 * 256 : low_bits(8 * size_of(voxel_type_));
        Array image = Array::poisoned(voxel_type_, count);
        for (std::size_t i = 0; i < count; ++i) {
            std::size_t level = top / 16 * (7 + random_.below(4));
            if (random_.one_in(3)) level = random_.below(top + 1);
            if (random_.one_in(10)) level = random_.one_in(2) ? 0 : top;
            image.set(i, is_float(voxel_type_)
                             ? Number::from_real(voxel_type_, static_cast<double>(level) / 256)
                             : sum(Number::lowest(voxel_type_), {voxel_type_, level}));
        }
        return image;
    }

    /// Seeds, voxels that nothing has reached, and weights between that often tie. One block is
    /// all seeds, so that its flag must stay down.
    State draw_state_midway(Extent block) {
        const Form drawn_form = form();
        const std::size_t settled_block = block_of(random_.below(extent_.voxels()), block);
        State state;
        for (std::size_t voxel = 0; voxel < extent_.voxels(); ++voxel) {
            Cell cell = initial_cell(drawn_form, seed_labels.at(random_.below(seed_labels.size())));
            if (block_of(voxel, block) != settled_block && !random_.one_in(6)) {
                const std::size_t grades = random_.one_in(2) ? 4 : 1 << 24;
                cell.weight =
                    static_cast<float>(1 + random_.below(grades - 1)) / static_cast<float>(grades);
                if (random_.one_in(3)) cell = initial_cell(drawn_form, 0);
            }
            state.push_back(cell);
        }
        return state;
    }

    static Describe describe_start(const Array& image, const State& start) {
        return [image, start](std::size_t voxel) {
            return fmt::format("intensity {}, which began with label {} and weight {}",
                               image.text(voxel, 1), start.at(voxel).label, start.at(voxel).weight);
        };
    }

    void expect_state(Workload& workload, const std::string& prefix, const State& state,
                      const Describe& describe) const {
        auto& outputs = workload.outputs;
        outputs.push_back(label_rows_.output(prefix + "labels", labels_of(state), describe));
        outputs.push_back(weight_rows_.output(prefix + "weights", weights_of(state), describe));
    }

    Parameters parameters_;
    Random& random_;
    Extent extent_;
    Scalar voxel_type_;
    Rows image_rows_;
    Rows label_rows_;
    Rows weight_rows_;
};

}  // namespace
}  // namespace growcut

Workload growcut_workload(const Parameters& parameters, Random& random, FloatMode /*mode*/) {
    using growcut::Tasks;
    const auto task =
        parameters.one_of<Workload (Tasks::*)()>("task", {{"copy", &Tasks::copy},
                                                          {"seed", &Tasks::seed},
                                                          {"step", &Tasks::step},
                                                          {"converge", &Tasks::converge}});
    Tasks tasks(parameters, random);
    return (tasks.*task)();
}

}  // namespace miscue::reference
