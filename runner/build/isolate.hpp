#pragma once

#include <functional>

#include "runner/build/unit.hpp"

namespace miscue {

/// How a failing batch is taken apart. Each case ends in exactly one call of `built` or `failed`.
struct Isolation {
    std::function<UnitBuild(const Cases&)> build;
    std::function<void(const Cases&, const UnitBuild&)> built;
    /// `alone` is false if the case fails only together with some that come before it.
    std::function<void(const Case&, const BuildFailure&, bool alone)> failed;

    /// Halves `cases`, which fail together with `failure`, until each guilty one stands alone.
    void split(const Cases& cases, const BuildFailure& failure) const;
};

}  // namespace miscue
