#include "runner/scan/resources.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "runner/program/places.hpp"

namespace miscue {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// 0 if the text starts with no digit.
std::uint64_t leading_number(std::string_view text) {
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// Under `-rdc`, a file's own kernel is `__nv_static_N_`, N characters, `_` and its name.
std::string without_static_prefix(const std::string& symbol) {
    constexpr std::string_view mark = "__nv_static_";
    if (!symbol.starts_with(mark)) return symbol;
    const std::size_t id = symbol.find('_', mark.size()) + 1;
    const std::size_t name = id + leading_number(symbol.substr(mark.size())) + 1;
    return id > 0 && name < symbol.size() ? symbol.substr(name) : symbol;
}

/// Replaces each part of a mangled name that starts with `mark` and at least `version_digits`
/// digits. This comes before demangling, which gives up on long names.
void replace_name_parts(std::string& symbol, std::string_view mark, std::size_t version_digits,
                        std::string_view fresh) {
    for (std::size_t at = symbol.find(mark, 3); at != std::string::npos;
         at = symbol.find(mark, at + 1)) {
        const std::size_t version = at + mark.size();
        if (symbol.find_first_not_of(decimal_digits, version) < version + version_digits) continue;
        // The part's length comes first, maybe after a name that ends in a digit.
        std::size_t digits = 2;
        const auto length = [&] { return leading_number(symbol.substr(at - digits, digits)); };
        if (length() <= mark.size()) ++digits;
        if (length() <= mark.size() || at + length() > symbol.size()) continue;
        symbol.replace(at - digits, digits + length(), fmt::format("{}{}", fresh.size(), fresh));
    }
}

/// The number before `unit`, as in `256 bytes smem`; 0 if the line has none.
std::uint64_t amount_of(std::string_view line, std::string_view unit) {
    const std::size_t end = line.find(unit);
    if (end == std::string_view::npos || end == 0) return 0;
    return leading_number(line.substr(line.find_last_not_of(decimal_digits, end - 1) + 1));
}

}  // namespace

std::string steady_kernel_name(std::string symbol) {
    symbol = without_static_prefix(symbol);
    if (!symbol.starts_with("_Z")) return symbol;
    replace_name_parts(symbol, "_GLOBAL__N_", 0, "_GLOBAL__N_1");
    replace_name_parts(symbol, "_INTERNAL_", 0, "_INTERNAL");
    for (const char* library : {"CUB_", "THRUST_", "_V_"}) {
        replace_name_parts(symbol, library, 6, "_INTERNAL");
    }
    return without(readable_symbol(symbol), "_INTERNAL::");
}

std::vector<KernelResources> kernel_resources_in(std::string_view messages) {
    std::vector<KernelResources> kernels;
    std::string symbol;  // Of the kernel being read; empty between kernels.
    KernelResources kernel;
    bool frame_is_kernels = false;
    for (const std::string_view line : split(messages, '\n')) {
        const std::vector<std::string_view> quoted = split(line, '\'');
        if (quoted.size() == 4 && quoted[0].ends_with("Compiling entry function ")) {
            symbol = quoted[1];
            kernel = {.kernel = steady_kernel_name(symbol), .arch = std::string(quoted[3])};
        } else if (line == "[...]") {
            symbol.clear();
        } else if (contains(line, "Function properties for ")) {
            frame_is_kernels = line.substr(line.rfind(' ') + 1) == symbol;
        } else if (contains(line, " bytes stack frame") && frame_is_kernels) {
            kernel.stack_bytes = amount_of(line, " bytes stack frame");
            kernel.spill_bytes =
                amount_of(line, " bytes spill stores") + amount_of(line, " bytes spill loads");
        } else if (line.starts_with("ptxas info") && contains(line, ": Used ") && !symbol.empty()) {
            kernel.registers = amount_of(line, " register");
            kernel.shared_bytes = amount_of(line, " bytes smem");
            kernels.push_back(kernel);
            symbol.clear();
        }
    }
    const auto key = [](const KernelResources& k) { return std::tie(k.kernel, k.arch); };
    // ptxas's order differs between toolkits, so kernels of one name are told apart by their size.
    std::ranges::sort(kernels, {}, [](const KernelResources& k) {
        return std::tie(k.kernel, k.arch, k.shared_bytes, k.stack_bytes, k.registers);
    });
    std::map<std::pair<std::string, std::string>, unsigned> uses;
    for (KernelResources& each : kernels) {
        const unsigned use = ++uses[{each.kernel, each.arch}];
        if (use > 1) each.kernel += fmt::format(" #{}", use);
    }
    std::ranges::sort(kernels, {}, key);
    return kernels;
}

}  // namespace miscue
