// What the page and the summary both say, worked out once.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"
#include "base/support/text.hpp"

namespace miscue::page {

enum class Tone { good, bad, unsure };

struct Headline {
    Tone tone = Tone::unsure;
    std::string word;     ///< Such as `No-go`.
    std::string subject;  ///< The toolkits.
    std::string why;
    Words caveats;  ///< What the word must not be taken to cover.
};

/// A finding, or with a comparison the part of one that came, went, changed or stayed.
struct Entry {
    /// `new`, `changed`, `accepted`, `fixed` or `unchanged`; `found` if it was not compared.
    std::string_view status;
    const Finding* finding = nullptr;
    const Change* change = nullptr;
    const Result* example = nullptr;
    /// The cell whose exhibit is shown, if one has any. Mostly it is the example.
    const Result* exhibited = nullptr;
    std::string repro;
    std::string_view failing_since;
};

/// It points into all that it was made from.
struct Report {
    Report(const RunRecord& record, const std::vector<Finding>& findings,
           const Comparison* compared, const Trend* past, const std::filesystem::path& folder = {});

    const RunRecord& run;
    const Comparison* comparison;  ///< Null if there is no old side.
    const Trend* trend;
    Tally tally;
    std::vector<Entry> entries;  ///< Those that stand against a move come first.
    Headline headline;
};

/// Printable, and cut in the middle to about `most_bytes`.
std::string clipped(std::string_view text, std::size_t most_bytes);

/// Whether `a` comes first, with runs of digits taken as numbers: `sm_90` before `sm_120`.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace miscue::page
