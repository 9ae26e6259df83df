#include "base/support/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include <fmt/core.h>

namespace miscue {
namespace {

std::size_t length_of_valid_utf8(std::string_view text) {
    iconv_t converter = ::iconv_open("UTF-8", "UTF-8");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw_system_error("read UTF-8", errno);
    std::string copy(text.size(), '\0');
    char* from = const_cast<char*>(text.data());
    char* to = copy.data();
    std::size_t unread = text.size();
    std::size_t room = copy.size();
    ::iconv(converter, &from, &unread, &to, &room);
    ::iconv_close(converter);
    return text.size() - unread;
}

}  // namespace

bool is_wide_text(std::string_view text) {
    constexpr std::size_t start_of_file = 16;
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
           text.substr(0, start_of_file).find('\0') != std::string_view::npos;
}

UsageError wide_text_error(const std::filesystem::path& file) {
    return UsageError(fmt::format("`{}` is UTF-16, or no text at all", file.string()),
                      "save it as UTF-8");
}

void refuse_wide_text(std::string_view text, const std::filesystem::path& file) {
    if (is_wide_text(text)) throw wide_text_error(file);
}

void require_utf8(std::string_view text, const std::filesystem::path& file) {
    refuse_wide_text(text, file);
    const std::string_view valid = text.substr(0, length_of_valid_utf8(text));
    if (valid.size() == text.size()) return;
    throw UsageError(fmt::format("`{}` is not UTF-8: it holds the byte {:#04x}, as Latin-1 would",
                                 file.string(), static_cast<unsigned char>(text[valid.size()])),
                     "save it as UTF-8",
                     fmt::format("{}:{}", file.string(), std::ranges::count(valid, '\n') + 1));
}

}  // namespace miscue
