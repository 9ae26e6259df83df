#include "runner/pack/archive.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/interrupt.hpp"
#include "base/support/text.hpp"

namespace miscue {
namespace {

constexpr std::string_view pack_mark = "miscue-pack ";
constexpr std::uint64_t pack_format = 1;
constexpr std::size_t size_digits = 20;
constexpr std::size_t last_line_size = size_digits + 1 + 32 + 1;

constexpr std::size_t full_block = std::size_t{96} << 20;
constexpr int window_bits = 27;
constexpr int compression_level = 9;

std::string compressed(std::string_view bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog, window_bits);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) {
        throw SetupError(fmt::format("cannot compress the pack: {}", ZSTD_getErrorName(size)));
    }
    frame.resize(size);
    return frame;
}

std::string decompressed(std::string_view frame, const fs::path& pack) {
    constexpr std::uint64_t largest_block = std::uint64_t{4} << 30;
    const std::uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    std::string bytes(size <= largest_block ? size : 0, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size ||
        bytes.size() != size) {
        throw damaged_pack(pack, "a block does not unpack");
    }
    return bytes;
}

/// Fewer bytes if the file ends first, or cannot be read.
std::string read_range(const Descriptor& file, std::uint64_t offset, std::uint64_t size) {
    std::string bytes(size, '\0');
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count =
            ::pread(file.get(), &bytes[done], size - done, static_cast<off_t>(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR)) break;
        if (count > 0) done += static_cast<std::size_t>(count);
    }
    bytes.resize(done);
    return bytes;
}

