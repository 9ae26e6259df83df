// `miscue submit` against a real Slurm, with the fake toolkit and driver on its node.
#include <csignal>
#include <future>
#include <optional>

#include <fmt/core.h>

#include "runner/matrix/toolkit_search.hpp"
#include "tests/cli/verdicts.hpp"
#include "tests/submit/private_slurm.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class OnSlurm : public FakeMachine {
protected:
    void SetUp() override {
        if (const std::string obstacle = PrivateSlurm::obstacle(); !obstacle.empty()) {
            GTEST_SKIP() << obstacle;
        }
    }

    void start_slurm(const std::string& settings = "") {
        variables["SLURM_CONF"] = slurm.emplace(settings).configuration();
    }

    [[nodiscard]] Words submission(Words own, const Words& more = {}) const {
        own.insert(own.begin(), {"submit", "--shards", "4", "--out", out});
        own.emplace_back("--");
        for (const Words& part : {run_arguments(matrix), more}) {
            own.insert(own.end(), part.begin(), part.end());
        }
        return own;
    }

    /// Makes the one shard that has the large batch under `-G` wait for ever.
    void hang_one_shard(Words rules = {}) const {
        rules.push_back("hang -G " + kernels[4]);
        set_rules(rules);
    }

    /// The task that is left when the other three have ended.
    std::string await_hanging_task() {
        std::string tasks;
        EXPECT_TRUE(comes_true([&] {
            tasks = slurm->ask({"squeue", "--noheader", "--array", "--format=%i"});
            return fs::exists(toolkit / "hanging") && split(tasks, '\n').size() == 1;
        }));
        return tasks;
    }

    /// Puts a script in front of a client, for miscue alone.
    void wrap_client(const std::string& name, const std::string& lines) {
        create_folders(root / "wrappers");
        write_file(root / "wrappers" / name,
                   fmt::format("#!/bin/sh\n{}\nexec {} \"$@\"\n", lines,
                               find_program(name, environment_value("PATH")).value().string()));
        fs::permissions(root / "wrappers" / name, fs::perms::owner_all);
        variables["PATH"] = fmt::format("{}/wrappers:{}", root.string(), environment_value("PATH"));
    }

    std::optional<PrivateSlurm> slurm;
    const std::string out = "it's 100%a $(touch pwned)\n#SBATCH --partition=none";
    const Words matrix{"--profile", "default", "--profile", "debug", "--profile",       "no-fmad",
                       "--profile", "rdc",     "-j",        "1",     "--build-timeout", "900"};
};

TEST_F(OnSlurm, FourShardsOneOfThemKilledMergeToTheVerdictsOfOneLocalRun) {
    start_slurm();
    const Words faults{"lie:wrong " + kernels[1], "crash -fmad=false " + kernels[6]};
    hang_one_shard(faults);
    wrap_client("squeue", "mkdir failed-once 2>/dev/null && echo 'Socket timed out' && exit 1");
    variables["SQUEUE_USERS"] = "nobody";
    auto submitted = std::async(std::launch::async, [&] {
        return miscue(submission({"--sbatch", "--time=30"}, {"--cache-dir", "`touch pwned`; \"x"}));
    });
    const std::string task = await_hanging_task();
    set_rules(faults);
    slurm->ask({"scancel", "--signal=KILL", "--full", task});

    const ProcessResult result = submitted.get();
    ASSERT_THAT(result, exits_with(1));
    EXPECT_THAT(result.output, HasSubstr(fmt::format("shard {}/4 was lost", task.back())));
    EXPECT_THAT(result.output, HasSubstr("Socket timed out; still waiting"));
    // The shards that exit with 1 are not run again.
    EXPECT_EQ(split(slurm->ask({"squeue", "-h", "--array", "--states=all"}), '\n').size(), 5U);
    EXPECT_FALSE(fs::exists(root / "pwned"));
    EXPECT_TRUE(fs::exists(root / "`touch pwned`; \"x/builds"));

    ASSERT_THAT(run(matrix), exits_with(1));
    EXPECT_EQ(verdicts_in(root / out).size(), 4U * case_count);
    EXPECT_EQ(verdicts_in(root / out), verdicts_in(root / "miscue-out"));
}

