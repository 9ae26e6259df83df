// `kill -9` in mid-run, and the same command again.
#include <csignal>
#include <thread>

#include "tests/cli/verdicts.hpp"
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Killed : public EveryCommand {
protected:
    /// Kills the command once a compiler hangs and so many verdicts are on disk.
    void kill_when_stuck(Words arguments, int verdicts) const {
        fs::remove(toolkit / "hanging");
        arguments.insert(arguments.begin() + 1, {"-j", "2"});
        Child child(command(arguments), {});
        const auto deadline = deadline_after(Seconds(120));
        while (count_lines(toolkit / "hanging") < 2 || count_lines(results) != verdicts) {
            ASSERT_LT(Clock::now(), deadline);
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        ASSERT_EQ(child.finish().signal, SIGKILL);
        const std::string orphans = read_file(toolkit / "hanging");
        for (const std::string_view pid : split(orphans, '\n')) {
            ::kill(std::stoi(std::string(pid)), SIGKILL);
        }
    }

    const fs::path results = root / "miscue-out/results.jsonl";
    const fs::path kept = root / "miscue-out/results.killed.jsonl";
};

TEST_F(Killed, ARunResumesFromTheCacheWithTheVerdictsOfAWholeOne) {
    const std::string lie = "lie:wrong " + kernels[6];
    set_rules({lie});
    ASSERT_THAT(run({"--out", "whole", "--cache-dir", "other"}), exits_with(1));

    set_rules({lie, "hang -cubin " + kernels[0]});
    ASSERT_NO_FATAL_FAILURE(kill_when_stuck(run_arguments(), case_count - 1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count - 2}, {"wrong-result", 1}}));
    EXPECT_THAT(miscue({"compare", "whole", "miscue-out"}).output, HasSubstr("did not finish"));

    set_rules({lie});
    const int builds_before = builds();
    EXPECT_THAT(run(), exits_with(1));
    EXPECT_EQ(builds() - builds_before, 1);
    EXPECT_EQ(verdicts_in(root / "miscue-out"), verdicts_in(root / "whole"));
    EXPECT_FALSE(fs::exists(kept));
}

TEST_F(Killed, ItsVerdictsStayUntilARunIsWhole) {
    set_rules({"hang " + kernels[0]});
    ASSERT_NO_FATAL_FAILURE(kill_when_stuck(run_arguments(), case_count - 1));
    const std::string first = read_file(results);
    write_file(results, first + R"({"schema":1,"case":"cut o)");
    for (int again = 0; again < 2; ++again) {
        ASSERT_NO_FATAL_FAILURE(kill_when_stuck(run_arguments({"--filter", names[0]}), 0));
        EXPECT_EQ(read_file(kept), first);
    }
}

TEST_F(Killed, AScanKeepsItsVerdictsAndStartsAgain) {
    Json entries = Json::parse(read_file(root / "compile_commands.json"));
    entries.push_back(Json::parse(replaced(entries[0].dump(), "app.cu", "slow.cu")));
    write_file(root / "compile_commands.json", entries.dump());
    write_file(root / "slow.cu", "__global__ void slow() {}\n");
    set_rules({"hang slow.cu"});
    ASSERT_NO_FATAL_FAILURE(kill_when_stuck(scan(), 1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 1}}));
    set_rules({});
    EXPECT_THAT(miscue(scan()), exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 2}}));
}

TEST_F(Killed, ACampaignKeepsItsLedgerAndResumes) {
    set_rules({"killed"});
    ASSERT_THAT(miscue(fuzz()), exits_with(3));
    const std::string ledger = read_file(root / "campaign/campaign.json");
    set_rules({"hang"});
    ASSERT_NO_FATAL_FAILURE(kill_when_stuck(fuzz(), 0));
    EXPECT_EQ(read_file(root / "campaign/campaign.json"), ledger);
    set_rules({});
    EXPECT_THAT(miscue(fuzz()).output, HasSubstr("resuming seed"));
    EXPECT_EQ(Json::parse(read_file(root / "campaign/campaign.json"))["counts"]["kernels"], 1);
}

}  // namespace
}  // namespace miscue::test
