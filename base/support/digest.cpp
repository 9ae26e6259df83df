#include "base/support/digest.hpp"

#include <fcntl.h>

#include <vector>

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/support/descriptor.hpp"

namespace miscue {
namespace {

std::string hex_digits(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string digest_of(std::string_view contents) {
    return hex_digits(XXH3_128bits(contents.data(), contents.size()));
}

std::string digest_of_file(const std::filesystem::path& path) {
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) return {};
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    std::vector<char> chunk(std::size_t{128} << 10);
    while (const ssize_t count = ::read(file.get(), chunk.data(), chunk.size())) {
        if (count < 0) return {};
        XXH3_128bits_update(&state, chunk.data(), static_cast<std::size_t>(count));
    }
    return hex_digits(XXH3_128bits_digest(&state));
}

Key& Key::add(std::string_view label, std::string_view value) {
    text_ += fmt::format("{} {} {}\n", label, value.size(), value);
    return *this;
}

}  // namespace miscue
