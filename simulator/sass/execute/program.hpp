// The code of a module. Each routine is decoded when a thread first enters it.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "simulator/sass/execute/step.hpp"
#include "simulator/sass/syntax/cubin.hpp"
#include "simulator/sass/syntax/listing.hpp"
#include "simulator/sass/tables/archs.hpp"

namespace miscue::simulator::sass {

struct Code {
    std::vector<Step> steps;
    /// The first step of each instruction, and then of what catches a thread that runs off the end.
    std::vector<std::uint32_t> starts;
    std::vector<Words> literals;
    std::vector<std::string> refusals;  ///< What is not modelled or not established.
};

/// One `.text` section: a function, with any that were placed behind it.
struct Routine {
    const Section* section = nullptr;
    const ListedSection* listed = nullptr;
    std::uint32_t first_pc = 0;
    std::uint32_t size = 0;

    [[nodiscard]] bool holds(std::uint32_t pc) const { return pc - first_pc <= size; }
};

class Program {
public:
    using Decode = Code (*)(const Program& program, const Routine& routine);

    /// Throws `FormatError`.
    Program(std::string cubin, std::string listing, Decode decode);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    [[nodiscard]] const Cubin& cubin() const { return cubin_; }
    /// Null if the arch is not modelled. No code may then be asked for.
    [[nodiscard]] const ArchFacts* arch() const { return facts_of(cubin_.arch); }
    [[nodiscard]] std::uint32_t end_pc() const { return end_pc_; }

    /// `pc` must be below `end_pc`.
    [[nodiscard]] const Routine& routine_at(std::uint32_t pc) const;
    [[nodiscard]] const Code& code_of(const Routine& routine) const;
    /// Empty just behind a routine.
    [[nodiscard]] std::string_view text_at(std::uint32_t pc) const;

    static std::uint64_t address_of(std::uint32_t pc);
    /// The address of a symbol in code, or of a function that the module lacks.
    [[nodiscard]] std::optional<std::uint64_t> code_address(std::uint32_t symbol) const;
    [[nodiscard]] std::optional<std::uint32_t> pc_at(std::uint64_t address) const;
    /// The name of the function at `address`, if it is one that the module lacks.
    [[nodiscard]] std::optional<std::string_view> external_at(std::uint64_t address) const;

private:
    struct Decoded {
        std::once_flag once;
        Code code;
    };

    std::string file_;
    std::string text_;
    Cubin cubin_;
    Listing listing_;
    Decode decode_;
    std::vector<Routine> routines_;
    std::vector<std::optional<std::uint32_t>> first_pcs_;  ///< By section.
    mutable std::deque<Decoded> decoded_;
    std::uint32_t end_pc_ = 0;
};

}  // namespace miscue::simulator::sass
