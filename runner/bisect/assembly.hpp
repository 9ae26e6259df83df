#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/program/builder.hpp"

namespace miscue::bisect {

/// What ptxas made of PTX from any toolkit.
struct Assembly {
    std::optional<FailedBuild> failed;  ///< Its folder is gone.
    std::shared_ptr<const std::string> cubin;
    std::string relabelled_as;  ///< The older `.version` that the PTX had to be given, if any.
};

/// Assembles with the toolkit, arch and flags of `like`. Under `-rdc` there may be several texts,
/// which are joined if `links`. PTX that is too new is given the version that this ptxas knows; it
/// then refuses whatever it lacks. Throws `SetupError`.
Assembly assemble(const Words& ptx, const ProgramBuilder& like, bool links);

}  // namespace miscue::bisect
