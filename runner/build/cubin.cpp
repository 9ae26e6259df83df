#include "runner/build/cubin.hpp"

#include <elf.h>

#include <stdexcept>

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

}  // namespace

std::optional<std::map<std::string, std::string>> machine_codes(std::string_view cubin) try {
    const auto header = record_at<Elf64_Ehdr>(cubin, 0);
    if (!cubin.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64) return std::nullopt;
    slice_of(cubin, header.e_phoff, std::uint64_t{header.e_phnum} * header.e_phentsize);
    const std::string_view table =
        slice_of(cubin, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    const auto section = [&](std::size_t i) {
        return record_at<Elf64_Shdr>(table, i * sizeof(Elf64_Shdr));
    };
    const Elf64_Shdr name_section = section(header.e_shstrndx);
    const std::string_view names = slice_of(cubin, name_section.sh_offset, name_section.sh_size);

    constexpr std::string_view prefix = ".text.";
    std::map<std::string, std::string> codes;
    for (std::size_t i = 0; i < header.e_shnum; ++i) {
        const Elf64_Shdr code = section(i);
        std::string_view name = names.substr(code.sh_name);
        name = name.substr(0, name.find('\0'));
        if (!name.starts_with(prefix)) continue;
        codes.emplace(name.substr(prefix.size()),
                      digest_of(slice_of(cubin, code.sh_offset, code.sh_size)));
    }
    return codes;
} catch (const std::out_of_range&) {
    return std::nullopt;
}

}  // namespace miscue
