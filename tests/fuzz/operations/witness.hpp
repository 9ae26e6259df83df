// The ways to run a generated file that do not involve the oracle, for the programs that check it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/launch/launch.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/toolkit.hpp"

namespace miscue::fuzz {

struct Build {
    std::function<Outcome(const Launch&)> run;  ///< One launch at a time. Null if the build failed.
    std::string failure;
    bool nvcc_crashed = false;
};

class Witnesses {
public:
    /// Reads the environment. `NVCC` is the compiler, else that on PATH; `ARCH` is a number such as
    /// 90; `WITNESSES` lists some of `source`, `debug-ptx`, `ptx`, `debug-gpu` and `gpu`, with
    /// commas, and is the first two by default.
    Witnesses();

    /// `debug-ptx` with the compiler that `OTHER_NVCC` names. Nothing if it names none.
    std::optional<Build> build_with_other_nvcc(const std::string& source);

    [[nodiscard]] const Words& names() const { return names_; }
    [[nodiscard]] int arch() const { return arch_.number; }

    /// Thread-safe. `debug-ptx` runs under the checkers.
    Build build(const std::string& name, const std::string& source);

private:
    Build build_with(const Toolkit& toolkit, const std::string& name, const std::string& source);

    Words names_;
    Toolkit toolkit_;
    std::optional<Toolkit> other_toolkit_;
    Arch arch_{90};
    std::unique_ptr<gpu::GpuEngine> gpu_;
};

/// The `main` of a program that uses witnesses. It exits with 77, which CTest takes for a skip, if
/// there is no nvcc or no clang, and with 1 unless `body` gives true.
int witness_main(int argc, char** argv, bool (*body)(Witnesses&, const Words& arguments)) noexcept;

}  // namespace miscue::fuzz