std::optional<std::uint64_t> whole_number(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

Descriptor open_to_read(const fs::path& path) {
    // Without the last flag, opening a named pipe would wait for ever.
    return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

}  // namespace

bool starts_like_pack(const fs::path& path) {
    return read_range(open_to_read(path), 0, pack_mark.size()) == pack_mark;
}

UsageError damaged_pack(const fs::path& path, std::string_view how) {
    return UsageError(fmt::format("the pack `{}` is damaged: {}", path.string(), how),
                      "copy it again, or make it again with `miscue pack`");
}

ArchiveWriter::ArchiveWriter(fs::path path)
    : path_(std::move(path)), partial_(fmt::format("{}.part-{}", path_.string(), ::getpid())) {
    std::error_code ignored;
    const bool is_empty_file = fs::is_regular_file(path_, ignored) && fs::is_empty(path_, ignored);
    if (!path_.has_filename() ||
        (fs::exists(path_, ignored) && !is_empty_file && !starts_like_pack(path_))) {
        throw UsageError(fmt::format("`{}` is not a pack, so it is not replaced", path_.string()),
                         "name a new file with `-o`");
    }
    if (path_.has_parent_path()) create_folders(path_.parent_path());
    file_ = Descriptor(::open(partial_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file_) throw_system_error(fmt::format("write `{}`", path_.string()), errno);
    try {
        write_all(file_, fmt::format("{}{}\n", pack_mark, pack_format), path_);
    } catch (const SetupError&) {
        ::unlink(partial_.c_str());
        throw;
    }
}

ArchiveWriter::~ArchiveWriter() {
    ::unlink(partial_.c_str());
}

std::string ArchiveWriter::add(std::string_view blob) {
    std::string digest = digest_of(blob);
    std::unique_lock lock(mutex_);
    if (!digests_.insert(digest).second) return digest;
    open_block_.bytes += blob;
    open_block_.lines += fmt::format("blob {} {}\n", blob.size(), digest);
    if (open_block_.bytes.size() >= full_block) {
        const Block block = std::exchange(open_block_, {});
        lock.unlock();
        write_block(block);
    }
    return digest;
}

void ArchiveWriter::write_block(const Block& block) {
    const std::string frame = compressed(block.bytes);
    const std::lock_guard lock(mutex_);
    write_all(file_, frame, path_);
    table_ += fmt::format("block {} {}\n{}", frame.size(), digest_of(frame), block.lines);
}

void ArchiveWriter::finish(std::string_view root) {
    // In a block of its own, so that opening a pack unpacks no build.
    write_block(std::exchange(open_block_, {}));
    const std::string root_digest = add(root);
    write_block(std::exchange(open_block_, {}));
    const std::string table = compressed(fmt::format("{}root 0 {}\n", table_, root_digest));
    write_all(file_,
              fmt::format("{}{:0{}} {}\n", table, table.size(), size_digits, digest_of(table)),
              path_);
    throw_if_interrupted();
    if (::fsync(file_.get()) != 0 || ::rename(partial_.c_str(), path_.c_str()) != 0) {
        throw_system_error(fmt::format("write `{}`", path_.string()), errno);
    }
}

Archive::Archive(fs::path path) : path_(std::move(path)), file_(open_to_read(path_)) {
    struct stat status{};
    if (!file_ || ::fstat(file_.get(), &status) != 0) {
        const std::string reason = std::generic_category().message(errno);
        throw UsageError(fmt::format("cannot read the pack `{}`: {}", path_.string(), reason));
    }
    read_table(check_first_line(), static_cast<std::uint64_t>(status.st_size));
}

/// Gives the line's length.
std::uint64_t Archive::check_first_line() {
    const std::string head = read_range(file_, 0, 64);
    const std::size_t line_end = head.find('\n');
    if (!head.starts_with(pack_mark)) {
        throw UsageError(fmt::format("`{}` is not a pack, or its start is damaged", path_.string()),
                         "`miscue pack -o FILE` makes one");
    }
    if (line_end == std::string::npos) throw damaged_pack(path_, "it is cut off");
    const auto format = whole_number(head.substr(pack_mark.size(), line_end - pack_mark.size()));
    if (format > pack_format) {
        throw UsageError(
            fmt::format("the pack `{}` has the newer format {}, and this miscue reads {}",
                        path_.string(), *format, pack_format),
            "run it with the miscue that made it");
    }
    if (format != pack_format) throw damaged_pack(path_, "it names no format");
    return line_end + 1;
}

void Archive::read_table(std::uint64_t start, std::uint64_t end) {
    const std::string last =
        end < start + last_line_size ? "" : read_range(file_, end - last_line_size, last_line_size);
    const auto table_size = whole_number(last.substr(0, size_digits));
    if (!table_size || *table_size > end - start - last_line_size) {
        throw damaged_pack(path_, "it is cut off, or its end was changed");
    }
    const std::uint64_t table_start = end - last_line_size - *table_size;
    const std::string frame = read_range(file_, table_start, *table_size);
    if (last.substr(size_digits) != fmt::format(" {}\n", digest_of(frame))) {
        throw damaged_pack(path_, "its table does not match its digest");
    }
    const std::string table = decompressed(frame, path_);
    std::uint64_t offset_in_block = 0;
    for (const std::string_view line : split(table, '\n')) {
        const std::vector<std::string_view> words = split(line, ' ');
        const auto size = whole_number(words.size() == 3 ? words[1] : "");
        if (!size) throw damaged_pack(path_, "its table cannot be read");
        if (words[0] == "block") {
            if (*size > table_start - start ||
                digest_of(read_range(file_, start, *size)) != words[2]) {
                throw damaged_pack(path_, "a block does not match its digest");
            }
            blocks_.push_back({blocks_.size(), start, *size});
            start += *size;
            offset_in_block = 0;
        } else if (words[0] == "blob" && !blocks_.empty()) {
            blobs_.emplace(words[2], Extent{blocks_.size() - 1, offset_in_block, *size});
            offset_in_block += *size;
        } else if (words[0] == "root") {
            root_ = words[2];
        }
    }
    if (start != table_start) throw damaged_pack(path_, "it holds bytes that its table lacks");
}

const fs::path& Archive::unpacked(std::size_t block) {
    return unpacked_.get(block, [&] {
        fs::path file = folder_.path() / std::to_string(block);
        write_file(file, decompressed(read_range(file_, blocks_[block].offset, blocks_[block].size),
                                      path_));
        return file;
    });
}

std::string Archive::read(const std::string& digest) {
    const auto found = blobs_.find(digest);
    if (found == blobs_.end()) throw damaged_pack(path_, "it lacks a file that it lists");
    const auto& [block, offset, size] = found->second;
    const fs::path& file = unpacked(block);
    std::string blob = read_range(open_to_read(file), offset, std::min(size, fs::file_size(file)));
    if (digest_of(blob) != digest) throw damaged_pack(path_, "a file does not match its digest");
    return blob;
}

}  // namespace miscue
