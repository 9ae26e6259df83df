#include "runner/install/registry.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"

namespace miscue {

std::string run_client(Words client, const Words& arguments, Seconds time_limit) {
    const std::string name = std::filesystem::path(client.back()).filename();
    client.insert(client.end(), arguments.begin(), arguments.end());
    ProcessResult result = run_process({client}, time_limit);
    if (result.succeeded()) return std::move(result.output);
    throw SetupError(fmt::format("`{} {}` {}{}", name, arguments.front(),
                                 result.timed_out ? "ran out of time" : "failed",
                                 indented_tail(result.output)));
}

std::string indented_tail(std::string_view output) {
    constexpr std::size_t most_lines = 5;
    constexpr std::size_t most_columns = 300;
    const std::vector<std::string_view> lines = split(output, '\n');
    std::string tail;
    for (std::size_t i = lines.size() - std::min(lines.size(), most_lines); i < lines.size(); ++i) {
        tail += fmt::format("\n    {}", printable(lines[i].substr(0, most_columns)));
    }
    return tail;
}

}  // namespace miscue
