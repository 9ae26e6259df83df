// The functions that the driver gives device code: printf, assert, malloc and free.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "simulator/core/warp.hpp"

namespace miscue::simulator {

/// One thread in a call of a service.
struct Caller {
    Warp& warp;
    Frame& frame;
    unsigned lane;
    Site site;

    /// Loads up to 8 bytes from a generic address, and faults if any of `bits` is uninitialised.
    [[nodiscard]] std::uint64_t read(std::uint64_t address, unsigned size,
                                     std::uint64_t bits = ~std::uint64_t{0}) const;
    [[nodiscard]] std::string read_string(std::uint64_t address,
                                          std::size_t most = std::string::npos) const;
};

struct Service {
    std::string_view name;
    unsigned argument_count;
    std::uint64_t (*call)(const Caller& caller, std::span<const std::uint64_t> arguments);
};

inline constexpr unsigned most_service_arguments = 5;

/// By the name that compiled code calls. Null if there is none.
const Service* find_service(std::string_view name);

}  // namespace miscue::simulator
