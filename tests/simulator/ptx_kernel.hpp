// Wraps a few lines of PTX in a kernel and runs it.
#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "simulator/ptx/simulate.hpp"

namespace miscue::simulator::ptx {

using Values = std::vector<std::uint32_t>;

inline constexpr std::uint64_t output_address = 0x7F00'0000'0000;
inline constexpr std::uint64_t data_address = 0x7F00'1000'0000;

/// The body starts with `%t` (the thread's index in the grid), `%out` (the address of its own word
/// of output) and `%data` (a second buffer) set. It may use `%p`, `%h`, `%r`, `%f` and `%d`
/// registers 0 to 19, of 1, 16, 32, 32 and 64 bits. When it ends, `%v`, at first 0, is stored to
/// `%out`.
struct PtxKernel {
    std::string body;
    std::string declarations;  ///< At module level.
    std::uint32_t threads = 32;
    std::uint32_t blocks = 1;
    std::uint32_t shared_bytes = 0;
    Values data = Values(256);
    Options options;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] Launch launch() const;
    [[nodiscard]] Outcome run() const;
    /// The output, after asserting that the kernel finishes with the same one checked and not.
    [[nodiscard]] Values output() const;
    /// `PTX line N`, for the first line of the text that contains `part`.
    [[nodiscard]] std::string line_of(const std::string& part) const;
};

Bytes bytes_of(const Values& values);
Values values_of(const Bytes& bytes);
Values tabulate(std::uint32_t count, const std::function<std::uint32_t(std::uint32_t)>& value);

/// Whether the outcome has this ending and cause, and a message with all of `parts`.
testing::AssertionResult ended(const Outcome& outcome, Ending ending, const std::string& cause = {},
                               std::initializer_list<std::string> parts = {});

/// These two hold under several schedules.
testing::AssertionResult finishes(PtxKernel kernel);
testing::AssertionResult faults(PtxKernel kernel, const std::string& cause,
                                std::initializer_list<std::string> parts = {});

}  // namespace miscue::simulator::ptx
