#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/support/error.hpp"
#include "runner/bisect/bisect.hpp"
#include "runner/check/check.hpp"

namespace miscue::bisect {

/// What one try of a toolkit gave.
struct Attempt {
    /// Of a failed build, only the verdict, signature and summary, until all toolkits are known.
    Answer answer;
    std::shared_ptr<ProgramBuilder> builder;  ///< For the arch that decided; null if there is none.
    std::optional<FailedBuild> failed_build;
    std::optional<WrongLaunch> wrong_launch;
    bool builds = false;                  ///< For every arch.
    std::optional<UsageError> bad_usage;  ///< The toolkit's objection to the flags or the files.
    bool lacks_main = false;

    /// An attempt that counts as neither a pass nor a failure.
    static Attempt stopped_by(const Error& error);

    [[nodiscard]] bool passes() const { return answer.verdict == Verdict::pass; }
    [[nodiscard]] bool fails() const { return standing_of(answer.verdict) == Standing::failed; }
};

/// A toolkit, and its tries of the program. The request must outlive it.
class Candidate {
public:
    Candidate(const Request& request, Toolkit toolkit);

    /// Adds an attempt, and another for a crash that went away on its own. Throws `Interrupted`.
    void try_once(unsigned jobs);

    [[nodiscard]] std::size_t tries() const { return tries_; }
    /// The commonest failure, else a pass, else why there is neither. It must have an attempt.
    [[nodiscard]] const Attempt& typical() const;
    /// Whether it passed and failed, or failed in two ways.
    [[nodiscard]] bool is_flaky() const;
    /// The first failure with this signature; null if there is none.
    [[nodiscard]] const Attempt* failure(const std::string& signature) const;
    [[nodiscard]] std::size_t count_of_failure(const std::string& signature) const;
    /// Its latest build for the arch, if that succeeded; else null.
    [[nodiscard]] ProgramBuilder* good_build(Arch arch) const;

    [[nodiscard]] ToolkitRow row() const;

    Toolkit toolkit;
    std::vector<Attempt> attempts;

private:
    Attempt build(unsigned jobs);
    [[nodiscard]] Attempt run(const std::shared_ptr<ProgramBuilder>& builder) const;
    [[nodiscard]] Attempt run_all_archs() const;

    const Request* request_;
    std::size_t tries_ = 0;
    std::vector<std::shared_ptr<ProgramBuilder>> good_builds_;
};

}  // namespace miscue::bisect
