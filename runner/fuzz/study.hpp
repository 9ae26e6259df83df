#pragma once

#include <optional>

#include "runner/fuzz/columns.hpp"
#include "runner/fuzz/rig.hpp"
#include "runner/fuzz/specimen.hpp"

namespace miscue::fuzz {

struct Study {
    enum class Ending { reduced, out_of_time, fails_only_in_its_batch };

    Ending ending = Ending::reduced;
    Specimen specimen;
};

/// Reduces a lead, and tries the result in the columns around its own. The specimen moves to the
/// `default` profile, and off an arch whose model is unchecked, if the fault shows there too.
Study study(const Lead& lead, const Rig& rig, const Columns& columns, Clock::time_point deadline);

}  // namespace miscue::fuzz
