#include "tests/parsers/elf_writer.hpp"

namespace miscue::parsers {

std::string elf_file(Elf64_Half machine, Elf64_Word flags, std::vector<SectionToWrite> sections,
                     const std::vector<SymbolToWrite>& symbols) {
    std::string names(1, '\0');
    const auto add_name = [&](const std::string& name) {
        const auto offset = static_cast<Elf64_Word>(names.size());
        names.append(name).push_back('\0');
        return offset;
    };
    std::string table = packed(Elf64_Sym{});
    for (const auto& [name, type, section, size, other] : symbols) {
        const auto info = static_cast<unsigned char>(ELF64_ST_INFO(STB_GLOBAL, type));
        table += packed(Elf64_Sym{add_name(name), info, other, section, 0, size});
    }
    sections.push_back({".symtab", table, SHT_SYMTAB});
    sections.push_back({".strtab", "", SHT_STRTAB});
    const auto last = static_cast<Elf64_Half>(sections.size());

    std::string contents;
    std::string headers = packed(Elf64_Shdr{});
    for (const SectionToWrite& section : sections) {
        const Elf64_Word name = add_name(section.name);
        const std::string& bytes = section.type == SHT_STRTAB ? names : section.bytes;
        headers += packed(Elf64_Shdr{.sh_name = name,
                                     .sh_type = section.type,
                                     .sh_offset = sizeof(Elf64_Ehdr) + contents.size(),
                                     .sh_size = bytes.size(),
                                     .sh_link = last,
                                     .sh_info = section.info});
        contents += bytes;
    }
    const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64},
                            .e_machine = machine,
                            .e_shoff = sizeof(Elf64_Ehdr) + contents.size(),
                            .e_flags = flags,
                            .e_shnum = static_cast<Elf64_Half>(last + 1),
                            .e_shstrndx = last};
    return packed(header) + contents + headers;
}

}  // namespace miscue::parsers
