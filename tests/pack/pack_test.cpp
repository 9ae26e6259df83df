// Kernel cases from a pack, with the fake toolkit gone and the fake driver left.
#include "runner/pack/pack.hpp"
#include "runner/pack/archive.hpp"
#include "tests/cli/verdicts.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Packed : public FakeMachine {
protected:
    [[nodiscard]] ProcessResult pack(Words more = {}) const {
        more.insert(more.end(), {"-o", "toy.pack"});
        Words words = run_arguments(more);
        words.front() = "pack";
        return miscue(words);
    }

    void leave_only_the_driver() {
        for (const char* folder : {"toolkit", ".cache", "install/share"})
            fs::remove_all(root / folder);
        variables["PATH"] = "";
    }

    [[nodiscard]] ProcessResult run_pack(Words more = {}) const {
        more.insert(more.begin(), {"run", "--pack", "toy.pack"});
        return miscue(more);
    }

    const Words matrix{"--profile", "default", "--profile", "ptxas-O1", "--profile",
                       "rdc",       "--arch",  "sm_90",     "--arch",   "sm_75"};
};

TEST_F(Packed, GivesTheVerdictsOfALocalRun) {
    set_rules({"lie:wrong " + kernels[1], "lie:fault " + kernels[2], "crash -O1 " + kernels[4],
               "reject -rdc=true " + kernels[0], "crash sm_75 " + kernels[3] + " " + kernels[7]});
    ASSERT_THAT(run(matrix), exits_with(1));
    const Words local = verdicts_in(root / "miscue-out");
    for (const char* verdict :
         {"pass", "wrong-result", "runtime-fault", "compiler-crash", "rejected"}) {
        EXPECT_GT(count_by("verdict")[verdict], 0) << verdict;
    }
    const int launches = driver_events("launch");
    ASSERT_THAT(pack(matrix), exits_with(0));
    EXPECT_EQ(driver_events("launch"), launches);

    leave_only_the_driver();
    ASSERT_THAT(miscue({"run", "toy.pack"}), exits_with(1));
    EXPECT_EQ(verdicts_in(root / "miscue-out"), local);
    EXPECT_TRUE(fs::is_empty(root / "tmp"));
}

TEST_F(Packed, ConfirmsAFailureOnlyIfItHoldsThePlainBuild) {
    set_rules({"lie:wrong " + kernels[1], "lie:wrong " + kernels[2] + " " + kernels[3]});
    ASSERT_THAT(pack(), exits_with(0));
    EXPECT_EQ(builds("-G -cubin"), 2);
    ASSERT_THAT(run_pack(), exits_with(1));
    EXPECT_EQ(cell_of(names[1])["confirmation"], "not-tried");
    EXPECT_THAT(cell_of(names[1])["evidence"].get<std::string>(), HasSubstr("unoptimised PTX"));

    ASSERT_THAT(pack({"--confirm"}), exits_with(0));
    leave_only_the_driver();
    ASSERT_THAT(run_pack(), exits_with(1));
    EXPECT_EQ(cell_of(names[1])["confirmation"], "confirmed");
    EXPECT_EQ(cell_of(names[2])["confirmation"], "batch-only");
}

TEST_F(Packed, IsNarrowedByFlagsAndByTheCommandOfAFinding) {
    set_rules({"lie:wrong " + kernels[5]});
    ASSERT_THAT(pack(matrix), exits_with(0));
    leave_only_the_driver();
    ASSERT_THAT(run_pack({"--filter", names[5], "--profile", "rdc", "--arch", "sm_90", "--toolkit",
                          "13.0"}),
                exits_with(1));
    const std::string again = cell_of(names[5])["command"];

    EXPECT_THAT(run_pack({"--toolkit", "13.1"}).output, HasSubstr("it has `13.0.1`"));
    EXPECT_THAT(run_pack({"--profile", "debug"}), exits_with(2));
    EXPECT_THAT(run_pack({"--arch", "sm_80"}), exits_with(2));
    EXPECT_THAT(run_pack({"--filter", "growcut"}), exits_with(3));
    EXPECT_THAT(run_pack({"--only", "programs"}), exits_with(3));
    EXPECT_THAT(run_pack({"toy.pack"}), exits_with(2));

    program = "/bin/sh";
    EXPECT_THAT(miscue({"-c", again}), exits_with(1));
    EXPECT_EQ(count_lines(root / "miscue-out/rerun/results.jsonl"), 1);
}

