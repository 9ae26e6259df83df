#include "simulator/sass/syntax/cubin.hpp"

#include <elf.h>

#include <algorithm>

namespace miscue::simulator::sass {
namespace {

std::string_view name_at(std::string_view names, std::uint64_t offset) {
    const std::size_t end = names.find('\0', offset);
    if (end == std::string_view::npos) throw FormatError("a name lies outside its table");
    return names.substr(offset, end - offset);
}

template <class Items>
auto& item_at(Items& items, std::uint64_t index) {
    if (index >= items.size()) throw FormatError("it names a section or symbol that it lacks");
    return items[index];
}

/// NVIDIA's own kinds of section for variables without contents, in relocatable code.
bool takes_room(const Elf64_Shdr& header) {
    constexpr std::uint32_t global = SHT_LOPROC + 7;
    constexpr std::uint32_t local = SHT_LOPROC + 9;
    constexpr std::uint32_t shared = SHT_LOPROC + 10;
    constexpr std::uint32_t reserved_shared = SHT_LOPROC + 0x15;
    const std::uint32_t type = header.sh_type;
    return type != SHT_NULL && type != SHT_NOBITS && type != global && type != local &&
           type != shared && type != reserved_shared;
}

void read_symbols(Cubin& cubin, std::string_view table, std::string_view names) {
    constexpr unsigned entry_flag = 0x10;
    for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
        const auto symbol = record_at<Elf64_Sym>(table, offset);
        const unsigned type = ELF64_ST_TYPE(symbol.st_info);
        const std::uint32_t section = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
        item_at(cubin.sections, section);
        cubin.symbols.push_back({name_at(names, symbol.st_name), type == STT_OBJECT,
                                 type == STT_FUNC && (symbol.st_other & entry_flag) != 0, section,
                                 symbol.st_value, symbol.st_size});
    }
}

void read_relocations(Cubin& cubin, const Section& table, bool has_addends) {
    const std::size_t size = has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    for (std::size_t offset = 0; offset < table.bytes.size(); offset += size) {
        const auto entry = record_at<Elf64_Rel>(table.bytes, offset);
        item_at(cubin.symbols, ELF64_R_SYM(entry.r_info));
        item_at(cubin.sections, table.info)
            .relocations.push_back(
                {entry.r_offset, static_cast<std::uint32_t>(ELF64_R_TYPE(entry.r_info)),
                 static_cast<std::uint32_t>(ELF64_R_SYM(entry.r_info)),
                 has_addends ? record_at<Elf64_Rela>(table.bytes, offset).r_addend : 0,
                 !has_addends});
    }
}

}  // namespace

std::string_view slice_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (offset > bytes.size() || size > bytes.size() - offset) throw FormatError("it is cut off");
    return bytes.substr(offset, size);
}

Cubin read_cubin(std::string_view file) {
    if (!file.starts_with(ELFMAG)) throw FormatError("it is not an ELF file");
    const auto header = record_at<Elf64_Ehdr>(file, 0);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != EM_CUDA) {
        throw FormatError("it is not a 64-bit cubin");
    }
    slice_of(file, header.e_phoff, std::uint64_t{header.e_phnum} * header.e_phentsize);
    const std::string_view table =
        slice_of(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
    std::vector<Elf64_Shdr> headers;
    for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Shdr)) {
        headers.push_back(record_at<Elf64_Shdr>(table, offset));
    }
    const auto contents = [&](const Elf64_Shdr& section) {
        return takes_room(section) ? slice_of(file, section.sh_offset, section.sh_size) : "";
    };

    // Version 8 of the ABI moved the arch up by a byte.
    const unsigned arch_shift = header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
    Cubin cubin{header.e_flags, static_cast<int>(header.e_flags >> arch_shift & 0xFF)};
    const std::string_view names = contents(item_at(headers, header.e_shstrndx));
    for (const Elf64_Shdr& section : headers) {
        cubin.sections.push_back({name_at(names, section.sh_name), contents(section),
                                  section.sh_size, section.sh_addralign, section.sh_info});
    }
    const auto symbols = std::ranges::find(headers, Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
    if (symbols != headers.end()) {
        read_symbols(cubin, contents(*symbols), contents(item_at(headers, symbols->sh_link)));
    }
    std::uint64_t relocation_bytes = 0;
    for (std::size_t index = 0; index < headers.size(); ++index) {
        const std::uint32_t type = headers[index].sh_type;
        if (type != SHT_REL && type != SHT_RELA) continue;
        relocation_bytes += headers[index].sh_size;
        if (relocation_bytes > file.size()) throw FormatError("its sections overlap");
        read_relocations(cubin, cubin.sections[index], type == SHT_RELA);
    }
    for (Section& section : cubin.sections) {
        std::ranges::sort(section.relocations, {}, &Relocation::offset);
    }
    return cubin;
}

/// Each has a format, a kind, and two bytes that are the value or the size of what follows.
std::vector<Attribute> attributes_of(const Section& section) {
    constexpr std::uint8_t sized_format = 4;
    std::vector<Attribute> attributes;
    for (std::uint64_t offset = 0; offset < section.bytes.size(); offset += 4) {
        const auto kind = record_at<std::uint8_t>(section.bytes, offset + 1);
        std::string_view bytes = slice_of(section.bytes, offset + 2, 2);
        if (section.bytes[offset] == sized_format) {
            bytes = slice_of(section.bytes, offset + 4, record_at<std::uint16_t>(bytes, 0));
            offset += bytes.size();
        }
        attributes.push_back({kind, bytes});
    }
    return attributes;
}

}  // namespace miscue::simulator::sass
