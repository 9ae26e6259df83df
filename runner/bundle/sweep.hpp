// How far a fault reaches: the same program with one thing changed.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/support/error.hpp"
#include "reports/bundle.hpp"
#include "runner/check/check.hpp"

namespace miscue {

/// How the program fails to compile or, unless its flags stop before that, to link.
std::optional<FailedBuild> failure_to_build(ProgramBuilder& builder);

/// Why a check of `builder` that gave `answer` could not have shown wrong code with this blame;
/// empty if it could.
std::string blind_spot(Blame blame, const Answer& answer, ProgramBuilder& builder);

/// An error as the reason why something was not tried.
std::string first_line_of(const Error& error);

struct FaultTrial {
    Reach reach = Reach::not_run;
    std::string detail;
    std::optional<int> program_exit;
    std::string program_output;
};

/// A program and its fault, to be looked for in other builds of it. Thread-safe.
class KnownFailure {
public:
    /// `answer` is what `check` said about `builder`. Both must outlive this.
    KnownFailure(ProgramBuilder& builder, const Answer& answer, MachineOptions machine);

    /// Nothing if the program builds.
    [[nodiscard]] const std::optional<FailedBuild>& failed_build() const { return failed_; }
    [[nodiscard]] ProgramBuilder& builder() const { return builder_; }

    /// The program with these flags added, and those that they contradict dropped.
    [[nodiscard]] Program with_flags(const Words& flags) const;

    /// Trouble with the machine or the flags gives `not_run`. Throws `Interrupted`.
    [[nodiscard]] FaultTrial look_in(const Program& program, const Toolkit& toolkit,
                                     Arch arch) const;

private:
    [[nodiscard]] FaultTrial look_in_build(ProgramBuilder& other) const;
    [[nodiscard]] FaultTrial look_in_run(ProgramBuilder& other) const;

    ProgramBuilder& builder_;
    const Answer& answer_;
    MachineOptions machine_;
    std::optional<FailedBuild> failed_;
};

struct SweepOptions {
    std::vector<Toolkit> others;
    unsigned jobs = 1;
    Seconds time_limit{300};  ///< After it no further arch or profile is begun. Toolkits all are.
    std::function<void(const std::string&)> on_progress;
};

/// Fills in the bundle's toolkits, archs and profiles.
void sweep(const KnownFailure& failure, const SweepOptions& options, Bundle& bundle);

}  // namespace miscue
