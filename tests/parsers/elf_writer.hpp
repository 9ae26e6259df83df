// Makes small ELF files, so that the tests of their readers need no compiler.
#pragma once

#include <elf.h>

#include <string>
#include <vector>

namespace miscue::parsers {

struct SectionToWrite {
    std::string name;
    std::string bytes;
    Elf64_Word type = SHT_PROGBITS;
    Elf64_Word info = 0;
};

struct SymbolToWrite {
    std::string name;
    unsigned type = STT_FUNC;
    Elf64_Section section = SHN_UNDEF;
    std::uint64_t size = 0;
    unsigned char other = 0;
};

template <typename... Records>
std::string packed(const Records&... records) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&records), sizeof records), ...);
    return bytes;
}

/// Sections and symbols are numbered from 1.
std::string elf_file(Elf64_Half machine, Elf64_Word flags, std::vector<SectionToWrite> sections,
                     const std::vector<SymbolToWrite>& symbols);

}  // namespace miscue::parsers
