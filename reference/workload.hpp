// What a reference gives the runner: a case's inputs, and the outputs that they must lead to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/launch/launch.hpp"
#include "base/launch/scalar.hpp"

namespace miscue::reference {

/// Every output byte starts with this value, unless the case needs another start.
inline constexpr std::uint8_t poison = 0xA5;

/// The freedom that a profile gives the compiler with floats.
struct FloatMode {
    bool contraction = true;     ///< A multiply and an add may be fused.
    bool flush_to_zero = false;  ///< Subnormal `float` operands and results may become zero.
    bool approximate = false;    ///< `float` division, square root and libm may be approximate.

    auto operator<=>(const FloatMode&) const = default;
};

/// Memory that the kernel only reads.
struct Input {
    std::string name;
    Bytes bytes;
};

/// One compared value within a record of an output.
struct Field {
    std::string name;  ///< Such as `x` or `lanes[2]`; empty if the record is a scalar.
    std::size_t offset = 0;
    Scalar type = Scalar::u8;
};

/// How the records of an image or a volume lie in memory. Slices follow each other without a gap.
struct Raster {
    std::size_t width = 0;  ///< Zero if the records are no image.
    std::size_t height = 0;
    std::size_t pitch = 0;   ///< In records.
    std::size_t border = 0;  ///< In records, before each row.
};

/// Memory that the kernel writes: an array of records. Bytes outside the fields (padding, or all
/// of a scratch buffer) are not compared. What the kernel must not touch expects its initial value.
struct Output {
    std::string name;
    std::size_t record_size = 1;
    std::vector<Field> fields;
    Bytes initial;
    Bytes expected;
    /// The largest absolute error of float field `f` of record `r`, at `r * fields.size() + f`.
    /// Zero, or an empty vector, means bit for bit, with all NaNs as one class.
    std::vector<double> bounds;
    /// Optional: the inputs behind a record, such as `in[3].second = 7, choice[3] = 1`.
    std::function<std::string(std::size_t record)> explain;
    Raster raster;
};

struct Workload {
    std::vector<Input> inputs;
    std::vector<Output> outputs;
};

/// Draws the inputs of one case and computes its outputs. The same arguments give the same bytes
/// on every machine. Thread-safe. Throws `std::exception` for an unknown family or parameter.
Workload make_workload(std::string_view family, const nlohmann::json& parameters,
                       std::uint64_t seed, FloatMode mode);

}  // namespace miscue::reference
