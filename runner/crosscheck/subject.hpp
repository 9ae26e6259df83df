// A launch to hold the model against, whether of a case or of a random program.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/language/language.hpp"
#include "runner/cases/prepared_case.hpp"

namespace miscue::crosscheck {

/// What the source promises of a byte.
enum class Promise : std::uint8_t {
    nothing,  ///< Padding or scratch.
    near,     ///< Part of a NaN, or of a float with an error bound.
    exact,
};

struct Subject {
    std::string name;  ///< The case's, or `fuzz/SEED`.
    Launch launch;
    Snapshot expected;            ///< By the reference or the oracle.
    std::vector<Bytes> promises;  ///< A `Promise` for each byte of each allocation.
    /// Whether memory is right by the source's own rules, bounds included. Null in a replay.
    std::function<bool(const Snapshot&)> accepts;
    std::function<std::string()> source;  ///< A file with this kernel alone. Null in a replay.
    std::string kernel_alone;             ///< Its name in that file.
};

using Subjects = std::vector<std::shared_ptr<const Subject>>;

/// The case must outlive the subject. Throws as `prepare_case` does.
Subject subject_of(const Case& source, reference::FloatMode mode);

/// For the program at `index` in its batch.
Subject subject_of(const fuzz::Program& program, std::uint64_t seed, std::size_t index);

/// Whether the launch finished with what the source says.
bool is_as_promised(const Subject& subject, const Outcome& outcome);

}  // namespace miscue::crosscheck
