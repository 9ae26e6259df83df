// Keeps new programs clear of the faults that are known.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "runner/fuzz/specimen.hpp"

namespace miscue::fuzz {

/// Each program goes without one feature of each specimen. It is another from program to program,
/// so that no feature is lost to the hunt, and more often a rare one, which costs least.
class Steering {
public:
    /// `shares` gives the part of all programs that use each feature.
    Steering(std::span<const Specimen> specimens, const std::map<std::string, double>& shares);

    [[nodiscard]] Features left_out_of(std::uint64_t seed) const;

private:
    struct Choice {
        std::string feature;
        std::uint64_t weight = 0;
    };

    std::vector<std::vector<Choice>> shapes_;
};

/// Counted over a fixed sample.
std::map<std::string, double> shares_of_features(int arch);

}  // namespace miscue::fuzz
