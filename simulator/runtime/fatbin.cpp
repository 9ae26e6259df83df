#include "simulator/runtime/fatbin.hpp"

#include <link.h>

#include <cstdint>
#include <cstring>
#include <span>

namespace miscue::simulator::runtime {
namespace {

struct FatbinHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t header_size;
    std::uint64_t size;
};

/// That of a device link has version 2, and its fatbin holds the linked cubin.
struct FatbinWrapper {
    std::uint32_t magic;
    std::uint32_t version;
    const char* fatbin;
};

/// From `start` to the end of the loaded segment that holds it. Empty if none does.
std::string_view rest_of_segment(const char* start) {
    std::span<const char> rest(start, start);
    const auto visit = [](dl_phdr_info* object, std::size_t, void* data) {
        auto& found = *static_cast<std::span<const char>*>(data);
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            const std::uint64_t offset = reinterpret_cast<std::uint64_t>(found.data()) -
                                         (object->dlpi_addr + segment.p_vaddr);
            if (segment.p_type != PT_LOAD || offset >= segment.p_memsz) continue;
            found = {found.data(), segment.p_memsz - offset};
            return 1;
        }
        return 0;
    };
    ::dl_iterate_phdr(visit, &rest);
    return {rest.data(), rest.size()};
}

}  // namespace

std::optional<std::string_view> leading_fatbin(std::string_view memory) {
    FatbinHeader header{};
    if (memory.size() < sizeof header) return std::nullopt;
    std::memcpy(&header, memory.data(), sizeof header);
    if (header.magic != 0xBA55ED50 || header.header_size < sizeof header ||
        header.header_size > memory.size() || header.size > memory.size() - header.header_size) {
        return std::nullopt;
    }
    return memory.substr(0, header.header_size + header.size);
}

std::optional<std::string_view> wrapped_fatbin(const void* wrapper) {
    const auto& fields = *static_cast<const FatbinWrapper*>(wrapper);
    if (fields.magic != 0x466243B1) return std::nullopt;
    return leading_fatbin(rest_of_segment(fields.fatbin));
}

}  // namespace miscue::simulator::runtime
