// What in a program's text could explain a wrong result, though no engine convicts it.
#pragma once

#include <optional>
#include <string>

#include "base/launch/launch.hpp"
#include "runner/program/builder.hpp"
#include "simulator/core/observations.hpp"

namespace miscue {

struct Suspect {
    std::string
        cause;  ///< `type-punning`, `inline-ptx`, `restrict`, `attribute` or `missing-return`.
    SourcePlace place;
    std::string reason;     ///< One sentence.
    std::string next_step;  ///< How to mend it.
};

/// Looks at the user's code that a launch of `-G` PTX executed, for type punning through pointers,
/// inline PTX that relies on state it does not declare, and nvcc's warning of a missing return.
std::optional<Suspect> find_suspect(ProgramBuilder& builder, const simulator::Observations& seen,
                                    const std::string& warnings);

/// The `__restrict__` of the user's that is nearest to the executed code, if there is any.
std::optional<Suspect> find_restrict(ProgramBuilder& builder, const simulator::Observations& seen);

/// An assumption for the optimiser, such as `__builtin_assume`, in a function that ran.
std::optional<SourcePlace> find_assumption(ProgramBuilder& builder,
                                           const simulator::Observations& seen);

/// A function that two files of one device link define differently, by its mangled name.
std::optional<std::string> find_conflicting_definition(const DeviceModule& unoptimised);

/// Where the user declares a variable of that name `const`, outside any function.
std::optional<SourcePlace> find_const_declaration(ProgramBuilder& builder, const std::string& name);

/// Whether the program packs a struct, and this line names a member of any.
bool may_use_packed_member(ProgramBuilder& builder, const SourcePlace& place);

/// The first cast in host code that may lead to memory of another type.
std::optional<SourcePlace> find_host_pointer_cast(ProgramBuilder& builder);

}  // namespace miscue
