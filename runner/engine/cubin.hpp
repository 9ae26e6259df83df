#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace miscue {

/// A digest of each function's instructions (its `.text.NAME` section), by name. Whole cubins
/// cannot be compared, since they record ptxas's options. Nothing if it is not a whole cubin.
std::optional<std::map<std::string, std::string>> machine_codes(std::string_view cubin);

/// A digest of all of a cubin but that record, so equal for two that run alike.
std::string digest_without_options(std::string_view cubin);

}  // namespace miscue
