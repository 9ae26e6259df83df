#include "simulator/sass/tables/archs.hpp"

#include <algorithm>
#include <array>

namespace miscue::simulator::sass {
namespace {

constexpr std::string_view wide_accesses = " ATOM ATOMG LD LDG LDGSTS REDG ST STG ";
constexpr std::string_view narrow_accesses = " ATOMS LDL LDS STL STS ";

constexpr auto older_spellings = std::to_array<Respelling>({
    // The descriptor is implied, and an address may be put together in more ways.
    {wide_accesses, ":[R.64]", ":desc[R.64]"},
    {wide_accesses, ":[R]", ":desc[R.64]"},
    {wide_accesses, ":[UR]", ":desc[R.64]"},
    {wide_accesses, ":[R.64+UR]", ":desc[R.64]"},
    {wide_accesses, ":[R.U32+UR]", ":desc[R.64]"},
    {narrow_accesses, ":[]", ":[R]"},
    {narrow_accesses, ":[R.X4]", ":[R]"},
    {narrow_accesses, ":[R.X8]", ":[R]"},
    {narrow_accesses, ":[R.X16]", ":[R]"},
    {narrow_accesses, ":[R.X4+UR]", ":[R]"},
    {narrow_accesses, ":[R.X8+UR]", ":[R]"},
    {narrow_accesses, ":[R.X16+UR]", ":[R]"},
    // sm_75 spells the scope of a weak access, and has hints that all lanes agree.
    {" LD ", "LD.SYS", ""},
    {" ST ", "ST.SYS", ""},
    {" LDG ", "LDG.SYS", ""},
    {" STG ", "STG.SYS", ""},
    {" LDG ", ".CONSTANT.SYS", ".CONSTANT"},
    {" LDS ", ".U/2", "/2"},
    {" LDS ", ".U.U8/2", ".U8/2"},
    {" LDS ", ".U.S8/2", ".S8/2"},
    {" LDS ", ".U.U16/2", ".U16/2"},
    {" LDS ", ".U.S16/2", ".S16/2"},
    {" LDS ", ".U.64/2", ".64/2"},
    {" LDS ", ".U.128/2", ".128/2"},
    {" BRA ", ".U/1", "/1"},
    {" BRA ", ".U/1#0:label", "/1#0:label"},
    // The scope of a block is that of a cluster there.
    {wide_accesses, ".STRONG.CTA", ".STRONG.SM"},
    // sm_90 has only one of each of these pairs.
    {" BRA ", ".CONV/1", ".DIV/2"},
    {" BRA ", ".CONV/1#0:label", ".DIV/2#1:label"},
    {" BRA ", ".DIV/1", ".DIV/2"},
    {" BRA ", ".DIV/1#0:label", ".DIV/2#1:label"},
    {" BRA ", ".CONV/2", ".DIV/2"},
    {" BRA ", ".CONV/2#0:UR", ".DIV/2#0:UR"},
    {" BRA ", ".CONV/2#0:~UR", ".DIV/2#0:UR"},
    {" BRA ", ".DIV/2#0:~UR", ".DIV/2#0:UR"},
    {" BRA ", ".CONV/2#1:label", ".DIV/2#1:label"},
    {" LEPC ", "/1", "/2"},
    {" LEPC ", "/1#0:R", "/2#0:R"},
    {" WARPSYNC ", ":int", ":R"},
    {" NANOSLEEP ", ".WARP/1", "/1"},
    {" NANOSLEEP ", ".WARP/1#0:int", "/1#0:int"},
    {" NANOSLEEP ", ".WARP/1#0:R", "/1#0:R"},
    // Types that sm_90 spells out.
    {" HADD2 ", ".F32/3#1:-R.H0_H0", ".F32/3#1:-R"},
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
