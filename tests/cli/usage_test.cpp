// Flags, miscue.toml and `miscue list`.
#include "tests/cli/sandbox.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

struct Mistake {
    const char* name;
    Words flags;
    std::string config;
    std::string message;
};

class Mistakes : public FakeMachine, public testing::WithParamInterface<Mistake> {};

TEST_P(Mistakes, ExitWith2AndLeaveEarlierResultsAlone) {
    create_folders(root / "miscue-out");
    write_file(root / "miscue-out/results.jsonl", "earlier");
    if (!GetParam().config.empty()) write_file(root / "miscue.toml", GetParam().config);
    const ProcessResult result = run(GetParam().flags);
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr(GetParam().message));
    EXPECT_EQ(read_file(root / "miscue-out/results.jsonl"), "earlier");
    EXPECT_EQ(builds(), 0);
}

std::vector<Mistake> mistakes() {
    return {
        {"arch", {"--arch", "sm90"}, "", "unknown arch `sm90`\nhelp: did you mean `sm_90`?"},
        {"bare_arch", {"--arch", "90"}, "", "did you mean `sm_90`?"},
        {"profile", {"--profile", "ptxas-01"}, "", "did you mean `ptxas-O1`?"},
        {"flag", {"--fliter=x"}, "", "unknown flag `--fliter`\nhelp: did you mean `--filter`?"},
        {"flag_with_value", {"--suit", "full"}, "", "did you mean `--suite`?"},
        {"suite", {"--suite", "ful"}, "", "did you mean `full`?"},
        {"engine", {"--engine", "GPU"}, "", "did you mean `gpu`?"},
        {"jobs", {"-j", "0"}, "", "`jobs` must be a whole number above 0"},
        {"missing_value", {"--out"}, "", "--out"},
        {"toolkit", {"--toolkit", "/no/such/place"}, "", "no toolkit at `/no/such/place`"},
        {"missing_config", {"--config", "none.toml"}, "", "cannot read `none.toml`"},
        {"key", {}, "\ncache_dir = 'c'", "--> miscue.toml:2:1\nhelp: did you mean `cache-dir`?"},
        {"profile_key", {}, "[profile.mine]\nflag = ['-G']", "did you mean `flags`?"},
        {"type", {}, "jobs = 'many'", "`jobs` must be a number\n  --> miscue.toml:1:8"},
        {"syntax", {}, "archs = [\"sm_90\"\njobs = 2", "bad TOML"},
        {"newer_schema", {}, "schema = 2\nnovel = 1", "reads only `schema = 1`"},
        {"utf16", {}, std::string("\xff\xfej\0o\0", 6), "save it as UTF-8"},
        {"shipped_name", {}, "[profile.debug]\nflags = []", "is a shipped profile"},
        {"shell_text", {}, "[profile.mine]\nflags = ['-DX=$(id)']", "is not safe"},
        {"options_file", {}, "[profile.mine]\nflags = ['-optf=more']", "not checked"},
        {"nvcc_flag",
         {"--profile", "mine"},
         "[profile.mine]\nflags = ['-lineinf']",
         "unknown nvcc flag `-lineinf`\n  --> miscue.toml:2:9\nhelp: did you mean `-lineinfo`?"},
    };
}

INSTANTIATE_TEST_SUITE_P(Usage, Mistakes, testing::ValuesIn(mistakes()),
                         [](const auto& named) { return named.param.name; });

using Usage = FakeMachine;

TEST_F(Usage, AnUnknownCommandGetsTheNearest) {
    const ProcessResult result = miscue({"doctr"});
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr("did you mean `doctor`?"));
    EXPECT_THAT(miscue({}), exits_with(2));
    EXPECT_THAT(miscue({"run", "--help"}), exits_with(0));
}

TEST_F(Usage, AFilterThatSelectsNothingexits_with3) {
    const ProcessResult result = run({"--filter", "struct_split", "--filter", "struct_splat/*"});
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("did you mean `struct_split/*`?"));
}

TEST_F(Usage, AToolkitPathThatAShellWouldExpandIsNeverRun) {
    fs::rename(toolkit, root / "$(id)");
    const ProcessResult result = run({"--toolkit", root / "$(id)"});
    EXPECT_THAT(result, exits_with(2));
    EXPECT_THAT(result.output, HasSubstr("is not safe"));
}

TEST_F(Usage, NorIsOneBehindAWrapper) {
    fs::rename(toolkit, root / "$(id)");
    write_file(root / "nvcc",
               "#!/bin/sh\nexec " + shell_command({root / "$(id)/bin/nvcc"}) + " \"$@\"\n");
    fs::permissions(root / "nvcc", fs::perms::owner_all);
    EXPECT_THAT(run({"--toolkit", root / "nvcc"}), exits_with(2));
}

TEST_F(Usage, AToolkitIsFoundByVersionOrPathAndCountsOnce) {
    variables["PATH"] = (toolkit / "bin").string() + ":" + variables["PATH"];
    fs::create_symlink(toolkit / "bin/nvcc", root / "link");
    ASSERT_THAT(run({"--toolkit", "13.0.1", "--toolkit", "link", "--toolkit", toolkit}),
                exits_with(0));
    EXPECT_EQ(count_by("toolkit"), (Counts{{"13.0.1", case_count}}));
}

TEST_F(Usage, TheConfigFileAddsProfilesAndFlagsWinOverIt) {
    create_folders(root / "project");
    write_file(root / "project/miscue.toml",
               "\xEF\xBB\xBFschema = 1\r\ntoolkits = ['../toolkit']\r\narchs = ['sm_75']\r\n"
               "cache-dir = 'cache'\r\njobs = 1\r\n[profile.mine]\r\nflags = ['-DL=1\\,2']\r\n");
    ASSERT_THAT(miscue({"run", "--config", "project/miscue.toml", "--arch", "sm_90"}),
                exits_with(0));
    EXPECT_EQ(count_by("arch"), (Counts{{"sm_90", 4 * case_count}}));
    EXPECT_EQ(count_by("profile")["mine"], case_count);
    EXPECT_EQ(builds("-DL=1\\,2 -ptx"), 3);  // Two batches and the control.
    EXPECT_TRUE(fs::exists(root / "project/cache/builds"));
}

TEST_F(Usage, ListShowsCasesProfilesTheMatrixAndASource) {
    EXPECT_EQ(miscue({"list", "cases"}).output, join(names, "\n") + "\n");
    EXPECT_THAT(miscue({"list", "profiles"}).output, HasSubstr("-Xptxas -O0"));
    const std::string matrix = miscue({"list", "matrix", "--toolkit", toolkit}).output;
    EXPECT_THAT(matrix, testing::ContainsRegex("sm_90 +ptxas-O1 +gpu"));
    EXPECT_THAT(matrix, testing::ContainsRegex("sm_75 +debug +ptx"));
    EXPECT_THAT(matrix, testing::ContainsRegex("sm_75 +ptxas-O1 +not-run"));
    EXPECT_THAT(miscue({"list", "--source", names[0]}).output, HasSubstr("void " + kernels[0]));
    EXPECT_THAT(miscue({"list", "--source", "struct_split/orignal"}).output,
                HasSubstr("did you mean `struct_split/original`?"));
    EXPECT_EQ(builds(), 0);
}

TEST_F(Usage, ADamagedManifestIsNamed) {
    write_file(root / "install/share/miscue/cases/manifest.json", R"({"schema": 1, "cases": [{)");
    const ProcessResult result = run();
    EXPECT_THAT(result, exits_with(3));
    EXPECT_THAT(result.output, HasSubstr("manifest.json"));
}

}  // namespace
}  // namespace miscue::test
