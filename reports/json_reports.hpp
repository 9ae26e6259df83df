// The JSON files of a run. docs/results.md lists their fields.
#pragma once

#include <string>
#include <vector>

#include "base/results/answer.hpp"
#include "base/results/finding.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

inline constexpr int results_schema = 1;

/// A line of `results.jsonl`, with its newline.
std::string result_line(const Result& result);

/// The members of a finding's object, without the braces.
std::string finding_fields(const Finding& finding);

/// `findings.jsonl`.
std::string findings_lines(const std::vector<Finding>& findings);

/// `run.json`.
std::string run_json(const RunRecord& run);

/// One object on one line.
std::string answer_json(const Answer& answer);

}  // namespace miscue
