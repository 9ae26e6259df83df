// The objects of docs/results.md, read back. Unknown members are passed over. Each function may
// move strings out of its object, and throws `BadObject` for a member that is missing or mistyped.
#pragma once

#include "base/results/run_record.hpp"
#include "runner/stored/json_file.hpp"

namespace miscue::stored {

Result result_from(Json& object);

/// Only the members that place a cell in the matrix, its engine and its verdict.
Result cell_from(Json& object);

/// All but the results.
RunRecord run_from(Json& object);

/// Null if the finding has none.
std::shared_ptr<const Exhibit> exhibit_from(Json& finding);

std::string required_text(Json& object, const char* key);
std::uint64_t required_count(Json& object, const char* key);

}  // namespace miscue::stored
