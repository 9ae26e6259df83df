// A digest would refuse nearly every changed pack, so the input is a pack's table before it is
// sealed.
#include <zstd.h>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "runner/pack/archive.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

constexpr std::string_view first_blob = "a first blob";
constexpr std::string_view root_blob = "the root";

std::string zstd_frame(std::string_view bytes) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
    return frame;
}

const std::string& only_block() {
    static const std::string block = zstd_frame(fmt::format("{}{}", first_blob, root_blob));
    return block;
}

bool read_pack_table(std::string_view table) try {
    const TempFolder folder;
    const std::string frame = zstd_frame(table);
    write_file(folder.path() / "pack", fmt::format("miscue-pack 1\n{}{}{:020} {}\n", only_block(),
                                                   frame, frame.size(), digest_of(frame)));
    Archive archive(folder.path() / "pack");
    require_that(contains(table, digest_of(archive.root())), "the root is what the table names");
    require_that(archive.read(digest_of(first_blob)) == first_blob, "a blob is what was stored");
    return true;
} catch (const UsageError&) {
    return false;
}

Words pack_table_seeds() {
    return {fmt::format("block {0} {1}\nblob {2} {3}\nblob {4} {5}\nroot 0 {5}\n",
                        only_block().size(), digest_of(only_block()), first_blob.size(),
                        digest_of(first_blob), root_blob.size(), digest_of(root_blob))};
}

}  // namespace

const Parser pack_parser{"pack", read_pack_table, pack_table_seeds};

}  // namespace miscue::parsers
