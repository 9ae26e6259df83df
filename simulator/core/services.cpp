#include "simulator/core/services.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "simulator/core/memory.hpp"
#include "simulator/core/printf.hpp"

namespace miscue::simulator {
namespace {

using Arguments = std::span<const std::uint64_t>;

std::uint64_t call_vprintf(const Caller& caller, Arguments arguments) {
    if (arguments[0] == 0) return ~std::uint64_t{0};
    const Printed printed = format_printf(caller, caller.read_string(arguments[0]), arguments[1]);
    // A GPU's buffer is bounded too.
    constexpr std::size_t most_printed = 16 << 20;
    std::string& output = caller.warp.device.printed;
    output.append(printed.text, 0, most_printed - output.size());
    caller.warp.count(static_cast<std::uint32_t>(printed.text.size()), 0);
    return printed.argument_count;
}

std::uint64_t call_assertfail(const Caller& caller, Arguments arguments) {
    const std::string condition = caller.read_string(arguments[0]);
    const std::string file = caller.read_string(arguments[1]);
    caller.warp.fault(
        caller.lane, caller.site, cause::assertion,
        fmt::format("fails the assertion `{}` of {}:{}", condition, file, arguments[2]));
}

std::uint64_t call_malloc(const Caller& caller, Arguments arguments) {
    const std::uint64_t address = caller.warp.device.allocate(arguments[0]);
    if (address != 0) caller.warp.count(static_cast<std::uint32_t>(arguments[0] / 256), 0);
    return address;
}

std::uint64_t call_free(const Caller& caller, Arguments arguments) {
    if (arguments[0] != 0 && !caller.warp.device.free(arguments[0])) {
        caller.warp.fault(
            caller.lane, caller.site, cause::invalid_free,
            fmt::format("frees {:#x}, which is no live block from malloc", arguments[0]));
    }
    return 0;
}

constexpr std::array<Service, 4> service_table{{
    {"vprintf", 2, call_vprintf},
    {"__assertfail", 5, call_assertfail},
    {"malloc", 1, call_malloc},
    {"free", 1, call_free},
}};

}  // namespace

std::uint64_t Caller::read(std::uint64_t address, unsigned size, std::uint64_t bits) const {
    static constexpr Wides no_base{};
    const Access access{.size = static_cast<std::uint8_t>(size), .site = site};
    Payload data;
    load(warp, {&frame, 0, lane_bit[lane]}, access, {no_base, address}, data);
    // Work done for the thread counts against the budget, or a loop of calls could run for hours.
    warp.count(4, 0);
    const auto value = [&](unsigned plane) {
        return data[plane][0][lane] | (size == 8 ? std::uint64_t{data[plane][1][lane]} << 32 : 0);
    };
    if (warp.device.options.check && (value(undefined_plane) & bits) != 0) {
        warp.require_defined(lane_bit[lane], site, "something to print");
    }
    return value(value_plane);
}

std::string Caller::read_string(std::uint64_t address, std::size_t most) const {
    std::string text;
    while (text.size() < most) {
        const auto character = static_cast<char>(read(address + text.size(), 1));
        if (character == 0) break;
        text += character;
    }
    return text;
}

const Service* find_service(std::string_view name) {
    const auto* const service = std::ranges::find(service_table, name, &Service::name);
    return service == service_table.end() ? nullptr : service;
}

}  // namespace miscue::simulator
