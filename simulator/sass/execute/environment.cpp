#include "simulator/sass/execute/environment.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/launch/layout.hpp"

namespace miscue::simulator::sass {
namespace {

constexpr unsigned user_bank = 3;
constexpr std::uint64_t bank_bytes = 64 << 10;
constexpr std::uint64_t most_variable_bytes = window_size / 2;

/// Between the variables that a caller places and the allocations.
constexpr std::uint64_t own_variable_addresses = first_variable_address + (std::uint64_t{1} << 40);

namespace relocation_type {
constexpr std::uint32_t address = 2;
constexpr std::uint32_t generic_address = 4;
}  // namespace relocation_type

[[noreturn]] void refuse_launch(std::string_view what) {
    throw Stop{Ending::unsupported, {}, fmt::format("{} is not modelled", what)};
}

bool is_constant_address(std::uint64_t address) {
    return space_of(address) == Space::constant;
}

void require_launchable(const Kernel& kernel, const Launch& launch) {
    if (launch.arguments.size() != kernel.parameters.size()) {
        throw std::invalid_argument(fmt::format("`{}` takes {} arguments, not {}", kernel.name,
                                                kernel.parameters.size(), launch.arguments.size()));
    }
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (launch.arguments[index].size() == kernel.parameters[index].size) continue;
        throw std::invalid_argument(fmt::format("argument {} of `{}` must have {} bytes, not {}",
                                                index, kernel.name, kernel.parameters[index].size,
                                                launch.arguments[index].size()));
    }
    if (kernel.has_clusters) refuse_launch("a kernel with clusters");
    const Dim3& block = launch.block;
    if (block.count() > kernel.most_threads.value_or(block).count() ||
        block != kernel.required_threads.value_or(block)) {
        throw Stop{Ending::fault, cause::invalid_launch,
                   fmt::format("the launch bounds of `{}` forbid a block of {} x {} x {}",
                               kernel.name, block.x, block.y, block.z)};
    }
}

}  // namespace

DataIndex::DataIndex(const Cubin& cubin) {
    for (const Section& section : cubin.sections) {
        const auto number = bank_number(section);
        if (number && section.name.find('.', 4) == std::string_view::npos)
            banks[*number] = &section;
    }
    for (std::uint32_t index = 0; index < cubin.symbols.size(); ++index) {
        const CubinSymbol& symbol = cubin.symbols[index];
        const Section& section = cubin.sections[symbol.section];
        const bool is_constant = bank_number(section) == user_bank;
        if (!symbol.is_object || !(is_constant || section.name.starts_with(".nv.global"))) continue;
        const std::uint64_t room = is_constant ? section.bytes.size() : section.size;
        if (symbol.value > room || symbol.size > room - symbol.value) {
            throw FormatError(fmt::format("`{}` lies outside its section", symbol.name));
        }
        variables.push_back(index);
    }
}

Environment::Environment(const Program& program, const DataIndex& data, const Kernel& kernel,
                         const Launch& launch, std::span<const VariableInfo> placed,
                         std::uint32_t stack_bytes)
    : program_(program) {
    require_launchable(kernel, launch);
    place_variables(data, placed);
    for (const auto* banks : {&data.banks, &kernel.banks}) {
        for (const auto& [number, section] : *banks) {
            if (number >= banks_.size() || section->size > bank_bytes) {
                refuse_launch("the constant bank " + in_backticks(section->name));
            }
            banks_[number] = contents(*section, 0, section->size);
        }
    }
    fill_bank_0(kernel, launch, stack_bytes);
    for (const Symbol& symbol : launch.memory.symbols) bind_symbol(symbol);
    add_shared_memory(kernel, launch);
    image_.entry_frame = {.stack_bytes = stack_bytes, .variables = {{0, stack_bytes}}};
}

void Environment::place_variables(const DataIndex& data, std::span<const VariableInfo> placed) {
    const Cubin& cubin = program_.cubin();
    AddressPlanner planner(own_variable_addresses);
    for (const std::uint32_t index : data.variables) {
        const CubinSymbol& symbol = cubin.symbols[index];
        const auto given = std::ranges::find(placed, symbol.name, &VariableInfo::name);
        std::uint64_t address = 0;
        if (bank_number(cubin.sections[symbol.section])) {
            address = window_of(Space::constant) + symbol.value;
        } else if (given != placed.end() && !given->is_constant && given->size == symbol.size) {
            address = given->address;
        } else {
            address = planner.place(std::min(symbol.size, most_variable_bytes));
        }
        addresses_[index] = address;
        if (symbol.size != 0) symbols_[address] = index;
    }
}

std::uint64_t Environment::address_of(std::uint32_t symbol) const {
    if (const auto address = program_.code_address(symbol)) return *address;
    const auto found = addresses_.find(symbol);
    if (found == addresses_.end()) {
        refuse_launch("the address of " + in_backticks(program_.cubin().symbols[symbol].name));
    }
    return found->second;
}

