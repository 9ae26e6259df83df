#include "runner/source/added_checks.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "runner/source/rewrite.hpp"

namespace miscue::source {
namespace {

/// Takes the first argument off a list.
std::string_view take_argument(std::string_view& list) {
    std::size_t end = 0;
    for (int depth = 0; end < list.size() && (depth > 0 || list[end] != ','); ++end) {
        depth += (list[end] == '(') - (list[end] == ')');
    }
    const std::string_view argument = trim(list.substr(0, end));
    list.remove_prefix(std::min(end + 1, list.size()));
    return argument;
}

/// From `call void @llvm.memcpy.p0.p0.i64(ptr align 16 %1, ptr align 16 %2, ...), !dbg !7`.
void add_alignment_checks(std::string_view call, std::string& text) {
    constexpr std::string_view aligned = " align ";
    std::string_view arguments = call.substr(call.find('(') + 1);
    const std::string_view metadata = call.substr(call.rfind(')') + 1);
    for (const bool is_written : {true, false}) {
        const std::string_view argument = take_argument(arguments);
        const std::size_t at = argument.find(aligned);
        if (at == std::string_view::npos) continue;
        const std::string_view rest = argument.substr(at + aligned.size());
        const std::string_view alignment = rest.substr(0, rest.find(' '));
        if (alignment == "1") continue;
        fmt::format_to(std::back_inserter(text),
                       "  call void @miscue_check_copy(i8*{}, i64 {}, i64 {:d}){}\n",
                       rest.substr(alignment.size()), alignment, is_written, metadata);
    }
}

/// The first `@name` in `line` from `from` on; empty if there is none.
std::string_view global_in(std::string_view line, std::size_t from = 0) {
    const std::string_view rest = line.substr(std::min(line.find('@', from), line.size()));
    return rest.substr(0, rest.find_first_of(" ,()"));
}

/// The scalars that only a constructor of the host code gives their values.
std::set<std::string_view> uncomputed_variables(const std::vector<std::string_view>& lines) {
    std::set<std::string_view> variables;
    bool in_initialiser = false;
    for (const std::string_view line : lines) {
        if (line.starts_with("define ")) in_initialiser = contains(line, "@__cxx_global_var_init");
        if (!in_initialiser || !line.starts_with("  store ") || contains(line, "(")) continue;
        const std::string_view variable = global_in(line, line.find(", "));
        if (!variable.empty()) variables.insert(variable);
    }
    return variables;
}

bool uses_any(std::string_view line, const std::set<std::string_view>& variables) {
    // Nothing may come before a `phi`, nor between the lines of one instruction.
    if (!line.starts_with("  ") || line.starts_with("   ") || contains(line, " = phi "))
        return false;
    for (std::size_t at = 0; (at = line.find('@', at)) != std::string_view::npos; ++at) {
        if (variables.contains(global_in(line, at))) return true;
    }
    return false;
}

std::string as_internal(std::string_view variable) {
    constexpr std::string_view linkage = "= linkonce_odr dso_local ";
    std::string text(variable);
    const std::size_t at = text.find(linkage);
    if (at == std::string::npos) return text;
    return without(text.replace(at, linkage.size(), "= internal "), ", comdat");
}

}  // namespace

std::string with_added_checks(std::string_view llvm_text) {
    std::string text;
    const std::vector<std::string_view> lines = split(llvm_text, '\n');
    const std::set<std::string_view> uncomputed = uncomputed_variables(lines);
    for (const std::string_view line : lines) {
        // Copies of a size that varies come from `memcpy` itself, and may be of no bytes.
        const bool is_copy = line.starts_with("  call void @llvm.memcpy.") ||
                             line.starts_with("  call void @llvm.memset.");
        if (is_copy && !contains(line, ", i64 %")) add_alignment_checks(line, text);
        if (uses_any(line, uncomputed)) text += "  call void @miscue_use_uncomputed()\n";
        const bool is_shared = line.starts_with('@') && contains(line, shared_section);
        text.append(is_shared ? as_internal(line) : line).append(1, '\n');
    }
    // Every version of LLVM reads `i8*`, and only the later ones `ptr`.
    return text +
           "declare void @miscue_check_copy(i8*, i64, i64)\n"
           "declare void @miscue_use_uncomputed()\n";
}

}  // namespace miscue::source
