// The PTX probes of tests/conformance as ptxas assembles them, for which that record holds a GPU's
// answers too.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "base/support/text.hpp"
#include "simulator/sass/simulate.hpp"
#include "tests/conformance/probe.hpp"
#include "tests/conformance/record.hpp"

namespace miscue::sass_probes {

struct Tools {
    std::filesystem::path ptxas;
    std::filesystem::path nvdisasm;
};

struct Replayed {
    Words troubles;
    std::set<std::string> forms;  ///< Of the probes that agree, under `Setup::lists_forms`.
};

/// Leaves out approximate probes, and those that an sm_90 cannot run.
Replayed replay_compiled(const Tools& tools, std::span<const conformance::Probe> probes,
                         std::string_view level, const conformance::Record& record,
                         const simulator::sass::Setup& setup);

}  // namespace miscue::sass_probes
