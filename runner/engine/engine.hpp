#pragma once

#include <string>

#include "base/launch/launch.hpp"
#include "base/results/verdict.hpp"
#include "runner/engine/image.hpp"
#include "runner/matrix/arch.hpp"

namespace miscue {

class Engine {
public:
    virtual ~Engine() = default;

    [[nodiscard]] virtual EngineKind kind() const = 0;

    /// Runs one launch of an image that was built for `arch`. Thread-safe. Whatever the kernel does
    /// is in the outcome. Throws `SetupError` if the machine cannot run it, and `Interrupted`.
    virtual Outcome run(const Image& image, Arch arch, const Launch& launch) = 0;

    /// For an engine whose runs are repeatable: a digest that is equal for two kernels only if it
    /// runs them alike. Empty for hardware, where every run is evidence.
    virtual std::string fingerprint(const Image& /*image*/, const std::string& /*kernel*/) {
        return {};
    }
};

}  // namespace miscue
