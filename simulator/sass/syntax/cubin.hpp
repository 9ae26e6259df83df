// A cubin's sections, symbols and relocations. Views point into the file's bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "simulator/sass/format_error.hpp"

namespace miscue::simulator::sass {

struct Relocation {
    std::uint64_t offset = 0;
    std::uint32_t type = 0;
    std::uint32_t symbol = 0;
    std::int64_t addend = 0;
    bool adds_contents = false;  ///< The addend is what the relocated place holds.
};

struct Section {
    std::string_view name;
    std::string_view bytes;  ///< Empty if it takes no room in the file.
    std::uint64_t size = 0;
    std::uint64_t alignment = 0;
    std::uint32_t info = 0;
    std::vector<Relocation> relocations;  ///< In rising order of offset.
};

struct CubinSymbol {
    std::string_view name;
    bool is_object = false;
    bool is_kernel = false;
    std::uint32_t section = 0;  ///< 0 if it is defined in none.
    std::uint64_t value = 0;
    std::uint64_t size = 0;
};

/// Every index of a section or a symbol in it is valid, except `Section::info`.
struct Cubin {
    std::uint32_t flags = 0;
    int arch = 0;
    std::vector<Section> sections;
    std::vector<CubinSymbol> symbols;
};

/// Throws `FormatError`, as all below do.
Cubin read_cubin(std::string_view file);

/// An entry of a `.nv.info` section.
struct Attribute {
    std::uint8_t kind = 0;
    std::string_view bytes;
};

std::vector<Attribute> attributes_of(const Section& section);

std::string_view slice_of(std::string_view bytes, std::uint64_t offset, std::uint64_t size);

template <class Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
    Record record;
    const std::string_view slice = slice_of(bytes, offset, sizeof record);
    std::memcpy(&record, slice.data(), slice.size());
    return record;
}

}  // namespace miscue::simulator::sass
