#include "runner/history/case_set.hpp"

#include <algorithm>

namespace miscue::history {
namespace {

/// Seven bits a byte, the lowest first; the top bit says that more follow.
void put_number(std::string& bytes, std::int64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(0x80 | (number & 0x7f));
    bytes += static_cast<char>(number);
}

std::optional<std::int64_t> take_number(std::string_view& bytes) {
    constexpr int most_bits = 35;
    std::int64_t number = 0;
    for (int shift = 0; shift < most_bits && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= static_cast<std::int64_t>(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
    return std::nullopt;
}

}  // namespace

std::string encode_case_set(Ids ids) {
    std::ranges::sort(ids);
    std::string bytes;
    std::int64_t end = 0;
    for (auto id = ids.begin(); id != ids.end();) {
        const std::int64_t first = *id;
        put_number(bytes, first - end);
        for (end = first; id != ids.end() && *id <= end; ++id) end = *id + 1;
        put_number(bytes, end - first);
    }
    return bytes;
}

std::optional<Ids> members_among(std::string_view set, const Ids& wanted) {
    Ids members;
    for (std::int64_t end = 0; !set.empty();) {
        const auto distance = take_number(set);
        const auto length = take_number(set);
        if (!distance || !length) return std::nullopt;
        const auto first = std::ranges::lower_bound(wanted, end + *distance);
        end += *distance + *length;
        members.insert(members.end(), first, std::lower_bound(first, wanted.end(), end));
    }
    return members;
}

}  // namespace miscue::history
