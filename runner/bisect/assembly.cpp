#include "runner/bisect/assembly.hpp"

#include <fmt/core.h>

#include "runner/program/compiled_file.hpp"
#include "runner/program/diagnostics.hpp"

namespace miscue::bisect {
namespace {

/// The newest version that ptxas knows, if it has refused a newer one; else empty.
std::string version_known_to_ptxas(const std::string& messages) {
    const std::size_t at = messages.find("Unsupported .version");
    return at == std::string::npos ? "" : quoted_name_in(std::string_view(messages).substr(at));
}

std::string relabelled(std::string ptx, const std::string& version) {
    constexpr std::string_view directive = "\n.version ";
    const std::size_t at = ptx.find(directive);
    if (at == std::string::npos) return ptx;
    const std::size_t number = at + directive.size();
    return ptx.replace(number, ptx.find('\n', number) - number, version);
}

}  // namespace

Assembly assemble(const Words& ptx, const ProgramBuilder& like, bool links) {
    const ProgramFlags& flags = like.flags();
    Workshop workshop(like.toolkit(), 1, like.time_limit());
    const fs::path folder = workshop.new_folder();
    Assembly assembly;
    const auto make_cubin = [&](const Words& inputs, const std::string& output) {
        Words arguments = workshop.safe_flags(flags.compile);
        arguments.push_back(fmt::format("-arch={}", like.arch().name()));
        if (flags.relocatable) arguments.emplace_back("-rdc=true");
        arguments.emplace_back("-cubin");
        arguments.insert(arguments.end(), inputs.begin(), inputs.end());
        arguments.insert(arguments.end(), {"-o", output});
        assembly.failed = workshop.run(arguments, folder).failed;
        if (assembly.failed) return;
        assembly.cubin = std::make_shared<const std::string>(read_file(folder / output));
    };

    Words link{"-dlink"};
    for (std::size_t i = 0; i < ptx.size(); ++i) {
        const std::string input = fmt::format("part{}.ptx", i);
        link.push_back(fmt::format("part{}.cubin", i));
        write_file(folder / input, ptx[i]);
        make_cubin({input}, link.back());
        const std::string older =
            assembly.failed ? version_known_to_ptxas(assembly.failed->messages) : "";
        if (!older.empty()) {
            assembly.relabelled_as = older;
            write_file(folder / input, relabelled(ptx[i], older));
            make_cubin({input}, link.back());
        }
        if (assembly.failed) return assembly;
    }
    if (links && flags.relocatable) make_cubin(link, "all.cubin");
    return assembly;
}

}  // namespace miscue::bisect
