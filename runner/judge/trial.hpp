#pragma once

#include <string>
#include <vector>

#include "base/results/result.hpp"
#include "runner/cases/prepared_case.hpp"
#include "runner/engine/engine.hpp"
#include "runner/judge/compare.hpp"

namespace miscue {

/// What running a case on an engine came to.
struct Trial {
    Verdict verdict = Verdict::pass;
    std::string cause;  ///< The engine's word for a fault.
    std::string reason;
    std::vector<Difference> differences;
    unsigned launches = 1;
    std::vector<WrongImage> images;

    [[nodiscard]] bool passed() const { return verdict == Verdict::pass; }
    [[nodiscard]] bool failed() const { return standing_of(verdict) == Standing::failed; }
};

/// Launches once. Throws what the engine throws.
Trial try_once(Engine& engine, const Image& image, Arch arch, const PreparedCase& prepared);

/// The same, but a failure is run again, and is `flaky` if it then passes.
Trial try_repeatedly(Engine& engine, const Image& image, Arch arch, const PreparedCase& prepared);

}  // namespace miscue
