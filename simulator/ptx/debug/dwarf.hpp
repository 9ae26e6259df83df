// The DWARF that `-G` leaves in the sections of a PTX file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace miscue::simulator::ptx {

/// The numbers are those of the DWARF standard. Only what is needed has a name.
enum class Tag : std::uint16_t {
    none = 0x00,
    array = 0x01,
    class_type = 0x02,
    enumeration = 0x04,
    parameter = 0x05,
    member = 0x0D,
    pointer = 0x0F,
    reference = 0x10,
    structure = 0x13,
    type_alias = 0x16,
    union_type = 0x17,
    inheritance = 0x1C,
    inlined_call = 0x1D,
    subrange = 0x21,
    base_type = 0x24,
    const_type = 0x26,
    function = 0x2E,
    variable = 0x34,
    volatile_type = 0x35,
    restrict_type = 0x37,
    rvalue_reference = 0x42,
};

/// A debugging information entry.
struct Die {
    Tag tag{};
    std::uint32_t position = 0;  ///< In its section.
    std::string_view name;
    std::string_view linkage_name;
    const Die* type = nullptr;
    std::vector<const Die*> children;
    std::uint64_t size = 0;
    std::uint64_t count = 0;  ///< Of a subrange; 0 if unknown.
    std::uint8_t encoding = 0;
    bool is_declaration = false;
    std::optional<std::uint64_t> offset;  ///< Of a member, if it is a constant.
    std::uint64_t bit_size = 0;
    std::optional<std::uint64_t> bits_above;  ///< A bit-field within `size` bytes at `offset`.
    std::optional<std::uint64_t> first_bit;   ///< The newer way to place one.
    std::string_view first_label;
    std::string_view end_label;
    std::uint32_t call_file = 0;
    std::uint32_t call_line = 0;
};

class Dwarf {
public:
    /// Takes the text of `.debug_abbrev` and `.debug_info`, which must outlive it. Has no entries
    /// if any part of them makes no sense.
    Dwarf(std::string_view abbreviations, std::string_view info);
    Dwarf(const Dwarf&) = delete;
    Dwarf& operator=(const Dwarf&) = delete;

    /// A parent comes before its children.
    [[nodiscard]] std::span<const Die> entries() const { return entries_; }

private:
    std::string bytes_;  ///< Names point into these.
    std::vector<Die> entries_;
};

}  // namespace miscue::simulator::ptx
