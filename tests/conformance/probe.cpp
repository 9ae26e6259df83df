#include "tests/conformance/probe.hpp"

#include <fmt/format.h>

#include "tests/conformance/operands.hpp"

namespace miscue::conformance {
namespace {

constexpr std::string_view kernel_frame = R"(
.visible .entry {name}(.param .u64 sources, .param .u64 results, .param .u64 scratch,
                       .param .align 16 .b8 pattern[16])
{{
.reg .pred %p<4>;
.reg .b16 %h<4>;
.reg .b32 %w<4>, %thread, %flag;
.reg .b64 %d<4>, %in, %out, %scratch;
{registers}mov.u32 %w0, %ctaid.x;
mov.u32 %w1, %tid.x;
mad.lo.u32 %thread, %w0, {block}, %w1;
ld.param.u64 %in, [sources];
ld.param.u64 %out, [results];
ld.param.u64 %scratch, [scratch];
mad.wide.u32 %in, %thread, 8, %in;
mad.wide.u32 %out, %thread, 8, %out;
mad.wide.u32 %scratch, %thread, {scratch}, %scratch;
{loads}{body}
{stores}ret;
}}
)";

std::string declaration(Type type, const std::string& name) {
    return type == Type::pred ? fmt::format(".reg .pred {};\n", name)
                              : fmt::format(".reg .b{} {};\n", register_bits(type), name);
}

std::string load(Type type, const std::string& name, std::size_t offset) {
    return type == Type::pred
               ? fmt::format("ld.global.b32 %flag, [%in+{}];\nsetp.ne.b32 {}, %flag, 0;\n", offset,
                             name)
               : fmt::format("ld.global.b{} {}, [%in+{}];\n", register_bits(type), name, offset);
}

std::string store(Type type, const std::string& name, std::size_t offset) {
    return type == Type::pred
               ? fmt::format("selp.b32 %flag, 1, 0, {};\nst.global.b32 [%out+{}], %flag;\n", name,
                             offset)
               : fmt::format("st.global.b{} [%out+{}], {};\n", register_bits(type), offset, name);
}

std::string kernel_of(const Probe& probe, const std::string& name, Machine machine) {
    const bool detours = machine == Machine::gpu && !probe.detour.empty();
    const std::size_t column_bytes = probe.threads * sizeof(Column::value_type);
    std::string registers;
    std::string loads;
    std::string stores;
    for (std::size_t index = 0; index < probe.sources.size(); ++index) {
        const std::string source = fmt::format("%s{}", index);
        registers += declaration(probe.sources[index], source);
        loads += load(probe.sources[index], source, index * column_bytes);
    }
    for (std::size_t index = 0; index < probe.results.size(); ++index) {
        const std::string result = fmt::format("%r{}", index);
        registers += declaration(probe.results[index], result);
        stores += store(probe.results[index], result, index * column_bytes);
    }
    using fmt::arg;
    return fmt::format(kernel_frame, arg("name", name), arg("registers", registers),
                       arg("block", block_threads), arg("scratch", scratch_bytes),
                       arg("loads", loads), arg("body", detours ? probe.detour : probe.body),
                       arg("stores", stores));
}

}  // namespace

const std::vector<ProbeGroup>& probe_groups() {
    static const std::vector<ProbeGroup> groups = [] {
        std::vector<ProbeGroup> all = value_probes();
        all.insert(all.end(),
                   {register_probes(), memory_probes(), atomic_probes(), collective_probes()});
        for (ProbeGroup& group : all) add_known_faults(group);
        return all;
    }();
    return groups;
}

int arch_number(std::string_view arch) {
    return std::stoi(std::string{arch.substr(std::string_view{"sm_"}.size())});
}

bool runs_on(const Probe& probe, std::string_view arch) {
    return probe.target.empty() || arch_number(probe.target) <= arch_number(arch);
}

std::vector<const Probe*> probes_for(std::string_view arch) {
    std::vector<const Probe*> probes;
    for (const ProbeGroup& group : probe_groups()) {
        for (const Probe& probe : group.probes) {
            if (runs_on(probe, arch)) probes.push_back(&probe);
        }
    }
    return probes;
}

int register_bits(Type type) {
    return std::max(info(type).bits, 16);
}

std::string kernel_name(std::size_t index) {
    return fmt::format("probe{}", index);
}

std::string module_text(std::span<const Probe* const> probes, std::string_view arch,
                        Machine machine) {
    std::string text = fmt::format(
        ".version {}\n.target {}\n.address_size 64\n.const .align 16 .b8 constants[16] = {{{}}};\n",
        arch_number(arch) > 90 ? "9.1" : "8.3", arch, fmt::join(pattern_bytes, ", "));
    for (std::size_t index = 0; index < probes.size(); ++index) {
        text += kernel_of(*probes[index], kernel_name(index), machine);
    }
    return text;
}

Column source_cells(const Probe& probe) {
    Columns columns = operands_for(probe.sources, probe.threads);
    if (probe.adjust) probe.adjust(columns);
    Column cells;
    cells.reserve(columns.size() * probe.threads);
    for (const Column& column : columns) cells.insert(cells.end(), column.begin(), column.end());
    return cells;
}

}  // namespace miscue::conformance
