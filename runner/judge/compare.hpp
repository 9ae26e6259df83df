#pragma once

#include <cstddef>
#include <vector>

#include "base/results/result.hpp"
#include "runner/cases/prepared_case.hpp"

namespace miscue {

/// What a launch left in an output that is an image or a volume, and differs.
struct WrongImage {
    std::size_t output = 0;
    Bytes actual;
};

struct Agreement {
    std::size_t compared = 0;  ///< Output elements.
    std::size_t differing = 0;
    std::vector<Difference> first;   ///< At most a few.
    std::vector<WrongImage> images;  ///< At most a few.
};

/// Whether an element of `actual` is as the reference says. Elements count the fields of each
/// record in turn.
bool element_agrees(const reference::Output& output, const Bytes& actual, std::size_t element);

/// The launch's memory with the reference's outputs in it.
Snapshot expected_memory(const PreparedCase& prepared);

/// Holds the memory after a launch against the reference. Inputs must be as they were; a changed
/// one counts as one differing element.
Agreement compare(const PreparedCase& prepared, const Snapshot& after);

}  // namespace miscue
