#include "simulator/ptx/debug/debug_info.hpp"

#include <algorithm>

namespace miscue::simulator::ptx {
namespace {

std::string_view section_text(const Tree& tree, std::uint32_t unit, std::string_view name) {
    for (const Section& section : tree.sections) {
        if (section.unit == unit && section.name == name) return section.text;
    }
    return {};
}

/// The line of the instruction that follows each label. A debugger's labels are unique in a file.
std::unordered_map<std::string_view, std::uint32_t> label_lines(const Tree& tree,
                                                                std::uint32_t unit) {
    std::unordered_map<std::string_view, std::uint32_t> lines;
    for (const TreeSymbol& symbol : tree.symbols) {
        if (symbol.unit != unit || !symbol.function) continue;
        const std::vector<Statement>& statements = symbol.function->statements;
        for (const Label& label : symbol.function->labels) {
            if (!label.statement || statements.empty()) continue;
            lines[label.name] = *label.statement < statements.size()
                                    ? statements[*label.statement].location.ptx_line
                                    : statements.back().location.ptx_line + 1;
        }
    }
    return lines;
}

}  // namespace

DebugInfo::DebugInfo(const Tree& tree) : by_name_(tree.last_unit + 1) {
    for (std::uint32_t unit = 0; unit <= tree.last_unit; ++unit) {
        const Dwarf& dwarf = units_.emplace_back(section_text(tree, unit, ".debug_abbrev"),
                                                 section_text(tree, unit, ".debug_info"));
        const std::span<const Die> entries = dwarf.entries();
        if (entries.empty()) continue;
        for (const Die& die : entries) {
            if (die.tag != Tag::function && die.tag != Tag::variable) continue;
            if (!die.linkage_name.empty()) by_name_[unit][die.linkage_name] = &die;
        }
        // What has no mangled name goes by its own, but a local variable might share that.
        for (const Die* die : entries.front().children) {
            if ((die->tag == Tag::function || die->tag == Tag::variable) &&
                die->linkage_name.empty()) {
                by_name_[unit].try_emplace(die->name, die);
            }
        }
        add_inlined_lines(tree, unit);
    }
    std::ranges::stable_sort(inlined_, {}, &InlinedLines::first);
    for (std::size_t index = 0; index < inlined_.size(); ++index) {
        std::size_t outer = index;
        while (outer != 0 && inlined_[outer - 1].end < inlined_[index].end) {
            outer = inlined_[outer - 1].outer;
        }
        inlined_[index].outer = outer;
    }
}

void DebugInfo::add_inlined_lines(const Tree& tree, std::uint32_t unit) {
    const auto lines = label_lines(tree, unit);
    for (const Die& die : units_[unit].entries()) {
        if (die.tag != Tag::inlined_call) continue;
        const auto first = lines.find(die.first_label);
        const auto end = lines.find(die.end_label);
        if (first == lines.end() || end == lines.end() || first->second >= end->second) continue;
        inlined_.push_back(
            {first->second, end->second, {Tree::file_key(unit, die.call_file), die.call_line}});
    }
}

const Die* DebugInfo::find(const TreeSymbol& symbol) const {
    const auto& names = by_name_[symbol.unit];
    const auto found = names.find(symbol.name.substr(0, symbol.name.find('#')));
    return found != names.end() ? found->second : nullptr;
}

std::vector<SourceLine> DebugInfo::inlined_calls(std::uint32_t ptx_line) const {
    std::vector<SourceLine> calls;
    const auto after = std::ranges::upper_bound(inlined_, ptx_line, {}, &InlinedLines::first);
    for (std::size_t next = after - inlined_.begin(); next != 0; next = inlined_[next - 1].outer) {
        if (ptx_line < inlined_[next - 1].end) calls.push_back(inlined_[next - 1].call);
    }
    return calls;
}

}  // namespace miscue::simulator::ptx
