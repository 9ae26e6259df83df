// Runs the real `miscue` program as a user would, in a folder of its own.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue::test {

using Json = nlohmann::json;
using Counts = std::map<std::string, int>;

/// The build folder, found from the test program so that the two can be moved together.
fs::path build_folder();

class Sandbox : public testing::Test {
protected:
    Sandbox();

    [[nodiscard]] Command command(const Words& arguments) const;
    [[nodiscard]] ProcessResult miscue(const Words& arguments) const;

    /// The objects of a JSON Lines file of the last run.
    [[nodiscard]] std::vector<Json> lines_of(const std::string& file) const;
    /// How many cells have each value of a field.
    [[nodiscard]] Counts count_by(const std::string& field) const;
    /// The result of a case, which must have just one.
    [[nodiscard]] Json cell_of(const std::string& case_name) const;
    /// How many lines of a file hold `part`.
    [[nodiscard]] static int count_lines(const fs::path& file, std::string_view part = "");

    TempFolder temp;
    const fs::path root = temp.path();
    fs::path program = build_folder() / "bin/miscue";
    std::map<std::string, std::string> variables;
};

/// An installed miscue with a toy suite, a fake nvcc and a fake GPU. The suite is one case that
/// builds alone, and a batch of eight.
class FakeMachine : public Sandbox {
protected:
    static constexpr int case_count = 9;

    FakeMachine();

    /// `miscue run` with the fake toolkit, on one profile and arch unless others are named.
    [[nodiscard]] Words run_arguments(const Words& more = {}) const;
    [[nodiscard]] ProcessResult run(const Words& more = {}) const;

    /// Sets the rules of the fake nvcc (see fake_nvcc.cpp).
    void set_rules(const Words& rules) const;

    [[nodiscard]] int builds(std::string_view part = "") const {
        return count_lines(toolkit / "calls", part);
    }
    [[nodiscard]] int driver_events(std::string_view part) const {
        return count_lines(root / "driver-log", part);
    }

    const fs::path toolkit = root / "toolkit";
    Words names;
    Words kernels;
};

/// Whether the program exited with this status.
MATCHER_P(exits_with, status, "") {
    *result_listener << "exit " << arg.exit.status << ", signal " << arg.exit.signal << ":\n"
                     << arg.output;
    return !arg.timed_out && arg.exit.signal == 0 && arg.exit.status == status;
}

/// Whether the process is gone, waiting a moment if asked to.
bool is_gone(int pid, Seconds patience = {});

}  // namespace miscue::test
