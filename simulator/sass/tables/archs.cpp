#include "simulator/sass/tables/archs.hpp"

#include <algorithm>
#include <array>

namespace miscue::simulator::sass {
namespace {

constexpr auto older_spellings = std::to_array<Respelling>({
    {"RED", "REDG"},
});

constexpr auto arch_table = std::to_array<ArchFacts>({
    {75, 75, 0x18, 0x40, 0, 0, older_spellings},
    {80, 89, 0x18, 0x50, 0x118, 1024, older_spellings},
    {90, 90, 0, 0xd0, 0x208, 1024, {}},
});

}  // namespace

const ArchFacts* facts_of(int arch) {
    const auto* const facts = std::ranges::find_if(
        arch_table, [&](const ArchFacts& row) { return row.first <= arch && arch <= row.last; });
    return facts != arch_table.end() ? facts : nullptr;
}

bool is_modelled(int arch) {
    return facts_of(arch) != nullptr;
}

bool is_checked_against_hardware(int arch) {
    return arch == 90;
}

}  // namespace miscue::simulator::sass
