#include "runner/check/excerpt.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "runner/engine/disassembler.hpp"
#include "runner/matrix/nvdisasm.hpp"

namespace miscue {
namespace {

constexpr std::size_t excerpt_lines = 10;

std::string squeezed(std::string_view line) {
    std::string text;
    for (const char c : trim(line)) {
        const bool is_blank = c == ' ' || c == '\t';
        if (!is_blank || !text.ends_with(' ')) text += is_blank ? ' ' : c;
    }
    return text;
}

std::string last_lines(const Words& lines) {
    return join({lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), excerpt_lines)),
                 lines.end()},
                "\n");
}

}  // namespace

std::string ptx_excerpt(const LaunchTrial& trial, const Mismatch& mismatch) {
    const std::optional<simulator::Event> write = trial.observe({}, mismatch).last_write;
    const std::string_view text =
        simulator::ptx::text_of(*trial.engines.code({}, trial.module).ptx);
    const std::size_t entry = text.find(".entry " + trial.launch.kernel + "(");
    Words lines;
    unsigned number = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        const std::string line = squeezed(text.substr(at, end - at));
        if (line.starts_with(".visible") || line.starts_with(".entry") || line.starts_with(".func"))
            lines.clear();
        if (!line.empty() && !line.starts_with('.') && !line.starts_with("//") && line.size() > 1)
            lines.push_back(line);
        if (write ? ++number == write->code_line : at > entry && text.substr(at, end - at) == "}")
            return last_lines(lines);
        at = end + 1;
    }
    return {};
}

std::string sass_excerpt(const LaunchTrial& trial, const Mismatch& mismatch,
                         const SourcePlace& place) {
    ProgramBuilder& builder = trial.engines.builder();
    const auto disassembler = find_nvdisasm(builder.toolkit(), builder.arch().number);
    if (!disassembler) return ptx_excerpt(trial, mismatch);
    const Build& build = builder.device_code({.extra_flags = {"-lineinfo"}});
    if (build.failed) return ptx_excerpt(trial, mismatch);
    std::string listing;
    try {
        listing = Disassembler(*disassembler)
                      .listing(*build.modules.at(trial.module).cubin, {"-c", "-gi"});
    } catch (const UnreadableCubin&) {
        return ptx_excerpt(trial, mismatch);
    }

    const std::string mark =
        fmt::format("{}\", line {}", fs::path(place.file).filename().string(), place.line);
    bool in_kernel = false;
    bool at_place = false;
    bool follows_code = true;
    bool has_store = false;
    Words lines;
    std::string excerpt;
    for (const std::string_view raw : split(listing, '\n')) {
        const std::string line = squeezed(raw);
        if (line.starts_with(".section"))
            in_kernel = contains(line, ".text." + trial.launch.kernel + ",");
        if (!in_kernel) continue;
        if (line.starts_with("//## File")) {
            // Inlined code has a line for each of its callers too.
            at_place =
                (at_place && !follows_code) || line.ends_with(mark) || contains(line, mark + " ");
            follows_code = false;
        } else if (line.starts_with("/*")) {
            follows_code = true;
            lines.push_back(line);
            // A one-line kernel's place also holds its exit and the filling behind that.
            const bool stores =
                contains(line, " ST") || contains(line, " ATOM") || contains(line, " RED");
            if (at_place && (stores || !has_store) && !contains(line, " NOP"))
                excerpt = last_lines(lines);
            has_store = has_store || (at_place && stores);
        }
    }
    return excerpt.empty() ? ptx_excerpt(trial, mismatch) : excerpt;
}

}  // namespace miscue
