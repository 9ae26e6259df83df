#include "runner/fuzz/ledger.hpp"

#include <gmock/gmock.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/text.hpp"

namespace miscue::fuzz {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class LedgerFile : public testing::Test {
protected:
    LedgerFile() {
        const Symptom symptom{.verdict = Verdict::wrong_result,
                              .stage = Blame::cicc,
                              .differences = {{"out", 3, "1", "2"}}};
        ledger.leads = {{.request = {~0ULL, {"loop"}, 90}, .symptom = symptom}};
        ledger.specimens = {
            {.seed = 1, .cause = 0, .review = {.done = true}},
            {.seed = 2, .symptom = symptom, .cause = 0, .review = {true, true, Blame::cicc}},
            {.seed = 3, .cause = 1, .review = {.done = true}},
            {.seed = 4, .cause = 2}};
        write_ledger(file, ledger);
    }

    void expect_refusal(const std::string& text, const std::string& why) {
        write_file(file, text);
        EXPECT_THAT([&] { read_ledger(file); },
                    ThrowsMessage<UsageError>(AllOf(HasSubstr(file), HasSubstr(why))));
        EXPECT_EQ(read_file(file), text);
    }

    TempFolder folder;
    fs::path file = folder.path() / "campaign.json";
    Ledger ledger{.seed = 7, .shard = {2, 3}, .next_batch = 11};
};

TEST_F(LedgerFile, ComesBackWhole) {
    const Ledger read = read_ledger(file).value();
    EXPECT_EQ(read.next_batch, 11);
    EXPECT_EQ(read.leads.at(0).request.seed, ~0ULL);
    EXPECT_THAT(read.findings(), ElementsAre(&read.specimens.at(1)));
    EXPECT_THAT(read.doubts(), ElementsAre(&read.specimens.at(2)));
    EXPECT_EQ(read.open_count(), 2);
    write_ledger(folder.path() / "again", read);
    EXPECT_EQ(read_file(folder.path() / "again"), read_file(file));
}

TEST_F(LedgerFile, KeepsEachOtherShapeOfAFindingInSight) {
    ledger.specimens.push_back({.seed = 5, .features = {"loop"}, .cause = 0});
    ledger.specimens.push_back({.seed = 6, .features = {"loop"}, .cause = 0});
    ledger.specimens.push_back({.seed = 7, .features = {"loop"}, .cause = 1});
    EXPECT_THAT(ledger.look_alikes(), ElementsAre(&ledger.specimens.at(4)));
}

TEST_F(LedgerFile, ThatIsDamagedOrNewerIsNamedAndLeftAlone) {
    const std::string text = read_file(file);
    expect_refusal(text.substr(0, text.size() / 2), "cut off");
    expect_refusal(replaced(text, "\"cicc\"", "\"gcc\""), "unknown word");
    expect_refusal(replaced(text, "\"schema\":1", "\"schema\":2"), "format 2");
}

TEST_F(LedgerFile, OfAnotherLanguageKeepsItsFindingsButNotItsSeeds) {
    write_file(file, replaced(read_file(file), "\"language\":", "\"language\":9"));
    const Ledger read = read_ledger(file).value();
    EXPECT_EQ(read.findings().size(), 1);
    EXPECT_TRUE(read.leads.empty());
    EXPECT_EQ(read.counts.dropped, 1);
}

}  // namespace
}  // namespace miscue::fuzz
