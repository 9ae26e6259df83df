#include <malloc.h>

#include <csignal>
#include <cstdio>
#include <string_view>

#include "base/support/error.hpp"
#include "base/support/interrupt.hpp"
#include "runner/cli/command_line.hpp"
#include "runner/cli/messages.hpp"
#include "runner/gpu/worker_main.hpp"

namespace miscue {
namespace {

ExitCode run_reporting_errors(int argc, char** argv) {
    try {
        return dispatch(argc, argv);
    } catch (const UsageError& error) {
        print_error(error);
        return ExitCode::bad_usage;
    } catch (const Error& error) {
        print_error(error);
    } catch (const std::exception& error) {
        print_error(Error(error.what()));
    }
    return ExitCode::could_not_run;
}

}  // namespace
}  // namespace miscue

int main(int argc, char** argv) {
    using namespace miscue;
    if (argc == 2 && std::string_view(argv[1]) == gpu::worker_argument) return gpu::worker_main();

    std::signal(SIGCHLD, SIG_DFL);  // If it was left ignored, no exit status could be read.
    // Left alone, glibc raises this limit, and each thread's heap then keeps its largest PTX files.
    ::mallopt(M_MMAP_THRESHOLD, 512 << 10);
    catch_interrupts();
    const ExitCode code = run_reporting_errors(argc, argv);
    if (const int signal = interrupting_signal()) {
        // Ending by the signal lets a calling shell stop too.
        std::fflush(stdout);
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
    return static_cast<int>(code);
}
