#include "reports/repro_script.hpp"

#include <fmt/core.h>

namespace miscue {
namespace {

constexpr std::string_view script_opening = R"sh(#!/bin/sh
# Reproduces the fault in report.md, which was seen with nvcc {version}.
#
# usage: [NVCC=/path/to/nvcc] sh repro.sh [--build-only]
#
# Exit status: 1  the fault reproduced
#              0  it did not
#              2  cannot tell: something else went wrong
#              3  the program was built but not run, as when no GPU here can run it
set -u
LC_ALL=C
export LC_ALL

finish() {{
    printf '%s\n' "$2"
    exit "$1"
}}

case ${{1-}} in '' | --build-only) ;; *) finish 2 'usage: repro.sh [--build-only]' ;; esac
nvcc=$(command -v "${{NVCC:-nvcc}}") || finish 2 'CANNOT TELL: no nvcc; put it on PATH or set NVCC'
case $nvcc in /*) ;; *) nvcc=$PWD/$nvcc ;; esac
case $0 in /*) here=$0 ;; *) here=$PWD/$0 ;; esac
# nvcc hands its own path, and those of its folders, to a shell.
case $nvcc in *[\$\`\"\\]*) finish 2 'CANNOT TELL: a shell would expand the path of nvcc' ;; esac
TMPDIR=$(cd "${{TMPDIR:-/tmp}}" && pwd -P) || finish 2 'CANNOT TELL: no folder to work in; set TMPDIR'
case $TMPDIR in *[!A-Za-z0-9_./+-]*) TMPDIR=/tmp ;; esac
export TMPDIR
work=$TMPDIR/repro.$$
mkdir -m 700 "$work" || finish 2 'CANNOT TELL: no folder to work in; set TMPDIR'
trap 'cd / && rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM
{{ cd "${{here%/*}}/" && cp -R {files} "$work" && cd "$work"; }} ||
    finish 2 'CANNOT TELL: the source is not beside this script'
"$nvcc" --version | grep release

)sh";

constexpr std::string_view gpu_probe = R"sh(
# Without a GPU the program would fail for that reason alone.
{no_jit}cat >gpu_probe.cu <<'END'
__global__ void probe() {{}}
int main() {{
  probe<<<1, 1>>>();
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}}
END
"$nvcc" {flags} gpu_probe.cu -o gpu_probe || finish 2 'CANNOT TELL: an empty kernel does not build'
./gpu_probe || finish 3 'NOT RUN: the program builds, but no GPU here can run {arch}'
)sh";

std::string echo_step(const Words& arguments) {
    const std::string words = shell_command(arguments);
    return fmt::format("printf '%s\\n' {}\n", shell_command({"+ nvcc " + words}));
}

std::string with_cpu_limit(const std::string& command, int seconds) {
    return seconds == 0 ? command : fmt::format("(ulimit -t {} && {})", seconds, command);
}

std::string build_steps(const Bundle& bundle) {
    const Symptom& symptom = bundle.symptom;
    const Words& command = bundle.reproducer.command;
    std::string test = "[ ! -s build.log ]";
    if (!symptom.marks.empty()) {
        Words grep{"grep", "-q", "-F"};
        for (const std::string& mark : symptom.marks) grep.insert(grep.end(), {"-e", mark});
        test = shell_command(grep) + " build.log";
    }
    return echo_step(command) +
           fmt::format(R"sh({} >build.log 2>&1
status=$?
cat build.log
[ "$status" -ne 0 ] || finish 0 'NOT REPRODUCED: the build succeeds'
{} && finish 1 'REPRODUCED: the build {} as reported'
finish 2 'CANNOT TELL: the build fails in another way'
)sh",
                       with_cpu_limit("\"$nvcc\" " + shell_command(command), symptom.cpu_seconds),
                       test, symptom.kind == Symptom::Kind::build_hangs ? "hangs" : "fails");
}

std::string link_step(Words command, const char* program) {
    command.insert(command.end(), {"-o", program});
    return echo_step(command) +
           fmt::format("\"$nvcc\" {} || finish 2 'CANNOT TELL: the build fails'\n",
                       shell_command(command));
}

std::string run_step(const Bundle& bundle, const char* program) {
    const Reproducer& reproducer = bundle.reproducer;
    Words words{std::string("./") + program};
    words.insert(words.end(), reproducer.arguments.begin(), reproducer.arguments.end());
    return with_cpu_limit(shell_command(words), bundle.symptom.cpu_seconds) + " <" +
           shell_command({reproducer.input.empty() ? "/dev/null" : reproducer.input});
}

std::string probe_step(const Bundle& bundle) {
    Words flags{"-arch=" + bundle.arch};
    for (const std::string& flag : bundle.reproducer.command) {
        if (flag.starts_with("-ccbin=") || flag.starts_with("-L") ||
            flag == "-allow-unsupported-compiler") {
            flags.push_back(flag);
        }
    }
    // The driver's own compiler would stand in for the ptxas that is at fault.
    const char* no_jit =
        bundle.answer.blame == Blame::ptxas ? "export CUDA_DISABLE_PTX_JIT=1\n" : "";
    return fmt::format(gpu_probe, fmt::arg("no_jit", no_jit),
                       fmt::arg("flags", shell_command(flags)), fmt::arg("arch", bundle.arch));
}

std::string program_steps(const Bundle& bundle) {
    const Symptom& symptom = bundle.symptom;
    const GoodBuild* good =
        symptom.kind == Symptom::Kind::output && bundle.good ? &*bundle.good : nullptr;
    std::string text = link_step(bundle.reproducer.command, "repro");
    if (good != nullptr) text += link_step(good->command, "good");
    text += "[ $# -eq 0 ] || finish 3 'NOT RUN: the program builds'\n";
    if (symptom.needs_gpu) text += probe_step(bundle);
    const std::string run = "\n" + run_step(bundle, "repro");
    if (good != nullptr) {
        return text + fmt::format(R"sh({0} >actual.txt 2>&1
{1} >expected.txt 2>&1
{1} >again.txt 2>&1
cmp -s expected.txt again.txt || finish 2 'CANNOT TELL: the output varies from run to run'
diff expected.txt actual.txt && finish 0 'NOT REPRODUCED: both builds print the same'
finish 1 'REPRODUCED: the two builds print different values'
)sh",
                                  run, run_step(bundle, "good"));
    }
    if (symptom.kind != Symptom::Kind::status) {
        return text + run + "\nfinish 2 'CANNOT TELL: the program does not show the wrong value'\n";
    }
    return text + run +
           fmt::format(R"sh(
status=$?
[ "$status" -ne {0} ] || finish 0 'NOT REPRODUCED: the program exits with {0}'
[ "$status" -ne {1} ] || finish 1 'REPRODUCED: the program {2}'
finish 2 "CANNOT TELL: the program exits with $status"
)sh",
                       symptom.good_status, symptom.bad_status,
                       symptom.cpu_seconds > 0 ? "does not end"
                                               : fmt::format("exits with {}", symptom.bad_status));
}

}  // namespace

std::string repro_script(const Bundle& bundle) {
    Words entries;
    for (const auto& [path, contents] : bundle.reproducer.files) {
        add_once(entries, "./" + path.substr(0, path.find('/')));
    }
    return fmt::format(script_opening, fmt::arg("version", bundle.toolkit),
                       fmt::arg("files", shell_command(entries))) +
           (bundle.symptom.is_of_build() ? build_steps(bundle) : program_steps(bundle));
}

}  // namespace miscue
