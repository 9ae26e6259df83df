#include "runner/build/failure.hpp"

#include <csignal>

#include <gtest/gtest.h>

namespace miscue {
namespace {

using FailureKind = BuildFailure::Kind;

const std::string after_gcc = "#$ TOP=/cuda/bin/..\n#$ gcc -D__CUDA_ARCH__=900 -E \"unit.cu\"\n";
const std::string after_cicc = after_gcc + "#$ \"$CICC_PATH/cicc\" --c++17 -fmad=1\n";
const std::string after_ptxas = after_cicc + "#$ ptxas -arch=sm_90 \"unit.ptx\"\n";

BuildFailure classified(int status, const std::string& output) {
    return classify_failure(
        {.exit = {.status = status}, .output = output + "\n# --error 0x1 --\n"});
}

TEST(Classify, ASignalIsReadUnderDashAndUnderBash) {
    EXPECT_EQ(classified(139, after_cicc + "Segmentation fault").signature(),
              "compiler-crash:cicc:SIGSEGV");
    EXPECT_EQ(classified(134, after_ptxas + "Aborted (core dumped)").signature(),
              "compiler-crash:ptxas:SIGABRT");
    EXPECT_EQ(classified(
                  11, after_ptxas +
                          "nvcc error   : 'ptxas' died due to signal 11 (Invalid memory reference)")
                  .signature(),
              "compiler-crash:ptxas:SIGSEGV");
    EXPECT_EQ(classify_failure({.exit = {.signal = SIGSEGV}}).signature(),
              "compiler-crash:undecided:SIGSEGV");
}

TEST(Classify, AnInternalErrorIsACrashWhateverItsExitCode) {
    EXPECT_EQ(
        classified(1, after_cicc + "Instruction does not dominate all uses!\n  %add = add i32 %x\n"
                                   "error: Broken function found, compilation aborted!")
            .signature(),
        "compiler-crash:cicc:Broken function found, compilation aborted!");
    const BuildFailure layout = classified(
        2, after_cicc + "unit.cu(9): error: Internal Compiler Error (codegen): \"layout\"");
    EXPECT_EQ(layout.kind, FailureKind::crash);
    EXPECT_EQ(layout.stage, Blame::cicc);
}

TEST(Classify, ARefusalIsNoCrashWhateverItsExitCodeOrQuotedSource) {
    const BuildFailure parser =
        classified(139, after_cicc +
                            "unit.cu(3): error: identifier \"x\" is undefined\n"
                            "    puts(\"internal error: out of memory\"); x;\n");
    EXPECT_EQ(parser.signature(), "rejected:front-end:identifier \"x\" is undefined");
    EXPECT_EQ(
        classified(1, after_gcc + "unit.cu:1:10: fatal error: gone.h: No such file or directory")
            .stage,
        Blame::host_compiler);
}

TEST(Classify, AKilledToolIsTheMachinesWhoeverReportsIt) {
    for (const char* report :
         {"gcc: fatal error: Killed signal terminated program cc1plus",
          "g++: internal compiler error: Killed (program cc1plus)",
          "gcc: internal compiler error: File size limit exceeded signal terminated program as",
          "collect2: fatal error: ld terminated with signal 9 [Killed]",
          "clang: error: unable to execute command: Killed",
          "nvcc error   : 'cicc' died due to signal 9 (Kill signal)"}) {
        EXPECT_EQ(classified(1, after_gcc + report).kind, FailureKind::machine) << report;
    }
    EXPECT_EQ(classified(137, after_cicc).kind, FailureKind::machine);
    EXPECT_EQ(classified(139, after_cicc).kind, FailureKind::crash);
}

TEST(Classify, SignaturesLeaveOutPlacesNumbersAndMangledNames) {
    const auto signature = [](const std::string& kernel, const std::string& bytes) {
        return classified(255, after_ptxas + "ptxas error   : Entry function '" + kernel +
                                   "' uses too much shared data (" + bytes + " bytes)")
            .signature();
    };
    EXPECT_EQ(signature("_Z1kPi", "0x10000"), signature("_Z5otherv", "0xc004"));
    EXPECT_EQ(signature("_Z1kPi", "0x10000"),
              "rejected:ptxas:Entry function '#' uses too much shared data (# bytes)");
}

TEST(Classify, TheMachinesTroubleIsNeverTheCompilers) {
    for (const std::string& output :
         {after_cicc + "Killed", after_cicc + "CPU time limit exceeded",
          after_cicc + "nvcc error   : 'cicc' died due to signal 9 (Kill signal)",
          after_cicc + "LLVM ERROR: out of memory\nAborted",
          after_cicc + "catastrophic error: out of memory", after_cicc + "sh: 1: cicc: not found",
          after_ptxas + "ptxas fatal   : Internal error: writing file",
          after_gcc + "gcc: fatal error: Killed signal terminated program cc1plus",
          after_gcc + "unit.cu:1: fatal error: when writing output: No space left on device",
          after_gcc + "host_config.h:132:2: error: #error -- unsupported GNU version!",
          std::string("#$ nvlink -m64\nnvlink fatal   : elfLink linker library load error"),
          std::string("nvcc fatal   : Failed to preprocess host compiler properties.")}) {
        EXPECT_EQ(classified(1, output).kind, FailureKind::machine) << output;
    }
    EXPECT_EQ(classified(126, after_ptxas + "sh: 1: ptxas: Text file busy").reason(),
              "set-up error: sh: 1: ptxas: Text file busy");
}

TEST(Classify, ATimeoutNamesTheStageThatWasRunning) {
    EXPECT_EQ(
        classify_failure({.exit = {.signal = SIGKILL}, .timed_out = true, .output = after_ptxas})
            .signature(),
        "timeout:ptxas");
}

}  // namespace
}  // namespace miscue
