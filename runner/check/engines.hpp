#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/support/memo.hpp"
#include "runner/engine/sass_engine.hpp"
#include "runner/program/builder.hpp"
#include "runner/source/source_engine.hpp"
#include "simulator/ptx/whole_program.hpp"

namespace miscue {

using simulator::ptx::Simulation;

/// Every way to run a launch of one program. A variant is built when it is first needed; one that
/// does not build makes its launches `unsupported`. Outcomes have the launch's buffers, in order.
class Engines {
public:
    /// `machine` runs machine code, and may be null. `unoptimised` is the variant whose PTX is the
    /// reference.
    Engines(ProgramBuilder& builder, Engine* machine, Variant unoptimised);

    struct Code {
        std::string problem;  ///< Why there is no `ptx`.
        std::shared_ptr<const simulator::ptx::Module> ptx;
        ModuleInfo info;
        std::shared_ptr<const Image> image;
    };

    const Code& code(const Variant& variant, std::uint32_t module);

    /// What the runtime is told: the kernels as built, and the variables as the source has them.
    ModuleInfo source_level_info(std::uint32_t module);

    /// The optimiser may drop a private variable, or shrink it to a flag.
    enum class Fate { kept, dropped, shrunk };
    Fate fate_of(std::uint32_t module, const std::string& variable);
    bool has_shrunk_variable(std::uint32_t module);

    /// A launch that is still running after `patience` ends as `timeout`.
    Simulation simulate(const Variant& variant, std::uint32_t module, const Launch& launch,
                        simulator::Options options, Seconds patience);
    Outcome on_gpu(const Variant& variant, std::uint32_t module, const Launch& launch);
    /// Only the bits that come from an unwritten register are undefined in its outcome.
    Simulation on_sass(const Variant& variant, std::uint32_t module, const Launch& launch,
                       simulator::Options options, Seconds patience);
    SourceRun on_source(std::uint32_t module, const Launch& launch, const SourceOptions& options);

    /// Builds the source engine of a module ahead of its use.
    void prepare_source(std::uint32_t module) { source(module); }
    /// Likewise disassembles its machine code, if that is simulated.
    void prepare_machine_code(std::uint32_t module);

    /// Whether a value is an address that each engine chooses for itself.
    [[nodiscard]] bool is_private_address(std::uint64_t value) const;
    /// Whether memory or arguments hold what only the simulator can use: blocks of its heap, or
    /// addresses of its variables and functions.
    [[nodiscard]] bool is_bound_to_simulator(const Snapshot& memory,
                                             const std::vector<Bytes>& arguments = {}) const;

    /// Whether the addresses in memory and arguments mean the same to the machine code's engine.
    [[nodiscard]] bool suits_machine(std::uint32_t module, const Snapshot& memory,
                                     const std::vector<Bytes>& arguments = {});

    /// `none` if no machine code is run.
    [[nodiscard]] EngineKind machine() const {
        return machine_ != nullptr ? machine_->kind() : EngineKind::none;
    }
    [[nodiscard]] bool has_gpu() const { return machine() == EngineKind::gpu; }
    [[nodiscard]] bool has_sass() const { return machine() == EngineKind::sass; }
    /// Such as `on the GPU`.
    [[nodiscard]] const char* on_machine() const {
        return has_sass() ? "as machine code" : "on the GPU";
    }
    [[nodiscard]] ProgramBuilder& builder() const { return builder_; }
    [[nodiscard]] const Variant& unoptimised() const { return unoptimised_; }

private:
    /// Null if this machine has no source engine.
    SourceEngine* source(std::uint32_t module);

    ProgramBuilder& builder_;
    Engine* machine_;
    Variant unoptimised_;
    std::shared_ptr<simulator::ptx::AddressBook> book_ = simulator::ptx::make_address_book();
    Memo<std::pair<Variant, std::uint32_t>, Code> codes_;
    Memo<std::uint32_t, std::unique_ptr<SourceEngine>> sources_;
};

}  // namespace miscue
