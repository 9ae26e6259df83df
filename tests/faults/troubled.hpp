// A machine with real trouble: small or read-only disks, and limits on processes.
#pragma once

#include <fmt/core.h>

#include "tests/cli/sandbox.hpp"

namespace miscue::test {

template <typename Base>
class Troubled : public Base {
protected:
    /// Runs a shell script in the sandbox, in which `"$@"` is miscue with these arguments.
    [[nodiscard]] ProcessResult script(const std::string& text, const Words& arguments) const {
        return run_behind({"/bin/sh", "-c", text, "sh"}, arguments);
    }

    /// The same in a mount namespace of its own, so that what it mounts ends with it. That binds
    /// root too, as permissions would not.
    [[nodiscard]] ProcessResult mounting(const std::string& text, const Words& arguments) const {
        return run_behind(
            {"/usr/bin/env", "unshare", "--map-root-user", "--mount", "sh", "-c", text, "sh"},
            arguments);
    }

    [[nodiscard]] bool can_mount() const {
        return mounting("mount -t tmpfs disk tmp", {}).succeeded();
    }

    /// The start of a script that puts a disk with these options of tmpfs on `folder`.
    static std::string disk(std::string_view folder, std::string_view options) {
        return fmt::format("mkdir -p {0} && mount -t tmpfs -o {1} disk {0} || exit 99; ", folder,
                           options);
    }

    static constexpr const char* no_mounts = "this machine allows no mount namespace";

private:
    [[nodiscard]] ProcessResult run_behind(const Words& starter, const Words& arguments) const {
        Command whole = this->command(arguments);
        whole.words.insert(whole.words.begin(), starter.begin(), starter.end());
        return run_process(whole, Seconds(300));
    }
};

/// The fake machine, with a program and a project for the other commands that build.
class EveryCommand : public Troubled<FakeMachine> {
protected:
    EveryCommand() {
        write_file(root / "app.cu", "__global__ void app() {}\n");
        const Json entry{{"directory", root},
                         {"file", "app.cu"},
                         {"arguments", {"nvcc", "-arch=sm_90", "-c", "app.cu"}}};
        write_file(root / "compile_commands.json", Json::array({entry}).dump());
    }

    [[nodiscard]] Words check() const {
        return {"check", "app.cu", "--toolkit", toolkit, "--", "-c"};
    }
    [[nodiscard]] Words bisect() const {
        return {"bisect", "app.cu", "--toolkit", toolkit, "--", "-c"};
    }
    [[nodiscard]] Words scan() const { return {"scan", ".", "--toolkit", toolkit}; }
    [[nodiscard]] Words fuzz() const {
        return {"fuzz",     "--toolkit", toolkit,      "--arch", "sm_90", "--profile", "default",
                "--engine", "ptx",       "--programs", "1",      "--out", "campaign"};
    }

    [[nodiscard]] std::vector<Words> every_command() const {
        return {run_arguments(), check(), bisect(), scan(), fuzz()};
    }

    /// The command says that it could not run, and why, and finds no fault.
    void expect_setup_error(const ProcessResult& result, const std::string& cause) const {
        EXPECT_THAT(result, exits_with(3));
        EXPECT_THAT(result.output, testing::HasSubstr(cause));
        for (const char* out : {"miscue-out", "campaign"}) {
            EXPECT_EQ(count_lines(root / out / "results.jsonl", "\"blame\""), 0);
        }
    }
};

}  // namespace miscue::test
