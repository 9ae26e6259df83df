// The data in `report.html`, which assets/data.js reads.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "reports/page/report.hpp"

namespace miscue::page {

/// The entries that the page lists; of a huge number, the first.
std::span<const Entry> listed_entries(const Report& report);

/// The cells, as columns of numbers that index tables of distinct values. Failures come first.
std::string cells_json(const Report& report);

/// What the list of findings shows of each while it is closed.
std::string entries_json(const Report& report);

/// The rest of each entry, as a line that the page parses only when the entry is opened. When the
/// lines have taken `budget` bytes, further ones lack the log, source and pictures.
std::string detail_lines(const Report& report, std::size_t budget);

}  // namespace miscue::page
