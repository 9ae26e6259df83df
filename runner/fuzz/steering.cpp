#include "runner/fuzz/steering.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/operations/random.hpp"

namespace miscue::fuzz {

Steering::Steering(std::span<const Specimen> specimens,
                   const std::map<std::string, double>& shares) {
    constexpr double least_share = 0.01;
    std::set<Features> shapes;
    std::map<std::string, double> holders;
    for (const Specimen& specimen : specimens) {
        if (specimen.features.empty() || !shapes.insert(specimen.features).second) continue;
        for (const std::string& feature : specimen.features) ++holders[feature];
    }
    for (const Features& shape : shapes) {
        std::vector<Choice>& choices = shapes_.emplace_back();
        for (const std::string& feature : shape) {
            const auto found = shares.find(feature);
            const double share = least_share + (found == shares.end() ? 0 : found->second);
            // What several shapes have in common is likely to be the fault's own part.
            const double weight = 100 * holders[feature] / std::sqrt(share);
            choices.push_back({feature, static_cast<std::uint64_t>(weight)});
        }
    }
    std::ranges::stable_sort(shapes_, {}, &std::vector<Choice>::size);
}

Features Steering::left_out_of(std::uint64_t seed) const {
    Random random(~seed);
    Features left_out;
    for (const std::vector<Choice>& shape : shapes_) {
        const auto is_left_out = [&](const Choice& choice) {
            return left_out.contains(choice.feature);
        };
        if (std::ranges::any_of(shape, is_left_out)) continue;
        std::uint64_t total = 0;
        for (const Choice& choice : shape) total += choice.weight;
        std::uint64_t drawn = random.below(total);
        auto choice = shape.begin();
        for (; drawn >= choice->weight; ++choice) drawn -= choice->weight;
        left_out.insert(choice->feature);
    }
    return left_out;
}

std::map<std::string, double> shares_of_features(int arch) {
    constexpr unsigned sample = 200;
    std::map<std::string, double> shares;
    for (unsigned seed = 0; seed < sample; ++seed) {
        for (const auto& [feature, count] : features_of(generate({.seed = seed, .arch = arch}))) {
            shares[feature] += 1.0 / sample;
        }
    }
    return shares;
}

}  // namespace miscue::fuzz
