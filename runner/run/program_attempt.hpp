// Builds and runs one cell of a program case, short of its verdict.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "runner/check/check.hpp"
#include "runner/plan/plan.hpp"
#include "runner/run/program_verdict.hpp"
#include "runner/run/run_options.hpp"

namespace miscue {

struct ProgramAttempt {
    std::optional<Observed> observed;
    Verdict verdict = Verdict::not_run;  ///< If nothing was observed, with the reason.
    std::string reason;
};

/// Where a run gets its programs from. Thread-safe.
class ProgramSupply {
public:
    virtual ~ProgramSupply() = default;

    /// Empty if the cell can be tried.
    virtual std::string why_unsupported(const ProgramCell& cell) = 0;
    /// Throws as `check_program` does.
    virtual ProgramAttempt attempt(const ProgramCell& cell, const CheckOptions& options) = 0;
};

/// This machine's toolkits.
class LocalPrograms : public ProgramSupply {
public:
    explicit LocalPrograms(Seconds build_time_limit) : time_limit_(build_time_limit) {}

    std::string why_unsupported(const ProgramCell& cell) override;
    ProgramAttempt attempt(const ProgramCell& cell, const CheckOptions& options) override;

    /// What `use` makes of the cell's builder, unless the profile clashes with the case's flags.
    ProgramAttempt with_builder(const ProgramCell& cell,
                                const std::function<ProgramAttempt(ProgramBuilder&)>& use) const;

private:
    Seconds time_limit_;
};

/// The case as its header has it built and started, without a profile's flags.
Program program_of(const ProgramCase& source);

/// `gpu` may be null, and is used only if it is the cell's engine.
CheckOptions check_options_for(const ProgramCell& cell, const Plan& plan, const RunOptions& options,
                               gpu::GpuEngine* gpu);

/// Without `checks_all`, a program that exits with 0 is not checked further.
Observed observe_program(const ProgramCase& source, ProgramBuilder& builder,
                         const CheckOptions& options, bool checks_all);

/// Goes as far as the cell's engine allows and its header asks.
ProgramAttempt attempt_with(ProgramBuilder& builder, const ProgramCell& cell,
                            const CheckOptions& options);

}  // namespace miscue
