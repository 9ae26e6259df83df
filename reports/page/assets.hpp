// The files of assets/, which embed_assets.cmake puts into the program.
#pragma once

#include <string_view>

namespace miscue::page {

/// page.html with its style, scripts and their digests in place. `{{name}}` marks what a report
/// fills in.
extern const std::string_view page_template;

}  // namespace miscue::page
