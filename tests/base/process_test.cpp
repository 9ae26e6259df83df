#include "base/support/process.hpp"

#include <csignal>

#include <gtest/gtest.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"

namespace miscue {
namespace {

ProcessResult run_script(const std::string& script, Seconds limit = Seconds(60)) {
    return run_process({{"/bin/sh", "-c", script}}, limit);
}

TEST(Process, GivesOutputStatusAndSignal) {
    const ProcessResult failed = run_script("echo out; echo error >&2; exit 7");
    EXPECT_EQ(failed.output, "out\nerror\n");
    EXPECT_EQ(failed.exit.status, 7);
    EXPECT_EQ(run_script("kill -SEGV $$").exit.signal, SIGSEGV);
    EXPECT_TRUE(run_script("cat").succeeded());
}

TEST(Process, GetsOnlyTheGivenFolderAndEnvironment) {
    const TempFolder folder;
    EXPECT_EQ(run_process({{"/usr/bin/env"}, "", Words{"A=1"}}, Seconds(60)).output, "A=1\n");
    EXPECT_EQ(run_process({{"/bin/pwd"}, folder.path()}, Seconds(60)).output,
              folder.path().string() + "\n");
}

TEST(Process, LeavesNoStrayChildBehind) {
    const ProcessResult result = run_script("sleep 100 & echo $!");
    EXPECT_TRUE(result.succeeded());
    EXPECT_NE(::kill(std::stoi(result.output), 0), 0);
}

TEST(Process, EndlessOutputMeetsTheTimeLimitInBoundedMemory) {
    const ProcessResult result = run_script("yes", Seconds(0.3));
    EXPECT_TRUE(result.timed_out);
    EXPECT_LT(result.output.size(), 4U << 20);
}

TEST(Process, AMissingProgramIsASetupError) {
    EXPECT_THROW(run_process({{"/no/such/program"}}, Seconds(1)), SetupError);
}

}  // namespace
}  // namespace miscue
