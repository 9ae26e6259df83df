// The ways in which a probe can address 16 bytes of writable memory.
#pragma once

#include <array>
#include <string_view>

namespace miscue::conformance {

struct Place {
    std::string_view name;
    std::string_view space;  ///< As it stands in an opcode; empty for a generic address.
    std::string_view setup;  ///< Leaves the address of the thread's own bytes in `%d0`.
    bool has_atomics = true;
};

#define SHARED_SETUP                              \
    ".shared .align 16 .b8 cells[2048];\n"        \
    "mov.u64 %d0, cells;\nmov.u32 %w0, %tid.x;\n" \
    "mad.wide.u32 %d0, %w0, 16, %d0;\n"
#define LOCAL_SETUP ".local .align 16 .b8 cell[16];\nmov.u64 %d0, cell;\n"

inline constexpr auto places = std::to_array<Place>({
    {"global", ".global", "mov.b64 %d0, %scratch;\n"},
    {"shared", ".shared", SHARED_SETUP},
    {"local", ".local", LOCAL_SETUP, false},
    {"generic global", "", "cvta.global.u64 %d0, %scratch;\n"},
    {"generic shared", "", SHARED_SETUP "cvta.shared.u64 %d0, %d0;\n"},
    {"generic local", "", LOCAL_SETUP "cvta.local.u64 %d0, %d0;\n", false},
});

#undef SHARED_SETUP
#undef LOCAL_SETUP

}  // namespace miscue::conformance
