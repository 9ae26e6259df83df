// The machine-code simulator's public face.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/launch/launch.hpp"
#include "base/launch/module_info.hpp"
#include "simulator/core/observations.hpp"
#include "simulator/core/options.hpp"
#include "simulator/sass/format_error.hpp"
#include "simulator/sass/tables/archs.hpp"

namespace miscue::simulator::sass {

/// What nvdisasm must be given, before the cubin's path, to print a listing.
inline constexpr std::array<std::string_view, 2> listing_flags{"--print-code", "--no-dataflow"};

/// A linked cubin. Several threads may launch its kernels at once.
class Module;

/// Throws `FormatError`. Well-formed instructions that are not modelled load, and make the launches
/// that reach them `unsupported`.
std::shared_ptr<const Module> load_module(std::string_view cubin, std::string listing);

struct Setup {
    /// With `check`, a launch that reads a register which nothing wrote runs again with other
    /// values there. Of `variation`, only `approximation` has an effect.
    Options options;
    /// Global variables that are named here take these addresses. Those of other variables, of
    /// constants and of functions are the engine's own.
    std::span<const VariableInfo> placed;
    /// Also runs forms that are modelled but not established. Only for comparing with a GPU.
    bool trusts_model = false;
    bool lists_forms = false;
    /// Puts the stack at another address, and other bytes in shared memory that nothing wrote.
    bool moves_leftovers = false;
};

struct Simulation {
    /// Bits that depend on a register or predicate which nothing wrote are set in
    /// `Allocation::undefined`, and `message` then names the read. That is a finding if the source
    /// defines those bits, and harmless in padding. If the ending, the printed text or a symbol
    /// depends on one, the ending is the fault `uninitialised`.
    Outcome outcome;
    std::uint64_t thread_instructions = 0;
    std::uint64_t warp_instructions = 0;  ///< What the budget counts.
    std::uint64_t finished_blocks = 0;
    /// `approximation`, `clock` and `hardware` are set if such an instruction ran. Exact division
    /// and square roots use the approximate unit too: vary it to learn what moves.
    Freedoms freedoms;
    bool ran_out_of_memory = false;  ///< It is `unsupported` only because it is too large.
    /// Under `Setup::lists_forms`: the traits of the executed instructions, such as `LDG.E.64`.
    std::set<std::string> forms;
};

/// Runs a launch on the calling thread. Throws `std::invalid_argument` if the launch does not fit
/// the module (no such kernel or symbol, or other parameter sizes).
Simulation simulate(const Module& module, const Launch& launch, const Setup& setup);

}  // namespace miscue::simulator::sass
