// Scripts that teach a shell the commands and their flags.
#pragma once

#include <string>
#include <vector>

#include "base/support/text.hpp"

namespace miscue::completion {

struct Flag {
    enum class Value { none, text, file, folder, choice };

    Words names;  ///< Such as `-j` and `--jobs`.
    std::string help;
    Value value = Value::none;
    Words choices;
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<Flag> flags;
    Words first_words;  ///< What may follow the name at once, as `install` does `toolkits`.
    bool takes_paths = false;
};

std::string bash_script(const std::vector<Command>& commands);
std::string zsh_script(const std::vector<Command>& commands);
std::string fish_script(const std::vector<Command>& commands);

}  // namespace miscue::completion
