// Toolkits and headers that change under miscue, and flags from the environment.
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Changes : public EveryCommand {
protected:
    /// Other contents, with the size and the date of the old ones.
    static void replace_in_place(const fs::path& file, std::string_view contents) {
        const fs::file_time_type date = fs::last_write_time(file);
        ASSERT_EQ(fs::file_size(file), contents.size());
        write_file(file, contents);
        fs::last_write_time(file, date);
    }

    const fs::path profile = toolkit / "bin/nvcc.profile";
    const fs::path header = toolkit / "header.h";
};

TEST_F(Changes, AToolkitReplacedBetweenRunsIsAnotherToolkit) {
    write_file(profile, "good");
    ASSERT_THAT(run(), exits_with(0));
    replace_in_place(profile, "evil");
    set_rules({"lie:wrong " + kernels[2]});
    EXPECT_THAT(run(), exits_with(1));

    replace_in_place(profile, "good");
    const int builds_before = builds();
    EXPECT_THAT(run(), exits_with(0));
    EXPECT_EQ(builds(), builds_before);
}

TEST_F(Changes, ACampaignDoesNotResumeWithAReplacedToolkit) {
    write_file(profile, "good");
    set_rules({"killed"});
    ASSERT_THAT(miscue(fuzz()), exits_with(3));
    replace_in_place(profile, "evil");
    EXPECT_THAT(miscue(fuzz()).output, HasSubstr("holds a campaign with other toolkits"));
}

TEST_F(Changes, AToolkitReplacedInMidRunGetsNoVerdict) {
    for (const Words& arguments : every_command()) {
        SCOPED_TRACE(arguments[0]);
        write_file(profile, "good");
        set_rules({"edit:" + profile.string(), "crash"});
        expect_setup_error(miscue(arguments), "nvcc.profile` was replaced while miscue ran");
    }
}

TEST_F(Changes, WhatAToolkitReplacedInMidRunBuiltIsNotCached) {
    write_file(profile, "good");
    set_rules({fmt::format("edit:{} -cubin", profile.string()), "lie:wrong " + kernels[2]});
    expect_setup_error(run(), "was replaced");
    write_file(profile, "good");
    set_rules({});
    EXPECT_THAT(run(), exits_with(0));
}

TEST_F(Changes, AToolThatIsOnlyTouchedIsTheSame) {
    write_file(profile, "good");
    set_rules({"touch:" + profile.string()});
    EXPECT_THAT(run(), exits_with(0));
}

TEST_F(Changes, AHeaderEditedBetweenRunsIsReadAgain) {
    write_file(header, "old");
    ASSERT_THAT(run(), exits_with(0));
    replace_in_place(header, "new");
    set_rules({"reject -ptx " + kernels[0]});
    EXPECT_THAT(run(), exits_with(1));
    EXPECT_EQ(cell_of(names[0])["verdict"], "rejected");
}

TEST_F(Changes, WhatWasBuiltFromAHeaderEditedInMidRunIsNotCached) {
    set_rules({fmt::format("edit:{} -ptx", header.string())});
    ASSERT_THAT(run({"--filter", names[0]}), exits_with(0));
    set_rules({});
    ASSERT_THAT(run({"--filter", names[0]}), exits_with(0));
    EXPECT_EQ(builds("-ptx"), 2);
}

TEST_F(Changes, ASourceEditedWhileItIsCheckedGetsNoAnswer) {
    set_rules({fmt::format("edit:{}", (root / "app.cu").string())});
    for (const Words& arguments : {check(), bisect()}) {
        expect_setup_error(miscue(arguments), "app.cu` was edited while miscue built it");
    }
}

TEST_F(Changes, NoVariableReachesNvccAndTheUserIsTold) {
    for (const char* name :
         {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "PTXAS_FLAGS", "CUDAFE_FLAGS",
          "INCLUDES", "CICC_PATH", "CPATH", "CPLUS_INCLUDE_PATH", "COMPILER_PATH"}) {
        variables[name] = "injected-value";
    }
    for (const Words& arguments : every_command()) {
        SCOPED_TRACE(arguments[0]);
        fs::remove(toolkit / "environment");
        EXPECT_THAT(miscue(arguments).output,
                    HasSubstr("runs without NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS, NVCC_CCBIN"));
        EXPECT_GT(count_lines(toolkit / "environment", "PATH="), 0);
        EXPECT_EQ(count_lines(toolkit / "environment", "injected-value"), 0);
    }
}

}  // namespace
}  // namespace miscue::test
