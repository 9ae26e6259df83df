#include "tests/parsers/parser.hpp"

#include <array>
#include <set>

#include "base/support/files.hpp"

namespace miscue::parsers {

std::span<const Parser* const> all_parsers() {
    static constexpr std::array all{&ptx_parser,        &sass_parser,   &cubin_parser,
                                    &host_elf_parser,   &fatbin_parser, &case_header_parser,
                                    &shell_word_parser, &cuda_parser,   &pack_parser};
    return all;
}

Words project_files(std::string_view folder, std::string_view ending) {
    std::set<fs::path> paths;
    for (const auto& entry :
         fs::recursive_directory_iterator(fs::path(MISCUE_SOURCE_DIR) / folder)) {
        if (entry.path().string().ends_with(ending)) paths.insert(entry.path());
    }
    Words texts;
    for (const fs::path& path : paths) texts.push_back(read_file(path));
    return texts;
}

}  // namespace miscue::parsers
