#include "runner/bundle/listings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/bundle/gather.hpp"
#include "runner/engine/disassembler.hpp"
#include "runner/matrix/nvcc.hpp"
#include "runner/matrix/nvdisasm.hpp"

namespace miscue {
namespace {

/// They spell out the working folder byte by byte, and say nothing about the fault.
std::string without_debug_sections(const std::string& ptx) {
    std::string kept;
    std::size_t copied = 0;
    for (std::size_t at = 0; (at = ptx.find("\t.section\t.debug_", copied)) != std::string::npos;) {
        kept.append(ptx, copied, at - copied);
        copied = std::min(ptx.find('}', at), ptx.size() - 1) + 1;
    }
    if (copied == 0) return ptx;
    kept.append(ptx, copied);
    return std::string(trim(kept)) + "\n// The debug sections are left out.\n";
}

/// Empty if nvdisasm fails.
std::string disassembly(const fs::path& nvdisasm, const fs::path& cubin) try {
    const std::string listing = Disassembler(nvdisasm).listing(read_file(cubin), {"-c"});
    return contains(listing, "/*0") ? listing : "";
} catch (const UnreadableCubin&) {
    return {};
}

class Lister {
public:
    Lister(const ProgramBuilder& builder, const std::vector<Toolkit>& others,
           const Anonymiser& anonymiser, Bundle& bundle)
        : builder_(builder), others_(others), anonymiser_(anonymiser), bundle_(bundle) {}

    /// Gives what nvcc printed.
    std::string add(const std::string& label, const Toolkit& toolkit, Words command) {
        const TempFolder folder;
        Anonymiser anonymiser = anonymiser_;
        anonymiser.hide_folder(folder.path(), "");
        anonymiser.hide_folder(fs::canonical(folder.path()), "");
        write_files(folder.path(), bundle_.reproducer.files);
        command.emplace_back("--keep");
        const ProcessResult result =
            run_nvcc(toolkit.nvcc, command, folder.path(), builder_.time_limit());

        const std::vector<fs::path> sources = builder_.cuda_sources();
        for (const fs::path& source : sources) {
            const std::string stem = source.stem();
            const std::string name =
                fmt::format("code/{}{}", sources.size() > 1 ? stem + "." : "", label);
            const char* reason =
                result.succeeded() ? "the build makes none" : "the build ends before it";
            const std::string ptx = try_read_file(kept(folder.path(), stem, ".ptx")).value_or("");
            if (contains(ptx, ".target")) {
                bundle_.code[name + ".ptx"] = anonymiser.ptx(without_debug_sections(ptx));
            } else {
                note_missing(name + ".ptx", reason);
            }
            fs::path cubin = kept(folder.path(), stem, ".cubin");
            if (cubin.empty()) cubin = kept(folder.path(), "a_dlink", ".cubin");
            if (cubin.empty()) {
                note_missing(name + ".sass", reason);
            } else {
                add_sass(name + ".sass", toolkit, cubin, anonymiser);
            }
        }
        return anonymiser.paths(result.output);
    }

private:
    static fs::path kept(const fs::path& folder, const std::string& stem, std::string_view ending) {
        fs::path found;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            const std::string name = entry.path().filename();
            if (name.starts_with(stem + ".") && name.ends_with(ending) && entry.file_size() > 0) {
                found = std::max(found, entry.path());
            }
        }
        return found;
    }

    void note_missing(const std::string& name, std::string_view reason) {
        bundle_.code_gaps.push_back(fmt::format("there is no `{}`: {}", name, reason));
    }

    void add_sass(const std::string& name, const Toolkit& toolkit, const fs::path& cubin,
                  const Anonymiser& anonymiser) {
        std::optional<fs::path> nvdisasm = find_nvdisasm(toolkit, builder_.arch().number);
        for (const Toolkit& other : others_) {
            if (!nvdisasm) nvdisasm = find_nvdisasm(other, builder_.arch().number);
        }
        if (!nvdisasm) return note_missing(name, "nvdisasm is in no toolkit, and not on PATH");
        const std::string listing = disassembly(*nvdisasm, cubin);
        if (listing.empty()) return note_missing(name, "nvdisasm shows no code in the cubin");
        bundle_.code[name] = anonymiser.paths(listing);
    }

    const ProgramBuilder& builder_;
    const std::vector<Toolkit>& others_;
    const Anonymiser& anonymiser_;
    Bundle& bundle_;
};

}  // namespace

void add_listings(const ProgramBuilder& builder, const std::vector<Toolkit>& others,
                  const Anonymiser& anonymiser, Bundle& bundle) {
    constexpr std::size_t longest_log = 6000;
    Lister lister(builder, others, anonymiser, bundle);
    const std::string log = lister.add("bad", builder.toolkit(), bundle.reproducer.command);
    bundle.build_log = log.size() <= longest_log ? log
                                                 : log.substr(0, longest_log / 2) + "\n[...]\n" +
                                                       log.substr(log.size() - longest_log / 2);
    if (!bundle.good) {
        bundle.code_gaps.emplace_back("there is no good code: no build that was tried is right");
        return;
    }
    const auto other = std::ranges::find(others, bundle.good->toolkit, &Toolkit::name);
    lister.add("good", other == others.end() ? builder.toolkit() : *other, bundle.good->command);
}

}  // namespace miscue
