// A cubin and its listing must agree, so each is read with the other made to fit it.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "simulator/sass/simulate.hpp"
#include "simulator/sass/syntax/cubin.hpp"
#include "simulator/sass/syntax/listing.hpp"
#include "tests/parsers/elf_writer.hpp"
#include "tests/parsers/parser.hpp"
#include "tests/parsers/small_launch.hpp"

namespace miscue::parsers {
namespace {

namespace sass = simulator::sass;

/// It reads a parameter and constants, and reaches global and shared memory.
const Words sample_instructions{
    "LDC R1, c[0x0][0x28]",        "S2R R0, SR_TID.X",           "ULDC.64 UR4, c[0x0][0x208]",
    "LDC.64 R2, c[0x0][0x210]",    "LDC R8, c[0x3][RZ]",         "LDC.64 R4, c[0x4][RZ]",
    "LDG.E R5, desc[UR4][R4.64]",  "IMAD.WIDE R2, R0, 0x4, R2",  "STS [RZ], R8",
    "BAR.SYNC.DEFER_BLOCKING 0x0", "STG.E desc[UR4][R2.64], R5", "EXIT"};

std::string listed_section(std::string_view name, const Words& instructions) {
    std::string text = fmt::format(".section\t{},\"ax\"\n", name);
    for (std::size_t i = 0; i < instructions.size(); ++i) {
        if (i + 1 == instructions.size()) text += ".L_x_0:\n";
        text += fmt::format("/*{:04x}*/ {} ;\n", i * sass::instruction_bytes, instructions[i]);
    }
    return text;
}

std::string sized_attribute(std::uint8_t kind, const std::string& bytes) {
    return packed(std::uint8_t{4}, kind, static_cast<std::uint16_t>(bytes.size())) + bytes;
}

/// With variables, a relocation, and a kernel of one pointer for each section of the listing.
std::string cubin_for(const sass::Listing& listing, Elf64_Word arch) {
    constexpr unsigned char entry_flag = 0x10;
    std::vector<SectionToWrite> sections{
        {".nv.constant3", packed(1, 2)},
        {".nv.global.init", packed(3, 4)},
        {".nv.constant4", packed(0, 0)},
        {".rela.nv.constant4", packed(Elf64_Rela{0, ELF64_R_INFO(2, 2), 4}), SHT_RELA, 3},
        {".nv.info", sized_attribute(0x12, packed(3, 64))}};
    std::vector<SymbolToWrite> symbols{{"table", STT_OBJECT, 1, 8}, {"words", STT_OBJECT, 2, 8}};
    for (const auto& [name, listed] : listing) {
        if (!name.starts_with(".text.") || listed.instructions.empty()) continue;
        const std::string kernel(name.substr(6));
        sections.push_back({std::string(name),
                            std::string(listed.instructions.size() * sass::instruction_bytes, 0)});
        symbols.push_back(
            {kernel, STT_FUNC, static_cast<Elf64_Section>(sections.size()), 0, entry_flag});
        sections.push_back(
            {".nv.info." + kernel, sized_attribute(0x0a, packed(0, 0x210)) +
                                       sized_attribute(0x17, packed(0, 0, 8 << 18))});
        sections.push_back({".nv.shared." + kernel, std::string(16, 0), SHT_NOBITS});
    }
    return elf_file(EM_CUDA, arch, sections, symbols);
}

std::string listing_for(const sass::Cubin& cubin) {
    constexpr std::size_t longest = 4096;
    std::string listing;
    for (const sass::Section& section : cubin.sections) {
        if (!section.name.starts_with(".text.") || listing.size() > 100 * longest) continue;
        Words instructions = sample_instructions;
        instructions.resize(std::min(section.bytes.size() / sass::instruction_bytes, longest),
                            "EXIT");
        listing += listed_section(section.name, instructions);
    }
    return listing;
}

void run_first_kernel(const std::string_view file, const std::string& listing) {
    const auto module = sass::load_module(file, listing);
    const sass::Cubin cubin = sass::read_cubin(file);
    const auto kernel = std::ranges::find(cubin.symbols, true, &sass::CubinSymbol::is_kernel);
    if (kernel == cubin.symbols.end()) return;
    // The sizes of the parameters are the module's secret, so pointers are added until they fit.
    for (std::vector<std::uint32_t> sizes{8}; sizes.size() < 4; sizes.push_back(8)) {
        try {
            const Outcome outcome =
                simulate(*module, small_launch(std::string(kernel->name), sizes),
                         {.options = brief_run, .trusts_model = true, .lists_forms = true})
                    .outcome;
            return require_that(outcome.ending == Ending::finished || !outcome.message.empty(),
                                "a launch that stops says why");
        } catch (const std::invalid_argument&) {
            continue;
        }
    }
}

bool read_sass(std::string_view text) try {
    constexpr std::array<Elf64_Word, 4> archs{90, 90, 86, 75};
    run_first_kernel(cubin_for(sass::read_listing(text), archs[text.size() % archs.size()]),
                     std::string(text));
    return true;
} catch (const sass::FormatError&) {
    return false;
}

bool read_whole_cubin(std::string_view file) try {
    const sass::Cubin cubin = sass::read_cubin(file);
    for (const sass::CubinSymbol& symbol : cubin.symbols) {
        require_that(symbol.section < cubin.sections.size(), "a symbol's section exists");
    }
    for (const sass::Section& section : cubin.sections) {
        require_that(section.bytes.empty() ||
                         (section.bytes.data() >= file.data() &&
                          section.bytes.data() + section.size <= file.data() + file.size()),
                     "a section lies within the file");
        for (const sass::Relocation& relocation : section.relocations) {
            require_that(relocation.symbol < cubin.symbols.size(), "a relocation's symbol exists");
        }
    }
    run_first_kernel(file, listing_for(cubin));
    return true;
} catch (const sass::FormatError&) {
    return false;
}

/// The sample, with a branch and, for each opcode that was probed, that opcode's first spelling.
Words sass_seeds() {
    Words seeds;
    std::set<std::string_view> opcodes;
    const std::string record = read_file(MISCUE_SOURCE_DIR "/tests/sass/probes.record");
    for (const std::string_view line : split(record, '\n')) {
        const std::string_view probe = line.substr(0, line.find('\t'));
        const std::string_view bare =
            probe.substr(probe.starts_with('@') ? probe.find(' ') + 1 : 0);
        if (!opcodes.insert(bare.substr(0, bare.find_first_of(" ."))).second) continue;
        Words instructions = sample_instructions;
        instructions.insert(instructions.end() - 1, {std::string(probe), "@!P0 BRA `(.L_x_0)"});
        seeds.push_back(listed_section(".text.k", instructions));
    }
    return seeds;
}

Words cubin_seeds() {
    const std::string listing = listed_section(".text.k", sample_instructions);
    return {cubin_for(sass::read_listing(listing), 90),
            cubin_for(sass::read_listing(listing + listed_section(".text.other", {"EXIT"})), 75)};
}

}  // namespace

const Parser sass_parser{"sass", read_sass, sass_seeds};
const Parser cubin_parser{"cubin", read_whole_cubin, cubin_seeds};

}  // namespace miscue::parsers
