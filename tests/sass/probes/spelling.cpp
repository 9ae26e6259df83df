#include "tests/sass/probes/spelling.hpp"

#include <fcntl.h>

#include <span>
#include <thread>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue::sass_probes {
namespace {

/// Gives whether it succeeded, and all that it printed.
std::pair<bool, std::string> disassemble(const fs::path& nvdisasm, std::span<const Encoding> code) {
    const TempFolder folder;
    write_file(folder.path() / "code",
               {reinterpret_cast<const char*>(code.data()), code.size_bytes()});
    const fs::path printed = folder.path() / "printed";
    const Descriptor output(::open(printed.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    Child child({{nvdisasm, "--binary", "SM90", "--no-dataflow", "code"}, folder.path()},
                {.output = output.get(), .error = output.get()});
    while (!child.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    const Exit exit = child.finish();
    return {exit.status == 0 && exit.signal == 0, read_file(printed)};
}

std::size_t index_at(std::string_view offset) {
    return std::stoul(std::string(offset.substr(0, 8)), nullptr, 16) / sizeof(Encoding);
}

/// nvdisasm prints nothing but the addresses of illegal instructions while there is one.
void spell_part(const fs::path& nvdisasm, std::span<Spelt> part) {
    std::vector<Encoding> code;
    for (Spelt& instruction : part) {
        code.push_back(instruction.encoding);
        instruction.text.clear();
    }
    for (;;) {
        const auto [succeeded, printed] = disassemble(nvdisasm, code);
        constexpr std::string_view marker = "at address 0x";
        std::size_t found = 0;
        for (std::size_t at = printed.find(marker); !succeeded && at != std::string::npos;
             at = printed.find(marker, at + 1)) {
            Encoding& illegal =
                code.at(index_at(std::string_view(printed).substr(at + marker.size())));
            found += std::exchange(illegal, no_operation) != no_operation ? 1 : 0;
        }
        if (found != 0) continue;
        if (!succeeded) break;
        for (const std::string_view line : split(printed, '\n')) {
            const std::size_t start = line.find("*/");
            if (start == std::string_view::npos || !line.ends_with(';')) continue;
            const std::size_t index = index_at(line.substr(line.find("/*") + 2));
            if (index >= part.size() || code[index] != part[index].encoding) continue;
            part[index].text = trim(line.substr(start + 2, line.size() - start - 3));
        }
        return;
    }
    if (part.size() == 1) return;
    spell_part(nvdisasm, part.first(part.size() / 2));
    spell_part(nvdisasm, part.subspan(part.size() / 2));
}

}  // namespace

void spell(const fs::path& nvdisasm, std::vector<Spelt>& instructions) {
    constexpr std::size_t most_at_once = 100'000;
    for (std::span rest(instructions); !rest.empty();) {
        const std::size_t size = std::min(rest.size(), most_at_once);
        spell_part(nvdisasm, rest.first(size));
        rest = rest.subspan(size);
    }
}

}  // namespace miscue::sass_probes
