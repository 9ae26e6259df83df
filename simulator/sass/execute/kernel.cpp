#include "simulator/sass/execute/kernel.hpp"

#include <charconv>

#include <fmt/core.h>

namespace miscue::simulator::sass {
namespace {

namespace attribute {
constexpr std::uint8_t most_threads = 0x05;
constexpr std::uint8_t parameter_bank = 0x0a;
constexpr std::uint8_t required_threads = 0x10;
constexpr std::uint8_t least_stack = 0x12;
constexpr std::uint8_t parameter = 0x17;
constexpr std::uint8_t blocks_in_cluster = 0x3d;
constexpr std::uint8_t explicit_cluster = 0x3e;
constexpr std::uint8_t large_parameter = 0x45;
}  // namespace attribute

void add_parameter(Kernel& kernel, std::string_view bytes, std::uint32_t size) {
    const std::size_t ordinal = record_at<std::uint16_t>(bytes, 4);
    if (ordinal >= kernel.parameters.size()) kernel.parameters.resize(ordinal + 1);
    kernel.parameters[ordinal] = {record_at<std::uint16_t>(bytes, 6), size};
}

void read_attributes(Kernel& kernel, const Section& section) {
    for (const auto& [kind, bytes] : attributes_of(section)) {
        switch (kind) {
            case attribute::most_threads: kernel.most_threads = record_at<Dim3>(bytes, 0); break;
            case attribute::required_threads:
                kernel.required_threads = record_at<Dim3>(bytes, 0);
                break;
            case attribute::parameter_bank:
                kernel.first_parameter = record_at<std::uint16_t>(bytes, 4);
                break;
            case attribute::parameter:
                add_parameter(kernel, bytes, record_at<std::uint32_t>(bytes, 8) >> 18);
                break;
            case attribute::large_parameter:
                add_parameter(kernel, bytes, record_at<std::uint16_t>(bytes, 8));
                break;
            case attribute::blocks_in_cluster:
            case attribute::explicit_cluster: kernel.has_clusters = true; break;
            default: break;
        }
    }
}

void read_stack_sizes(Kernels& kernels, const Cubin& cubin, const Section& section) {
    for (const auto& [kind, bytes] : attributes_of(section)) {
        if (kind != attribute::least_stack) continue;
        const auto symbol = record_at<std::uint32_t>(bytes, 0);
        const auto size = record_at<std::uint32_t>(bytes, 4);
        if (symbol >= cubin.symbols.size()) throw FormatError("an attribute names no symbol");
        const auto kernel = kernels.find(cubin.symbols[symbol].name);
        // All ones says that recursion leaves it open.
        if (kernel != kernels.end() && size != ~0U) kernel->second.stack_bytes = size;
    }
}

}  // namespace

std::optional<unsigned> bank_number(const Section& section) {
    constexpr std::string_view prefix = ".nv.constant";
    if (!section.name.starts_with(prefix)) return std::nullopt;
    unsigned number = 0;
    const auto parsed = std::from_chars(section.name.data() + prefix.size(),
                                        section.name.data() + section.name.size(), number);
    return parsed.ec == std::errc{} ? std::optional(number) : std::nullopt;
}

Kernels read_kernels(const Program& program) {
    const Cubin& cubin = program.cubin();
    Kernels kernels;
    for (std::uint32_t index = 0; index < cubin.symbols.size(); ++index) {
        const CubinSymbol& symbol = cubin.symbols[index];
        if (!symbol.is_kernel || symbol.section == 0) continue;
        const auto entry = program.pc_at(program.code_address(index).value_or(0));
        if (!entry) throw FormatError(fmt::format("the kernel `{}` has no code", symbol.name));
        kernels[symbol.name] = {symbol.name, *entry};
    }
    // A kernel's own sections are named `.nv.KIND.KERNEL`.
    for (const Section& section : cubin.sections) {
        if (section.name == ".nv.info") read_stack_sizes(kernels, cubin, section);
        const std::size_t dot = section.name.find('.', 4);
        if (!section.name.starts_with(".nv.") || dot == std::string_view::npos) continue;
        const auto found = kernels.find(section.name.substr(dot + 1));
        if (found == kernels.end()) continue;
        Kernel& kernel = found->second;
        if (section.name.starts_with(".nv.info.")) read_attributes(kernel, section);
        if (section.name.starts_with(".nv.shared.")) kernel.shared_bytes = section.size;
        if (const auto bank = bank_number(section)) kernel.banks[*bank] = &section;
    }
    return kernels;
}

}  // namespace miscue::simulator::sass
