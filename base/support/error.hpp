// Errors end a command; verdicts never travel this way. `main` prints each error once.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace miscue {

class Error : public std::runtime_error {
public:
    /// `message` says what is wrong, `help` what to do, and `location` where (`file:line:column`).
    explicit Error(const std::string& message, std::string help = {}, std::string location = {})
        : std::runtime_error(message), help_(std::move(help)), location_(std::move(location)) {}

    [[nodiscard]] const std::string& help() const { return help_; }
    [[nodiscard]] const std::string& location() const { return location_; }

private:
    std::string help_;
    std::string location_;
};

/// Bad usage or input.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Trouble with the machine or the installation. It is never held against the compiler.
class SetupError : public Error {
public:
    using Error::Error;
};

/// Throws a `SetupError` that reads `cannot <action>: <errno as text>`.
[[noreturn]] void throw_system_error(const std::string& action, int error_number);

}  // namespace miscue
