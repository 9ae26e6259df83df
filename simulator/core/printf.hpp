#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "simulator/core/services.hpp"

namespace miscue::simulator {

struct Printed {
    std::string text;
    unsigned argument_count = 0;  ///< What device `printf` returns.
};

/// `arguments` is the generic address of the values, each aligned to its own size of 4 or 8 bytes.
Printed format_printf(const Caller& caller, std::string_view format, std::uint64_t arguments);

}  // namespace miscue::simulator
