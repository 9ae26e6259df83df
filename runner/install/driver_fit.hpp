#pragma once

#include <string>
#include <string_view>

namespace miscue {

/// What a toolkit's output cannot do on a driver for CUDA `driver_version` (13000 for 13.0). Empty
/// if the driver is new enough, or if that number is 0, for no driver.
std::string driver_warning(std::string_view toolkit_version, int driver_version);

}  // namespace miscue