TEST_F(Packed, HoldsOnlyWhatWasSelected) {
    ASSERT_THAT(pack({"--filter", names[2], "--also", names[0]}), exits_with(0));
    leave_only_the_driver();
    ASSERT_THAT(run_pack(), exits_with(0));
    EXPECT_EQ(count_by("case"), (Counts{{names[0], 1}, {names[2], 1}}));
    EXPECT_THAT(run_pack({"--filter", names[3]}), exits_with(3));
}

TEST_F(Packed, ShardsOfAPackMergeWithThoseOfALocalRun) {
    ASSERT_THAT(run({"--out", "whole"}), exits_with(0));
    ASSERT_THAT(run({"--shard", "1/2", "--out", "one"}), exits_with(0));
    ASSERT_THAT(pack(), exits_with(0));
    leave_only_the_driver();
    ASSERT_THAT(run_pack({"--shard", "2/2", "--out", "two"}), exits_with(0));
    ASSERT_THAT(miscue({"merge", "one", "two"}), exits_with(0));
    EXPECT_EQ(verdicts_in(root / "miscue-out"), verdicts_in(root / "whole"));
}

TEST_F(Packed, TroubleWithTheMachineLeavesTheOldPack) {
    ASSERT_THAT(pack(), exits_with(0));
    const std::string before = read_file(root / "toy.pack");
    set_rules({"disk-full " + kernels[4]});
    EXPECT_THAT(pack({"--cache-dir", "fresh"}), exits_with(3));
    EXPECT_EQ(read_file(root / "toy.pack"), before);
}

TEST_F(Packed, ADamagedOneIsNamedAndTheLastResultsStay) {
    ASSERT_THAT(pack(), exits_with(0));
    ASSERT_THAT(run_pack(), exits_with(0));
    const std::string whole = read_file(root / "toy.pack");
    for (const std::string& bytes :
         {whole.substr(0, whole.size() / 2), std::string(), whole.substr(1)}) {
        write_file(root / "toy.pack", bytes);
        const ProcessResult result = miscue({"run", "toy.pack"});
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr("`toy.pack`"));
        EXPECT_EQ(count_by("verdict"), (Counts{{"pass", case_count}}));
    }
}

TEST_F(Packed, NoFileIsUnpackedOutsideItsFolder) {
    for (const std::string& name :
         Words{"../../escaped", "files/../../../escaped", root / "escaped"}) {
        ArchiveWriter writer(root / "toy.pack");
        writer.finish(encode_contents({.files = {{name, writer.add("text")}}}));
        const ProcessResult result = run_pack();
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr("lies outside"));
        EXPECT_FALSE(fs::exists(root / "escaped"));
    }
}

TEST_F(Packed, ALinkIsPackedAsItsContentsAndNoneIsUnpacked) {
    const std::string text = "// miscue-case: 1\n// flags: -c\n__global__ void k() {}\n";
    write_file(root / "outside.cu", text);
    create_folders(root / "cases");
    fs::create_symlink("../outside.cu", root / "cases/link.cu");
    ASSERT_THAT(pack({"cases/link.cu"}), exits_with(0));

    write_file(root / "outside.cu", "edited since");
    const Pack opened(root / "toy.pack");
    for (const auto& entry : fs::recursive_directory_iterator(opened.folder())) {
        EXPECT_FALSE(entry.is_symlink()) << entry.path();
    }
    EXPECT_EQ(read_file(opened.unpacked(root / "cases/link.cu")), text);
    EXPECT_EQ(read_file(root / "outside.cu"), "edited since");
}

TEST_F(Packed, NoProgramsFolderLiesOutsideEither) {
    for (const char* folder : {"../../../outside", "/../../outside", "a/../../outside"}) {
        EXPECT_EQ(packed_path(folder), "files/outside");
    }
}

}  // namespace
}  // namespace miscue::test
