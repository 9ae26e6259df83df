// `miscue bisect` as a user runs it, with fake toolkits.
#include "tests/bisect/bisecting.hpp"

namespace miscue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class FakeToolkits : public Bisecting {
protected:
    FakeToolkits() { write_file(root / "app.cu", "__global__ void app() {}\n"); }

    /// The rules are those of fake_nvcc.cpp. Only a build from source has `--keep`.
    void add(const std::string& version, const Words& rules = {}) {
        const fs::path toolkit = roots.emplace_back(root / version);
        create_folders(toolkit / "bin");
        fs::copy_file(build_folder() / "bin/fake_nvcc", toolkit / "bin/nvcc");
        write_file(toolkit / "bin/nvcc.profile", version);
        write_file(toolkit / "version", version);
        write_file(toolkit / "rules", join(rules, "\n"));
    }

    [[nodiscard]] Json compile_only(int status) const {
        return bisect_json({"app.cu"}, {"-c"}, status);
    }
};

TEST_F(FakeToolkits, GiveRangesForEachSignatureInTheOrderOfVersions) {
    add("12.10.1", {"crash --keep"});
    add("12.0.1", {"crash --keep"});
    add("12.9.1");
    add("12.4.1", {"abort --keep"});
    add("12.1.1");
    const Json result = compile_only(1);
    EXPECT_EQ(result["schema"], 1);
    EXPECT_THAT(column(result["toolkits"], "version"),
                ElementsAre("12.0.1", "12.1.1", "12.4.1", "12.9.1", "12.10.1"));
    EXPECT_THAT(column(result["toolkits"], "signature"),
                ElementsAre("compiler-crash:cicc:SIGSEGV", "", "compiler-crash:cicc:SIGABRT", "",
                            "compiler-crash:cicc:SIGSEGV"));
    EXPECT_THAT(column(result["not_tried"], "version"),
                ElementsAre("12.2", "12.3", "12.5", "12.6", "12.8"));

    const Json& segfault = result["findings"][0];
    EXPECT_EQ(segfault["ranges"], Json::parse(R"([
        {"first": "12.0.1", "last": "12.0.1", "clear_before": null, "clear_after": "12.1.1",
         "unknown": []},
        {"first": "12.10.1", "last": "12.10.1", "clear_before": "12.9.1", "clear_after": null,
         "unknown": []}])"));
    EXPECT_THAT(column(segfault["unknown"], "version"), testing::Contains("12.4.1"));
    EXPECT_EQ(segfault["stage"]["status"], "confirmed");
    EXPECT_EQ(segfault["guard"]["true_on_newer"], true);
    EXPECT_EQ(result["findings"][1]["guard"]["also_true_on"],
              Json({"12.2", "12.3", "12.5", "12.6", "12.8"}));
    EXPECT_EQ(result["findings"][1]["guard"]["true_on_newer"], false);
}

TEST_F(FakeToolkits, ThatCannotBeTriedAreNeitherGoodNorBad) {
    add("12.0.1", {"new-host"});
    add("12.1.1", {"unknown -lineinfo"});
    add("12.2.1", {"crash --keep"});
    add("12.3.1", {"reject"});
    add("12.4.1", {"disk-full"});
    add("12.5.1");
    const Json result = bisect_json({"app.cu"}, {"-c", "-lineinfo"}, 1);
    EXPECT_THAT(
        column(result["toolkits"], "verdict"),
        ElementsAre("not-run", "unsupported", "compiler-crash", "unsupported", "not-run", "pass"));
    EXPECT_THAT(column(result["not_tried"], "reason"),
                ElementsAre(HasSubstr("unsupported GNU version"), HasSubstr("`-lineinfo`"),
                            HasSubstr("even an empty kernel"), HasSubstr("writing file")));
    ASSERT_EQ(result["findings"].size(), 1);
    EXPECT_EQ(result["findings"][0]["affected"], Json({"12.2.1"}));
    EXPECT_EQ(result["findings"][0]["clear"], Json({"12.5.1"}));
}

TEST_F(FakeToolkits, AreAllTriedIfNoneIsNamedAndABrokenOneIsListed) {
    add("12.8.1", {"no-host --dryrun"});
    add("12.9.1");
    variables["PATH"] = join({roots[1] / "bin", roots[0] / "bin", variables["PATH"]}, ":");
    roots.clear();
    const Json toolkits = compile_only(0)["toolkits"];
    EXPECT_THAT(toolkits, testing::Contains(testing::Truly([](const Json& row) {
                    return row["version"] == "12.8.1" && row["verdict"] == "not-run";
                })));
    EXPECT_THAT(column(toolkits, "version"), testing::Contains("12.9.1"));
}

TEST_F(FakeToolkits, ThatCrashNowAndThenAreFlakyAndAllAreRepeated) {
    add("12.8.1");
    add("12.9.1", {"crash-every:3 --keep"});
    add("13.0.1", {"crash --keep"});
    const Json result = bisect_json({"app.cu", "--repeat", "3"}, {"-c"}, 1);
    EXPECT_THAT(column(result["toolkits"], "verdict"),
                ElementsAre("pass", "flaky", "compiler-crash"));
    EXPECT_EQ(result["toolkits"][0]["tries"], 5);
    EXPECT_EQ(result["toolkits"][1]["signature"], "compiler-crash:cicc:SIGSEGV");
    EXPECT_EQ(result["findings"][0]["affected"], Json({"12.9.1", "13.0.1"}));
    EXPECT_EQ(result["findings"][0]["flaky"], Json({"12.9.1"}));
}

TEST_F(FakeToolkits, AreNotBlamedForASingleCrash) {
    add("12.8.1");
    add("12.9.1", {"crash-once"});
    const Json result = compile_only(1);
    EXPECT_THAT(column(result["toolkits"], "verdict"), ElementsAre("pass", "flaky"));
    EXPECT_EQ(result["findings"][0]["blame"], "undecided");
    EXPECT_TRUE(result["findings"][0]["guard"].is_null());
}

TEST_F(FakeToolkits, ThatAllPassSayWhatWasNotRun) {
    add("12.8.1");
    add("12.9.1");
    const ProcessResult result = bisect({"app.cu"}, {"-c"});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output, HasSubstr("nothing was run"));
    EXPECT_THAT(result.output, Not(HasSubstr("#if")));
}

TEST_F(FakeToolkits, GiveNoPassIfNoneCouldBeTried) {
    add("12.0.1", {"new-host"});
    const ProcessResult result = bisect({"app.cu"}, {"-c"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("no toolkit could be tried"));
}

TEST_F(FakeToolkits, MakeBadUsageOfWhatAllOfThemRefuse) {
    add("12.8.1");
    add("12.9.1");
    const ProcessResult typo = bisect({"app.cu"}, {"-c", "-lineinf"});
    EXPECT_THAT(typo, exits_with(2));
    EXPECT_THAT(typo.output, HasSubstr("did you mean `-lineinfo`"));
    EXPECT_THAT(bisect({"absent.cu"}, {"-c"}), exits_with(2));
    EXPECT_THAT(bisect({"app.cu", "--repeat", "0"}, {"-c"}), exits_with(2));
}

}  // namespace
}  // namespace miscue::test
