#pragma once

#include "runner/program/compiled_file.hpp"

namespace miscue {

/// Blame compares builds, so all must be of one text. Throws `SetupError` if the source, or a
/// header that its device code includes, was written after `begun`.
void refuse_edits_since(fs::file_time_type begun, const InputFile& source,
                        const CompiledFile& compiled, const Workshop& workshop);

}  // namespace miscue
