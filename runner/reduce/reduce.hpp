// From a program that nvcc gets wrong to a short file that it gets wrong in the same way.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/results/answer.hpp"
#include "runner/check/machine.hpp"
#include "runner/matrix/arch.hpp"
#include "runner/matrix/toolkit.hpp"
#include "runner/program/program.hpp"

namespace miscue {

struct ReduceProgress {
    std::string activity;   ///< A pass, or a step such as `checking the input`.
    std::size_t lines = 0;  ///< Of the smallest failing candidate; 0 until there is one.
    std::size_t bytes = 0;
    std::size_t trials = 0;
    Seconds gone{};
    bool saved = false;  ///< This candidate has just been written to the output.
};

struct ReduceRequest {
    Program program;
    Toolkit toolkit;                ///< The one that fails.
    std::vector<Toolkit> controls;  ///< The first that builds the input must build the result too.
    Arch arch;
    MachineOptions machine;
    unsigned jobs = 1;
    Seconds time_limit{600};        ///< For the search. The result is confirmed after it.
    Seconds build_time_limit{120};  ///< For one nvcc command.
    /// Always holds the best result so far. Reduced PTX goes beside it, ending in `.ptx`.
    std::filesystem::path output;
    std::function<void(const ReduceProgress&)> on_progress;
};

struct ReduceStatistics {
    std::size_t input_lines = 0;  ///< With the project's headers. Blank lines are never counted.
    std::size_t lines = 0;
    std::size_t trials = 0;
    std::size_t rollbacks = 0;  ///< Steps that passed the quick test and failed the thorough one.
    Seconds time{};
    bool finished = true;  ///< False if the time limit ended the search.
};

struct Reduced {
    std::string source;  ///< As in the output. Its first line is a comment with the nvcc command.
    Words flags;         ///< For nvcc, with the arch, and with `-c` if only the build fails.
    /// Whether it still needs the input's arguments and standard input. A cut launch does not.
    bool needs_arguments = false;
    Answer answer;    ///< What `check` says about the output.
    std::string ptx;  ///< For a fault of ptxas; else empty.
    Words notes;      ///< What held the result valid, and what could not be checked.
    ReduceStatistics statistics;
};

/// Throws `UsageError` if the program shows no fault of nvcc, or not every time, and if the output
/// is one of its files. Throws `SetupError` and `Interrupted`; the output then stays as it is.
Reduced reduce_program(const ReduceRequest& request);

}  // namespace miscue
