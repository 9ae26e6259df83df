#include "runner/engine/disassembler.hpp"

#include <fcntl.h>
#include <poll.h>
#include <zstd.h>

#include <cerrno>
#include <csignal>
#include <memory>
#include <optional>
#include <thread>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "runner/cache/cache_entry.hpp"
#include "simulator/sass/simulate.hpp"

namespace miscue {
namespace {

constexpr Seconds disassembly_time_limit(600);
constexpr std::uint64_t largest_kept_listing = std::uint64_t{1} << 30;

/// An entry is one zstd frame with a checksum, so a damaged one is a miss.
std::optional<std::string> kept_listing(const fs::path& path) {
    const std::optional<std::string> frame = read_cache_entry(path);
    if (!frame) return std::nullopt;
    const std::uint64_t size = ZSTD_getFrameContentSize(frame->data(), frame->size());
    if (size == 0 || size > largest_kept_listing) return std::nullopt;
    std::string text(size, '\0');
    if (ZSTD_decompress(text.data(), size, frame->data(), frame->size()) != size)
        return std::nullopt;
    return text;
}

void keep_listing(const fs::path& path, std::string_view text) try {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    if (!context) return;
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(text.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), text.data(), text.size());
    if (ZSTD_isError(size) != 0) return;
    write_cache_entry(path, std::string_view(frame).substr(0, size));
} catch (const SetupError&) {
    return;  // The builds share the folder, and their cache warns of it.
}

/// Throws unless nvdisasm succeeded.
void require_success(const fs::path& nvdisasm, const Exit& exit, const std::string& said) {
    if (exit.signal == 0 && exit.status == 0) return;
    const std::string how = exit.signal != 0 ? "it died of " + signal_name(exit.signal)
                            : said.empty()   ? fmt::format("it exits with {}", exit.status)
                                             : said;
    const bool refused = exit.signal == 0 && said.starts_with("nvdisasm") &&
                         !contains(lower_case(said), "memory alloc");
    if (refused || exit.signal == SIGSEGV) throw UnreadableCubin(how);
    throw SetupError(fmt::format("`{}` does not work: {}", nvdisasm.string(), how));
}

}  // namespace

Disassembler::Disassembler(fs::path nvdisasm, const fs::path& cache_folder)
    : nvdisasm_(std::move(nvdisasm)) {
    if (cache_folder.empty()) return;
    digest_ = digest_of_file(nvdisasm_);
    if (!digest_.empty()) listings_ = cache_folder / listings_shelf;
}

std::string Disassembler::listing(std::string_view cubin) const {
    using simulator::sass::listing_flags;
    return listing(cubin, Words(listing_flags.begin(), listing_flags.end()));
}

std::string Disassembler::listing(std::string_view cubin, const Words& flags) const {
    if (listings_.empty()) return run(cubin, flags);
    const std::string name = Key("listing/1")
                                 .add("nvdisasm", digest_)
                                 .add("flags", shell_command(flags))
                                 .add("cubin", digest_of(cubin))
                                 .digest();
    const fs::path path = cache_entry_path(listings_, name);
    if (std::optional<std::string> kept = kept_listing(path)) return std::move(*kept);
    std::string text = run(cubin, flags);
    keep_listing(path, text);
    return text;
}

std::string Disassembler::run(std::string_view cubin, const Words& flags) const {
    throw_if_interrupted();
    const TempFolder folder;
    write_file(folder.path() / "code.cubin", cubin);
    const fs::path messages = folder.path() / "messages";
    const Descriptor errors(::open(messages.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (errors.get() < 0) throw_system_error("create `" + messages.string() + "`", errno);

    Words words{nvdisasm_};
    words.insert(words.end(), flags.begin(), flags.end());
    words.emplace_back("code.cubin");
    auto [reading, writing] = open_pipe();
    Child child({words, folder.path()}, {.output = writing.get(), .error = errors.get()});
    writing.close();

    const Clock::time_point deadline = deadline_after(disassembly_time_limit);
    std::string text;
    for (std::string part;
         wait_for_events(reading.get(), POLLIN, deadline) && read_more_output(reading, part);
         part.clear()) {
        text += part;
    }
    while (!child.has_ended()) {
        throw_if_interrupted();
        if (Clock::now() >= deadline) {
            throw SetupError(fmt::format("`{}` did not end within {} s", nvdisasm_.string(),
                                         disassembly_time_limit.count()));
        }
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    const Exit exit = child.finish();
    const std::string said = read_file(messages);
    require_success(nvdisasm_, exit,
                    printable(trim(std::string_view(said).substr(0, said.find('\n')))));
    return text;
}

}  // namespace miscue