TEST_F(OnSlurm, AMissingShardIsNamedAndASecondStartRunsOnlyThat) {
    start_slurm("MaxArraySize=2");
    hang_one_shard();
    auto submitted =
        std::async(std::launch::async, [&] { return miscue(submission({"--retries", "0"})); });
    slurm->ask({"scancel", await_hanging_task()});
    const ProcessResult first = submitted.get();
    ASSERT_THAT(first, exits_with(3));
    EXPECT_THAT(first.output, testing::ContainsRegex("error: shard [1-4]/4 is missing"));
    EXPECT_EQ(verdicts_in(root / out).size(), 3U * case_count);

    set_rules({});
    const int launches = driver_events("launch");
    const ProcessResult second = miscue(submission({}));
    ASSERT_THAT(second, exits_with(0));
    EXPECT_THAT(second.output, HasSubstr("keeping 3 finished shards"));
    EXPECT_EQ(driver_events("launch"), launches + case_count);
    EXPECT_EQ(verdicts_in(root / out).size(), 4U * case_count);

    // The next night's answer is its own, whether or not the command is the same.
    for (int night = 0; night < 2; ++night) {
        const ProcessResult other = miscue(submission({}, {"--filter", names[0]}));
        ASSERT_THAT(other, exits_with(0));
        EXPECT_THAT(other.output, Not(HasSubstr("keeping")));
        EXPECT_EQ(verdicts_in(root / out).size(), 4U);
    }
}

TEST_F(OnSlurm, CtrlCCancelsTheJobsAndAHardKillLeavesThemToTheNextStart) {
    start_slurm();
    hang_one_shard();
    Child killed(command(submission({})), {});
    const std::string task = await_hanging_task();
    EXPECT_THAT(miscue(submission({})).output, HasSubstr("another `submit` is using"));
    killed.finish();
    EXPECT_THAT(miscue(submission({"--fresh"})).output, HasSubstr("still writes into"));

    wrap_client("squeue", "touch asked");
    Child interrupted(command(submission({})), {});
    ASSERT_TRUE(comes_true([&] { return fs::exists(root / "asked"); }));
    EXPECT_EQ(await_hanging_task(), task);
    ::kill(interrupted.pid(), SIGINT);
    ASSERT_TRUE(comes_true([&] { return interrupted.has_ended(); }));
    EXPECT_EQ(interrupted.finish().signal, SIGINT);
    EXPECT_TRUE(comes_true([&] { return slurm->ask({"squeue", "--noheader"}).empty(); }));
}

TEST_F(OnSlurm, BadUsageIsNotTriedAgainEvenWithoutArrays) {
    start_slurm("MaxArraySize=0");
    const ProcessResult refused = miscue(submission({"--sbatch=--partition=none"}));
    EXPECT_THAT(refused, exits_with(2));
    EXPECT_THAT(refused.output, HasSubstr("sbatch refuses the job"));

    const ProcessResult mistyped = miscue(submission({}, {"--profile", "degub"}));
    EXPECT_THAT(mistyped, exits_with(2));
    EXPECT_THAT(mistyped.output, HasSubstr("did you mean `debug`?"));
    EXPECT_THAT(mistyped.output, Not(HasSubstr("trying again")));
}

TEST_F(OnSlurm, AScanGetsOneDecisionAndTheShardsOfAFuzzShareASeed) {
    const std::vector<fs::path> installed = installed_nvccs();
    if (installed.empty()) GTEST_SKIP() << "no nvcc is installed";
    const std::string nvcc = installed.front();
    start_slurm();
    program = build_folder() / "bin/miscue";
    variables["FAKE_GPUS"] = "";
    write_file(root / "a.cu", "__global__ void idle() {}\n");
    const Json entry{{"directory", root},
                     {"file", "a.cu"},
                     {"arguments", {nvcc, "-arch=sm_90", "-c", "a.cu", "-o", "a.o"}}};
    write_file(root / "compile_commands.json", Json::array({entry}).dump());
    const ProcessResult scanned =
        miscue({"submit", "--shards", "2", "--", "scan", ".", "--toolkit", nvcc});
    EXPECT_THAT(scanned, exits_with(0));
    EXPECT_THAT(scanned.output, HasSubstr("\ngo for "));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 1}}));

    // A random program may show a real fault.
    EXPECT_THAT(
        miscue({"submit", "--shards", "2", "--out", "fuzzed", "--", "fuzz", "--programs", "2",
                "--time", "60", "--toolkit", nvcc, "--arch", "sm_90", "--profile", "default"}),
        testing::AnyOf(exits_with(0), exits_with(1)));
    EXPECT_TRUE(fs::exists(root / "fuzzed/run.json"));
}

}  // namespace
}  // namespace miscue::test
