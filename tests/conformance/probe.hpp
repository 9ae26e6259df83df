// A probe asks one instruction form about many operands, a thread for each set of them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "simulator/ptx/values/type.hpp"

namespace miscue::conformance {

using simulator::ptx::values::info;
using simulator::ptx::values::Type;
using simulator::ptx::values::TypeInfo;

/// The values of one operand, a cell for each thread.
using Column = std::vector<std::uint64_t>;
using Columns = std::vector<Column>;

inline constexpr std::uint32_t block_threads = 128;
/// Each thread has this much global memory of its own, at the address in `%scratch`.
inline constexpr std::size_t scratch_bytes = 16;
/// The contents of the kernel parameter `pattern` and of the `.const` variable `constants`.
inline constexpr std::array<std::uint8_t, 16> pattern_bytes{
    0x81, 0x12, 0x23, 0xb4, 0x45, 0xd6, 0x67, 0x78, 0x09, 0x9a, 0xab, 0x3c, 0xcd, 0x5e, 0xef, 0xf0};

struct Probe {
    std::string name;  ///< Unique, and free of tabs.
    /// The types of the registers `%r0`, `%r1`… that `body` writes, and of the `%s0`, `%s1`… that
    /// it reads. A result of a float type counts any NaN as the same answer.
    std::vector<Type> results;
    std::vector<Type> sources;
    /// PTX. It may use `%thread`, `%scratch`, and the spare `%p<4>`, `%h<4>`, `%w<4>` and `%d<4>`.
    std::string body;
    std::size_t threads = 0;  ///< A multiple of `block_threads`.
    /// Changes the generated operands, such as to leave out those with no defined result.
    std::function<void(Columns&)> adjust;
    bool approximate = false;
    std::string target;  ///< The first architecture that has it, if sm_90 does not.
    /// If ptxas gets `body` wrong: what the GPU runs instead, which means the same by PTX ISA.
    std::string detour;
    /// Marks the twin of such a probe, which has no detour and so must differ from the GPU.
    bool shows_fault = false;
};

struct ProbeGroup {
    std::string title;
    std::vector<Probe> probes;
};

/// A probe for every form in the table of value instructions.
std::vector<ProbeGroup> value_probes();
ProbeGroup register_probes();
ProbeGroup memory_probes();
ProbeGroup atomic_probes();
ProbeGroup collective_probes();

/// Gives a detour, and a twin, to each probe that ptxas is known to get wrong.
void add_known_faults(ProbeGroup& group);

const std::vector<ProbeGroup>& probe_groups();

enum class Machine { gpu, simulator };

/// The number in a name such as `sm_100a`.
int arch_number(std::string_view arch);

bool runs_on(const Probe& probe, std::string_view arch);
std::vector<const Probe*> probes_for(std::string_view arch);

/// The width of the register that holds a `type` in a probe.
int register_bits(Type type);

/// A module with the kernel `kernel_name(i)` for `probes[i]`. The parameters of each are the
/// addresses of its source columns, its result columns and its scratch memory, then `pattern`.
std::string module_text(std::span<const Probe* const> probes, std::string_view arch,
                        Machine machine);
std::string kernel_name(std::size_t index);

/// The source columns, one after another.
Column source_cells(const Probe& probe);

}  // namespace miscue::conformance
