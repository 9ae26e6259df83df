// A set of case ids as bytes: for each unbroken range, the distance from the last and its length.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miscue::history {

using Ids = std::vector<std::int64_t>;

std::string encode_case_set(Ids ids);

/// Those of `wanted`, which is sorted, that are in the set. Nothing if the bytes are no set.
std::optional<Ids> members_among(std::string_view set, const Ids& wanted);

}  // namespace miscue::history
