#include "simulator/sass/execute/program.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "simulator/core/address_space.hpp"

namespace miscue::simulator::sass {
namespace {

constexpr std::uint64_t external_addresses = function_addresses + (std::uint64_t{1} << 39);

}  // namespace

Program::Program(std::string cubin, std::string listing, Decode decode)
    : file_(std::move(cubin)),
      text_(std::move(listing)),
      cubin_(read_cubin(file_)),
      decode_(decode),
      first_pcs_(cubin_.sections.size()) {
    if (arch() == nullptr) return;
    listing_ = read_listing(text_);
    for (std::size_t index = 0; index < cubin_.sections.size(); ++index) {
        const Section& section = cubin_.sections[index];
        if (!section.name.starts_with(".text.") || section.bytes.empty()) continue;
        const auto listed = listing_.find(section.name);
        const std::size_t size = listed == listing_.end() ? 0 : listed->second.instructions.size();
        if (size * instruction_bytes != section.bytes.size()) {
            throw FormatError(fmt::format("`{}` has {} bytes, but the listing has {} instructions",
                                          section.name, section.bytes.size(), size));
        }
        if (end_pc_ + size > text_.size()) throw FormatError("its sections overlap");
        routines_.push_back({&section, &listed->second, end_pc_, static_cast<std::uint32_t>(size)});
        decoded_.emplace_back();
        first_pcs_[index] = end_pc_;
        end_pc_ += routines_.back().size + 1;
    }
}

const Routine& Program::routine_at(std::uint32_t pc) const {
    return *std::prev(std::ranges::upper_bound(routines_, pc, {}, &Routine::first_pc));
}

const Code& Program::code_of(const Routine& routine) const {
    Decoded& decoded = decoded_[&routine - routines_.data()];
    std::call_once(decoded.once, [&] { decoded.code = decode_(*this, routine); });
    return decoded.code;
}

std::string_view Program::text_at(std::uint32_t pc) const {
    const Routine& routine = routine_at(pc);
    const std::uint32_t index = pc - routine.first_pc;
    return index < routine.size ? routine.listed->instructions[index] : "";
}

std::uint64_t Program::address_of(std::uint32_t pc) {
    return function_addresses + std::uint64_t{pc} * instruction_bytes;
}

std::optional<std::uint64_t> Program::code_address(std::uint32_t symbol) const {
    const CubinSymbol& entry = cubin_.symbols[symbol];
    if (entry.section == 0 && !entry.is_object) {
        return external_addresses + std::uint64_t{symbol} * instruction_bytes;
    }
    if (!first_pcs_[entry.section]) return std::nullopt;
    return address_of(*first_pcs_[entry.section]) + entry.value;
}

std::optional<std::uint32_t> Program::pc_at(std::uint64_t address) const {
    const std::uint64_t pc = (address - function_addresses) / instruction_bytes;
    if (address % instruction_bytes != 0 || pc >= end_pc_) return std::nullopt;
    return static_cast<std::uint32_t>(pc);
}

std::optional<std::string_view> Program::external_at(std::uint64_t address) const {
    const std::uint64_t symbol = (address - external_addresses) / instruction_bytes;
    if (symbol >= cubin_.symbols.size() || code_address(symbol) != address) return std::nullopt;
    return cubin_.symbols[symbol].name;
}

}  // namespace miscue::simulator::sass
