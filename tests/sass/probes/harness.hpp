// A probe is one instruction, spliced into a kernel that loads its registers before it and stores
// them after it. No compiler has a say in what it runs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/launch/launch.hpp"
#include "simulator/core/variation.hpp"
#include "tests/sass/probes/encoding.hpp"
#include "tests/sass/probes/operands.hpp"

namespace miscue::sass_probes {

/// A probe's registers lie below this, and its only constant is `c[0x0][0x218]`.
inline constexpr unsigned first_harness_register = 56;
inline constexpr unsigned constant_offset = 0x218;

struct ProbeKernel {
    std::string cubin;
    std::string listing;
    Launch launch;
    Operands operands;
};

class Harness {
public:
    /// ptxas makes the cubin whose code is then replaced.
    explicit Harness(const std::filesystem::path& ptxas);

    [[nodiscard]] ProbeKernel kernel_for(const Spelt& probe) const;
    /// Whether the simulator decodes it. It need not fit the harness.
    [[nodiscard]] bool is_modelled(const Spelt& instruction) const;

private:
    /// Fills in the cubin and the listing.
    void splice(ProbeKernel& kernel, std::vector<Spelt> code) const;

    std::string cubin_;
    std::size_t code_offset_ = 0;
    std::size_t room_ = 0;  ///< In instructions.
};

/// Whether the harness can hold this statement.
bool fits_harness(const Statement& statement);

/// Whether or not its forms are established.
Outcome simulate_probe(const ProbeKernel& kernel, simulator::Variation variation = {});

/// The slots after a launch that finished.
std::vector<std::uint32_t> words_of(const Outcome& outcome);

}  // namespace miscue::sass_probes
