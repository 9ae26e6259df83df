// How a plan is described to people and in the results.
#pragma once

#include <string>

#include "runner/config/settings.hpp"
#include "runner/plan/plan.hpp"

namespace miscue {

/// A record with the plan's toolkits, profiles and archs.
RunRecord matrix_of(const Plan& plan);

/// A line for the kernel cases and one for the program cases.
std::string plan_text(const Plan& plan);

/// A line if machine code goes unsimulated only for want of nvdisasm; else nothing.
std::string nvdisasm_note(const Plan& plan);

/// The command that runs one cell again. `selector` picks its case.
std::string rerun_command(const Settings& settings, const std::string& pack, const Words& selector,
                          const Column& column);

}  // namespace miscue
