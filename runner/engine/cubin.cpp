#include "runner/engine/cubin.hpp"

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "simulator/sass/syntax/cubin.hpp"

namespace miscue {

std::optional<std::map<std::string, std::string>> machine_codes(std::string_view cubin) try {
    constexpr std::string_view prefix = ".text.";
    std::map<std::string, std::string> codes;
    const simulator::sass::Cubin parts = simulator::sass::read_cubin(cubin);
    for (const simulator::sass::Section& section : parts.sections) {
        if (!section.name.starts_with(prefix)) continue;
        codes.emplace(section.name.substr(prefix.size()), digest_of(section.bytes));
    }
    return codes;
} catch (const simulator::sass::FormatError&) {
    return std::nullopt;
}

std::string digest_without_options(std::string_view cubin) try {
    const simulator::sass::Cubin parts = simulator::sass::read_cubin(cubin);
    Key key("cubin/1");
    key.add("flags", std::to_string(parts.flags));
    for (const simulator::sass::Section& section : parts.sections) {
        if (section.name == ".note.nv.tkinfo") continue;
        key.add(section.name, fmt::format("{} {} {} {}", section.size, section.info,
                                          section.alignment, digest_of(section.bytes)));
    }
    return key.digest();
} catch (const simulator::sass::FormatError&) {
    return digest_of(cubin);
}

}  // namespace miscue
