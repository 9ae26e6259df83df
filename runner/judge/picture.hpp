#pragma once

#include <cstddef>
#include <optional>

#include "base/results/result.hpp"
#include "reference/workload.hpp"

namespace miscue {

inline constexpr std::size_t most_picture_values = 32'768;

/// The field that differs first, without the rows' padding; of a large raster, the part around that
/// difference. A value that agrees within its bound is given as the expected one, so that the two
/// halves differ just where the verdict says. Nothing if only padding differs.
std::optional<Picture> draw_picture(const reference::Output& output, const Bytes& actual);

}  // namespace miscue
