// What is read of a host program: its ELF symbols, and the header of a fatbin in it.
#include <array>

#include "base/support/error.hpp"
#include "runner/source/elf.hpp"
#include "simulator/runtime/fatbin.hpp"
#include "tests/parsers/elf_writer.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

bool read_host_elf(std::string_view file) try {
    for (const source::ElfSymbol& symbol : source::defined_symbols(file)) {
        require_that(contains(file, symbol.name), "a symbol's name is in the file");
    }
    source::section_extent(file, ".data");
    std::string weakened(file);
    source::weaken_undefined_symbols(weakened);
    require_that(weakened.size() == file.size(), "weakening keeps the size");
    return true;
} catch (const SetupError&) {
    return false;
}

Words host_elf_seeds() {
    return {elf_file(EM_X86_64, 0, {{".text", "code"}, {".data", "data"}},
                     {{"main.cu", STT_FILE, SHN_ABS},
                      {"main", STT_FUNC, 1, 4},
                      {"counter", STT_OBJECT, 2, 4},
                      {"puts"}})};
}

bool read_fatbin(std::string_view memory) {
    const std::optional<std::string_view> fatbin = simulator::runtime::leading_fatbin(memory);
    if (!fatbin) return false;
    require_that(fatbin->data() == memory.data() && fatbin->size() <= memory.size(),
                 "a fatbin lies within its memory");
    require_that(simulator::runtime::leading_fatbin(*fatbin) == fatbin,
                 "what follows a fatbin makes no difference");
    return true;
}

Words fatbin_seeds() {
    const std::string contents(48, 'c');
    return {packed(0xBA55ED50, std::array<std::uint16_t, 2>{1, 16}, contents.size()) + contents +
            "what follows"};
}

}  // namespace

const Parser host_elf_parser{"host-elf", read_host_elf, host_elf_seeds};
const Parser fatbin_parser{"fatbin", read_fatbin, fatbin_seeds};

}  // namespace miscue::parsers
