// What the driver gives one launch: variables at their addresses, and filled constant banks.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "base/launch/module_info.hpp"
#include "simulator/core/executor.hpp"
#include "simulator/sass/execute/kernel.hpp"
#include "simulator/sass/execute/program.hpp"

namespace miscue::simulator::sass {

/// What the driver leaves for global accesses to name. Its real bits are of no matter.
inline constexpr std::uint64_t plain_descriptor = 0x0DE5'C000'0000'0000;

/// The parts of a module that hold data, found once for all launches.
struct DataIndex {
    explicit DataIndex(const Cubin& cubin);

    std::vector<std::uint32_t> variables;      ///< Symbols in global memory or a constant bank.
    std::map<unsigned, const Section*> banks;  ///< Those that all kernels share.
};

class Environment {
public:
    /// Throws `std::invalid_argument` if the launch does not fit the kernel, and `Stop`.
    Environment(const Program& program, const DataIndex& data, const Kernel& kernel,
                const Launch& launch, std::span<const VariableInfo> placed,
                std::uint32_t stack_bytes);

    [[nodiscard]] const Image& image() const { return image_; }
    /// Empty if the kernel has no such bank.
    [[nodiscard]] const Bytes& bank(unsigned number) const { return banks_[number]; }
    /// Whether these bytes of bank 0 hold a parameter, or a value of the driver's that is modelled.
    [[nodiscard]] bool is_known_in_bank_0(std::uint32_t offset, unsigned size) const;
    /// The lowest address of the stack.
    static constexpr std::uint32_t stack_limit = 32;

    /// Throws `Stop` if it has none here.
    [[nodiscard]] std::uint64_t address_of(std::uint32_t symbol) const;
    [[nodiscard]] std::optional<Variable> variable_at(std::uint64_t address) const;

private:
    void place_variables(const DataIndex& data, std::span<const VariableInfo> placed);
    [[nodiscard]] Bytes contents(const Section& section, std::uint64_t offset,
                                 std::uint64_t size) const;
    [[nodiscard]] Variable instantiate(std::uint32_t symbol) const;
    void bind_symbol(const Symbol& given);
    void fill_bank_0(const Kernel& kernel, const Launch& launch, std::uint32_t stack_bytes);
    void add_shared_memory(const Kernel& kernel, const Launch& launch);

    const Program& program_;
    Image image_;
    std::array<Bytes, 32> banks_;
    std::vector<bool> known_words_;                     ///< Of bank 0, before the parameters.
    std::map<std::uint32_t, std::uint64_t> addresses_;  ///< Generic, by symbol.
    std::map<std::uint64_t, std::uint32_t> symbols_;    ///< By generic address.
};

}  // namespace miscue::simulator::sass
