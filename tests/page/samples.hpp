// Made-up runs for the tests of the page and the summary.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"
#include "base/results/trend.hpp"

namespace miscue::test {

/// Its comparison points into its run, so it may be moved but not copied.
struct Sample {
    RunRecord run;
    std::optional<Comparison> comparison;
    std::optional<Trend> trend;

    void write_pages_to(const std::filesystem::path& folder) const;
};

/// Markup of HTML and Markdown, template marks, control bytes and bad UTF-8.
extern const std::string hostile_text;

/// 20 cases x 2 toolkits x 3 profiles x 2 archs: a no-go with something of every kind.
Sample upgrade_sample();

/// `count` failing cells and changes of each kind, with `text` wherever other people's text can be.
Sample sample_with_text(const std::string& text, std::size_t count);

/// Over 10 toolkits, 10 profiles and 2 archs. Each finding has one cell and a picture.
Sample large_sample(std::size_t cells, std::size_t findings);

}  // namespace miscue::test
