#include "runner/engine/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

#include "base/support/digest.hpp"

namespace miscue {
namespace {

std::string_view slice_of(std::string_view file, std::uint64_t offset, std::uint64_t size) {
    const std::string_view slice = file.substr(offset, size);
    if (slice.size() != size) throw std::out_of_range("cut off");
    return slice;
}

template <typename Record>
Record record_at(std::string_view file, std::uint64_t offset) {
    Record record;
    slice_of(file, offset, sizeof record).copy(reinterpret_cast<char*>(&record), sizeof record);
    return record;
}

struct CubinSection {
    std::string_view name;
    Elf64_Shdr header;
};

/// Throws `std::out_of_range` if it is not a whole ELF file.
std::vector<CubinSection> sections_of(std::string_view cubin) {
    const auto header = record_at<Elf64_Ehdr>(cubin, 0);
    if (!cubin.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) {
        throw std::out_of_range("not ELF");
    }
    slice_of(cubin, header.e_phoff, std::uint64_t{header.e_phnum} * header.e_phentsize);
    const std::string_view table =
        slice_of(cubin, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    const auto section = [&](std::size_t i) {
        return record_at<Elf64_Shdr>(table, i * sizeof(Elf64_Shdr));
    };
    const Elf64_Shdr name_section = section(header.e_shstrndx);
    const std::string_view names = slice_of(cubin, name_section.sh_offset, name_section.sh_size);

    std::vector<CubinSection> sections;
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
        const std::string_view name = names.substr(section(i).sh_name);
        sections.push_back({name.substr(0, name.find('\0')), section(i)});
    }
    return sections;
}

}  // namespace

std::optional<std::map<std::string, std::string>> machine_codes(std::string_view cubin) try {
    constexpr std::string_view prefix = ".text.";
    std::map<std::string, std::string> codes;
    for (const auto& [name, header] : sections_of(cubin)) {
        if (!name.starts_with(prefix)) continue;
        codes.emplace(name.substr(prefix.size()),
                      digest_of(slice_of(cubin, header.sh_offset, header.sh_size)));
    }
    return codes;
} catch (const std::out_of_range&) {
    return std::nullopt;
}

std::string digest_without_options(std::string_view cubin) try {
    Key key("cubin/1");
    key.add("flags", std::to_string(record_at<Elf64_Ehdr>(cubin, 0).e_flags));
    for (const auto& [name, header] : sections_of(cubin)) {
        if (name == ".note.nv.tkinfo") continue;
        // A section that takes no room in the file is known by its size alone.
        const std::string_view rest = cubin.substr(std::min(header.sh_offset, cubin.size()));
        const bool has_bytes = header.sh_type != SHT_NOBITS;
        key.add(name,
                fmt::format("{} {} {} {}", header.sh_size, header.sh_info, header.sh_addralign,
                            has_bytes ? digest_of(rest.substr(0, header.sh_size)) : ""));
    }
    return key.digest();
} catch (const std::out_of_range&) {
    return digest_of(cubin);
}

}  // namespace miscue
