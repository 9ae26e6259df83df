#include "runner/fuzz/columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue::fuzz {
namespace {

/// Its cicc is another than that of the archs up to sm_90.
constexpr Arch newer_arch{120};

std::vector<Profile> shipped(const Words& names) {
    std::vector<Profile> profiles;
    for (const std::string& name : names) {
        profiles.push_back(*std::ranges::find(shipped_profiles(), name, &Profile::name));
    }
    return profiles;
}

/// Less optimised PTX hands ptxas what cicc would have folded away. Where no machine code
/// runs, only the first is taken.
std::vector<Profile> usual_turns() {
    return shipped({"default", "cicc-O1", "default", "ptxas-O1", "default", "cicc-O0"});
}

void refuse_inexact_floats(const Recipe& recipe) {
    if (!recipe.float_mode.flush_to_zero && !recipe.float_mode.approximate) return;
    throw UsageError(fmt::format("`fuzz` compares exact floats, and the profile `{}` gives none",
                                 recipe.profile.name),
                     "leave that profile out", recipe.profile.location);
}

}  // namespace

std::string name_of(const Column& column) {
    const Recipe& recipe = column.recipe;
    return fmt::format("{}:{}:{}", recipe.toolkit->name, recipe.profile.name, recipe.arch.name());
}

Columns::Columns(const std::vector<Toolkit>& toolkits, const std::vector<Profile>& profiles,
                 std::vector<Arch> archs, const gpu::Greeting& gpus,
                 std::optional<EngineKind> wanted, EngineKind required) {
    const bool has_gpu =
        !gpus.devices.empty() && wanted.value_or(EngineKind::gpu) == EngineKind::gpu;
    if (archs.empty()) {
        archs = home_archs(gpus);
        if (!has_gpu && required <= EngineKind::ptx && std::ranges::count(archs, newer_arch) == 0)
            archs.push_back(newer_arch);
    }
    const std::vector<Profile> turns = profiles.empty() ? usual_turns() : profiles;

    std::vector<Profile> all_profiles =
        shipped({"default", "debug", "ptxas-O0", "ptxas-O1", "cicc-O0", "cicc-O1"});
    for (const Profile& profile : turns) {
        if (std::ranges::count(all_profiles, profile.name, &Profile::name) == 0) {
            all_profiles.push_back(profile);
        }
    }
    std::vector<Arch> all_archs = archs;
    if (std::ranges::count(archs, newer_arch) == 0) all_archs.push_back(newer_arch);
    for (Recipe& recipe : make_recipes(toolkits, all_profiles, all_archs)) {
        refuse_inexact_floats(recipe);
        all_.push_back(make_column(std::move(recipe), gpus, wanted));
    }

    Words obstacles;
    for (const Profile& profile : turns) {
        const bool is_usual_variation = profiles.empty() && &profile != turns.data();
        for (const Column& column : all_) {
            const Recipe& recipe = column.recipe;
            if (recipe.profile.name != profile.name) continue;
            if (std::ranges::count(archs, recipe.arch) == 0) continue;
            if (is_usual_variation && column.engine < EngineKind::sass) continue;
            if (column.engine != EngineKind::none) {
                hunted_.push_back(&column);
            } else {
                add_once(obstacles, recipe.unsupported + column.obstacle);
            }
        }
    }
    if (hunted_.empty()) throw SetupError("nothing can be run: " + join(obstacles, "; "));
    for (const Column* column : hunted_) {
        if (column->engine >= required) continue;
        throw SetupError(fmt::format("{} cannot run on the required engine `{}`", name_of(*column),
                                     name_of(required)),
                         "`miscue doctor` may tell why");
    }
}

std::vector<const Column*> Columns::around(const Column& column) const {
    std::vector<const Column*> near;
    const Recipe& own = column.recipe;
    for (const Column& other : all_) {
        const Recipe& recipe = other.recipe;
        const int differences = static_cast<int>(recipe.toolkit != own.toolkit) +
                                static_cast<int>(recipe.profile.name != own.profile.name) +
                                static_cast<int>(recipe.arch != own.arch);
        if (differences == 1 && recipe.unsupported.empty()) near.push_back(&other);
    }
    return near;
}

const Column* Columns::find(const std::string& name) const {
    const auto found =
        std::ranges::find_if(all_, [&](const Column& column) { return name_of(column) == name; });
    return found == all_.end() ? nullptr : &*found;
}

}  // namespace miscue::fuzz
