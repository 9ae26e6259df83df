// The text of the simulator's tables of established forms.
#pragma once

#include <set>
#include <string>

#include "tests/sass/probes/record.hpp"

namespace miscue::sass_probes {

using Traits = std::set<std::string>;

/// Those of the probes that the GPU answered.
Traits probed_traits(const Record& record);

/// Whether only whole kernels can show this trait, since no probe can hold it.
bool needs_witness(std::string_view trait);

std::string format_table(const Traits& traits);

}  // namespace miscue::sass_probes
