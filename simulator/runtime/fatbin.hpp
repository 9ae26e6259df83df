// Finds the bytes of a fatbin. What is in them is the supervisor's business.
#pragma once

#include <optional>
#include <string_view>

namespace miscue::simulator::runtime {

/// The fatbin with which `memory` starts. Nothing if there is none, or not all of one.
std::optional<std::string_view> leading_fatbin(std::string_view memory);

/// The fatbin behind the wrapper that nvcc's generated code registers. Nothing unless all of it
/// lies in the program or in a library that is loaded.
std::optional<std::string_view> wrapped_fatbin(const void* wrapper);

}  // namespace miscue::simulator::runtime
