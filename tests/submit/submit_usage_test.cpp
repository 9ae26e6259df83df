// What `miscue submit` refuses before it asks Slurm, whose clients are empty scripts here.
#include "tests/cli/sandbox.hpp"

namespace miscue::test {
namespace {

class SubmitUsage : public Sandbox {
protected:
    SubmitUsage() {
        variables["PATH"] = root;
        for (const char* name : {"sbatch", "squeue", "scancel"}) {
            write_file(root / name, "#!/bin/sh\n");
            fs::permissions(root / name, fs::perms::owner_all);
        }
    }

    void expect_refusal(Words words, const std::string& message, int status = 2) const {
        words.insert(words.begin(), "submit");
        const ProcessResult result = miscue(words);
        EXPECT_THAT(result, exits_with(status));
        EXPECT_THAT(result.output, testing::HasSubstr(message));
    }

    const Words valid{"--shards", "2", "--", "run"};
};

TEST_F(SubmitUsage, NamesWhatIsWrongWithTheCommand) {
    expect_refusal({"--", "run"}, "`--shards` must be");
    expect_refusal({"--shards", "2"}, "no command");
    expect_refusal({"--shards", "2", "--", "check", "a.cu"}, "`check` is not a command that");
    expect_refusal({"--shards", "2", "--", "run", "--shard=1/2"}, "sets `--shard`");
    expect_refusal({"--shards", "2", "--sbatch=--array=1-9", "--", "run"}, "`--array=1-9` cannot");
    expect_refusal({"--shards", "2", "--sbatch", "-p gpu", "--", "run"}, "not one option");
    expect_refusal({"--shards", "2", "--sbatch", "job.sh", "--", "run"}, "not one option");
    fs::remove(root / "sbatch");
    expect_refusal(valid, "`sbatch` is not on PATH", 3);
    EXPECT_FALSE(fs::exists(root / "miscue-out"));
}

TEST_F(SubmitUsage, LeavesAloneWhatItCannotRead) {
    const fs::path shards = root / "miscue-out/shards";
    create_folders(shards);
    write_file(shards / "1", "mine");
    expect_refusal(valid, "did not write");
    for (const char* record : {"{\"schema\": 1, \"ident", "{\"schema\": 2}"}) {
        write_file(shards / "submission.json", record);
        expect_refusal(valid, "submission.json`");
        EXPECT_EQ(read_file(shards / "submission.json"), record);
    }
    EXPECT_EQ(read_file(shards / "1"), "mine");
}

}  // namespace
}  // namespace miscue::test
