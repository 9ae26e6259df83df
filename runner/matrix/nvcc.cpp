#include "runner/matrix/nvcc.hpp"

#include <algorithm>

#include "base/support/files.hpp"
#include "runner/matrix/compiler_environment.hpp"
#include "runner/matrix/host_choice.hpp"
#include "runner/matrix/safe_nvcc.hpp"
#include "runner/matrix/tool_watch.hpp"

namespace miscue {

ProcessResult run_nvcc(const fs::path& nvcc, const Words& arguments, const fs::path& folder,
                       Seconds time_limit) {
    Words words = host_compiler_flags(nvcc, arguments);
    words.insert(words.begin(), safe_nvcc(nvcc));
    words.insert(words.end(), arguments.begin(), arguments.end());
    require_same_tools(nvcc);
    ProcessResult result = run_process({words, folder, compiler_environment(folder)}, time_limit);
    require_same_tools(nvcc);
    return result;
}

ProcessResult ask_nvcc(const fs::path& nvcc, const Words& arguments) {
    const TempFolder folder;
    ProcessResult answer = run_nvcc(nvcc, arguments, folder.path(), Seconds(60));
    answer.output = without(answer.output, folder.path().string() + "/");
    return answer;
}

Transcript::Transcript(std::string_view output) {
    for (std::string_view line : split(output, '\n')) {
        if (!line.starts_with("#$ ")) {
            if (!line.starts_with("# --error")) messages.emplace_back(line);
            continue;
        }
        line.remove_prefix(3);
        const bool is_setting = line.find('=') < line.find_first_of(" /\"");
        (is_setting ? settings : commands).emplace_back(line);
    }
}

std::string Transcript::setting(std::string_view name) const {
    const std::string prefix = std::string(name) + "=";
    std::string value;
    for (const std::string& line : settings) {
        if (line.starts_with(prefix)) value = line.substr(prefix.size());
    }
    return value;
}

std::string Transcript::command_of(std::string_view tool) const {
    const auto found = std::ranges::find(commands, tool, tool_of);
    return found != commands.end() ? *found : "";
}

std::string program_of(std::string_view command) {
    std::string program;
    bool quoted = false;
    for (const char c : trim(command)) {
        if (c == ' ' && !quoted) break;
        if (c == '"') {
            quoted = !quoted;
        } else {
            program += c;
        }
    }
    return program;
}

std::string tool_of(std::string_view command) {
    return fs::path(program_of(command)).filename();
}

}  // namespace miscue
