#include "runner/fuzz/opcodes.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/support/text.hpp"

namespace miscue::fuzz {
namespace {

bool is_plumbing(std::string_view opcode) {
    constexpr std::array<std::string_view, 11> starts{
        "ld.param", "ld.global", "ld.const", "st.global", "cvta",       "mov",
        "ret",      "add.s64",   "mul.wide", "shl.b64",   "cvt.u64.u32"};
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return opcode.starts_with(start); });
}

}  // namespace

std::set<std::string> telling_opcodes(std::string_view ptx, const std::string& kernel) {
    ptx.remove_prefix(std::min(ptx.find(".entry " + kernel + "("), ptx.size()));
    ptx = ptx.substr(0, ptx.find("\n.visible"));
    std::set<std::string> opcodes;
    for (std::string_view line : split(ptx, '\n')) {
        // Inline PTX from the toolkit's headers stands in braces, and `@%p` guards an instruction.
        line.remove_prefix(std::min(line.find_first_not_of(" \t{"), line.size()));
        if (line.starts_with('@')) line = trim(line.substr(std::min(line.find(' '), line.size())));
        if (line.empty() || std::islower(static_cast<unsigned char>(line[0])) == 0) continue;
        const std::string_view opcode = line.substr(0, line.find_first_of(" \t;"));
        if (contains(line, ";") && !is_plumbing(opcode)) opcodes.emplace(opcode);
    }
    return opcodes;
}

}  // namespace miscue::fuzz
