// Which engine runs a program's machine code.
#pragma once

#include <optional>
#include <string>

#include "runner/engine/sass_engine.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/matrix/toolkit.hpp"

namespace miscue {

/// What the settings allow. By default, nothing deeper than PTX.
struct MachineOptions {
    gpu::GpuEngine* gpu = nullptr;
    bool may_use_sass = false;
};

/// The deepest allowed engine that can run one toolkit's machine code for one arch.
class Machine {
public:
    Machine(const MachineOptions& options, const Toolkit& toolkit, Arch arch);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    /// Null if there is none. It lives as long as this.
    [[nodiscard]] Engine* engine() const { return engine_; }
    [[nodiscard]] EngineKind kind() const {
        return engine_ != nullptr ? engine_->kind() : EngineKind::none;
    }
    /// Why there is none.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

private:
    std::optional<SassEngine> sass_;
    Engine* engine_ = nullptr;
    std::string obstacle_;
};

}  // namespace miscue