/// Empty for a section without contents, which is all zeros.
Bytes Environment::contents(const Section& section, std::uint64_t offset,
                            std::uint64_t size) const {
    if (section.bytes.empty()) return {};
    const std::string_view initial = section.bytes.substr(offset, size);
    Bytes bytes(initial.begin(), initial.end());
    for (auto entry =
             std::ranges::lower_bound(section.relocations, offset, {}, &Relocation::offset);
         entry != section.relocations.end() && entry->offset - offset < bytes.size(); ++entry) {
        const std::uint64_t place = entry->offset - offset;
        const bool is_generic = entry->type == relocation_type::generic_address;
        if ((!is_generic && entry->type != relocation_type::address) || bytes.size() - place < 8) {
            refuse_launch(fmt::format("relocation type {} in `{}`", entry->type, section.name));
        }
        std::uint64_t address = address_of(entry->symbol);
        if (!is_generic) address -= window_of(space_of(address));
        address += entry->adds_contents ? record_at<std::uint64_t>(initial, place) : entry->addend;
        std::memcpy(&bytes[place], &address, sizeof address);
    }
    return bytes;
}

Variable Environment::instantiate(std::uint32_t symbol) const {
    const Cubin& cubin = program_.cubin();
    const CubinSymbol& entry = cubin.symbols[symbol];
    return {std::string(entry.name), addresses_.at(symbol), entry.size,
            contents(cubin.sections[entry.section], entry.value, entry.size)};
}

std::optional<Variable> Environment::variable_at(std::uint64_t address) const {
    // ptxas has laid the constants out, and may fetch several with one load.
    if (is_constant_address(address)) {
        const Bytes& bank = banks_[user_bank];
        const std::uint64_t start = window_of(Space::constant);
        if (address - start >= bank.size()) return std::nullopt;
        return Variable{"constant memory", start, bank.size(), bank};
    }
    const auto after = symbols_.upper_bound(address);
    if (after == symbols_.begin()) return std::nullopt;
    const auto& [start, symbol] = *std::prev(after);
    if (address - start >= program_.cubin().symbols[symbol].size) return std::nullopt;
    return instantiate(symbol);
}

void Environment::bind_symbol(const Symbol& given) {
    const auto found = std::ranges::find(addresses_, given.name, [&](const auto& entry) {
        return program_.cubin().symbols[entry.first].name;
    });
    if (found == addresses_.end()) {
        throw std::invalid_argument(fmt::format("the module has no variable `{}`", given.name));
    }
    Variable variable = instantiate(found->first);
    if (given.bytes.size() > variable.size) {
        throw std::invalid_argument(fmt::format("`{}` has {} bytes, not {}", given.name,
                                                variable.size, given.bytes.size()));
    }
    if (!is_constant_address(variable.address)) {
        variable.initial.resize(std::max(variable.initial.size(), given.bytes.size()));
        std::ranges::copy(given.bytes, variable.initial.begin());
        image_.variables.push_back(std::move(variable));
        return;
    }
    const std::uint64_t offset = variable.address - window_of(Space::constant);
    Bytes& bank = banks_[user_bank];
    bank.resize(std::max<std::uint64_t>(bank.size(), offset + variable.size));
    std::ranges::copy(given.bytes, bank.begin() + static_cast<std::ptrdiff_t>(offset));
}

void Environment::fill_bank_0(const Kernel& kernel, const Launch& launch,
                              std::uint32_t stack_bytes) {
    Bytes& bank = banks_[0];
    const auto put = [&](std::size_t offset, const void* bytes, std::size_t size) {
        bank.resize(std::max(bank.size(), offset + size));
        std::copy_n(static_cast<const std::uint8_t*>(bytes), size, bank.data() + offset);
    };
    known_words_.resize((launch.arguments.empty() ? bank.size() : kernel.first_parameter) / 4);
    const auto give = [&](std::uint32_t offset, const auto& value) {
        put(offset, &value, sizeof value);
        known_words_.resize(std::max(known_words_.size(), (offset + sizeof value) / 4));
        std::fill_n(known_words_.begin() + offset / 4, sizeof value / 4, true);
    };
    const ArchFacts& arch = *program_.arch();
    give(driver_constant::block_shape, launch.block);
    give(driver_constant::grid_shape, launch.grid);
    give(driver_constant::local_window, window_of(Space::local));
    give(driver_constant::stack_top, stack_limit + stack_bytes);
    give(driver_constant::dynamic_shared_bytes, launch.shared_bytes);
    give(arch.constant_window, window_of(Space::constant));
    if (arch.shared_window != 0) give(arch.shared_window, window_of(Space::shared));
    if (arch.descriptor != 0) give(arch.descriptor, plain_descriptor);
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Bytes& argument = launch.arguments[index];
        put(kernel.first_parameter + kernel.parameters[index].offset, argument.data(),
            argument.size());
    }
}

bool Environment::is_known_in_bank_0(std::uint32_t offset, unsigned size) const {
    for (std::size_t word = offset / 4; word <= (offset + size - 1) / 4; ++word) {
        if (word < known_words_.size() && !known_words_[word]) return false;
    }
    return true;
}

/// ptxas has laid the variables out, and may read past one as far as a GPU lets it. So they make
/// one region, with as much room as a GPU might give.
void Environment::add_shared_memory(const Kernel& kernel, const Launch& launch) {
    constexpr std::uint64_t granule = 256;
    constexpr std::uint64_t most_bytes = 228 << 10;
    const std::uint64_t needed = std::min(kernel.shared_bytes, window_size) + launch.shared_bytes;
    if (needed == 0) return;
    const std::uint64_t roomy = align_up(needed + program_.arch()->reserved_shared, granule);
    image_.variables.push_back(
        {"shared memory", window_of(Space::shared), std::max(needed, std::min(roomy, most_bytes))});
}

}  // namespace miscue::simulator::sass
