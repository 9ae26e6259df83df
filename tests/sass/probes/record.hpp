// A GPU's answers to the probes, a line for each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/support/text.hpp"
#include "tests/sass/probes/harness.hpp"

namespace miscue::sass_probes {

struct Entry {
    Spelt probe;
    /// A digest of all slots; every result if it is approximate; `refused` if the GPU would not
    /// run it; and empty until it is asked.
    std::string answer;
};

inline constexpr std::string_view refused = "refused";

struct Record {
    std::string gpu;
    std::vector<Entry> entries;
};

/// Throws `UsageError`.
Record parse_record(std::string_view text);
std::string format_record(const Record& record);

std::string answer_of(const Spelt& probe, const ProbeKernel& kernel, const Outcome& outcome);

/// What keeps the simulator from agreeing with an answer. Empty if it agrees.
std::string replay(const Harness& harness, const Entry& entry);

/// A line for each thread whose slots the simulator leaves otherwise than a GPU did.
Words differences(const ProbeKernel& kernel, const std::vector<std::uint32_t>& on_gpu);

}  // namespace miscue::sass_probes
