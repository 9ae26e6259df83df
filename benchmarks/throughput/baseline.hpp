// The way without miscue: one nvcc executable for each cell.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runner/cases/case.hpp"
#include "runner/matrix/recipe.hpp"

namespace miscue::benchmark {

struct BaselineSample {
    std::size_t cells = 0;
    std::size_t passed = 0;
    double verdicts_per_second = 0;
};

/// Builds, runs and judges `cells` cells, spread evenly over the cases and recipes, `jobs` at a
/// time. The rate is that of cores which never idle, so a small sample does not understate it.
BaselineSample sample_baseline(const Cases& cases, const std::vector<Recipe>& recipes,
                               std::size_t cells, unsigned jobs);

}  // namespace miscue::benchmark
