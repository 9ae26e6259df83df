// Paths that a shell would split or expand, everywhere at once. They work, and nothing is executed.
#include <fmt/core.h>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class OddPaths : public WithNvcc<Sandbox> {
protected:
    void SetUp() override {
        WithNvcc::SetUp();
        if (IsSkipped()) return;
        // A name cannot hold a slash, so what must not run is a program on PATH.
        create_folders(root / "bin");
        write_file(root / "bin/mark", fmt::format("#!/bin/sh\n: >{}/executed\n", root.string()));
        fs::permissions(root / "bin/mark", fs::perms::owner_all);
        variables["PATH"] = join({root / "bin", variables["PATH"]}, ":");
        variables["TMPDIR"] = folder;
        create_folders(folder / odd);
        copy_toolkit();
    }

    void TearDown() override { EXPECT_FALSE(fs::exists(root / "executed")); }

    [[nodiscard]] ProcessResult in_folder(const Words& words) const {
        Command made = command({});
        made.words = words;
        made.folder = folder;
        return run_process(made, Seconds(540));
    }

    [[nodiscard]] ProcessResult odd_miscue(Words words) const {
        words.insert(words.begin() + 1, {"--toolkit", toolkit, "--cache-dir", odd + ".cache",
                                         "--engine", "ptx", "--arch", "sm_90"});
        words.insert(words.begin(), program);
        return in_folder(words);
    }

    /// Its thread 1 writes out of bounds.
    void write_program() const {
        write_file(folder / odd / "störe.h",
                   "__global__ void store(int* p) { p[threadIdx.x] = 1; }\n");
        write_file(folder / source,
                   "#include <störe.h>\n"
                   "int main() {\n"
                   "  int* p; cudaMalloc(&p, sizeof *p);\n"
                   "  store<<<1, 2>>>(p);\n"
                   "  return cudaDeviceSynchronize();\n"
                   "}\n");
    }

    const std::string odd = "a b, 'c' \"d\" $(mark) `mark`; ж日本";
    const std::string source = odd + ".cu";
    const fs::path folder = root / odd;
    const fs::path toolkit = folder / "toolkit";

private:
    /// nvcc itself is copied, since a link to it would be followed. The rest is links.
    void copy_toolkit() const {
        const fs::path bin = inspect_toolkit(nvcc).real_folder;
        create_folders(toolkit / "bin");
        fs::copy_file(bin / "nvcc", toolkit / "bin/nvcc");
        for (const auto& [from, to] :
             {std::pair{bin, toolkit / "bin"}, {bin.parent_path(), toolkit}}) {
            for (const fs::path& entry : fs::directory_iterator(from)) {
                if (!fs::exists(to / entry.filename()))
                    fs::create_symlink(entry, to / entry.filename());
            }
        }
    }
};

TEST_F(OddPaths, CheckNamesTheRealFile) {
    write_program();
    const ProcessResult result = odd_miscue(
        {"check", source, "--json", "--", "-I", replaced(replaced(odd, ",", "\\,"), "\"", "\\\"")});
    ASSERT_THAT(result, exits_with(1));
    const Json answer = Json::parse(result.output);
    EXPECT_EQ(answer["cause"], "out-of-bounds");
    EXPECT_THAT(answer["location"].get<std::string>(), testing::EndsWith(odd + "/störe.h:1"));
}

TEST_F(OddPaths, AKernelCaseIsBuiltOnceAndCached) {
    const Words words{"run",   "--filter", "struct_split/original", "--profile", "debug",
                      "--out", odd};
    ASSERT_THAT(odd_miscue(words), exits_with(0));
    EXPECT_THAT(odd_miscue(words).output, HasSubstr("(0 compiles"));
    EXPECT_EQ(count_lines(folder / odd / "results.jsonl", "\"pass\""), 1);
}

TEST_F(OddPaths, TheCommandThatReproducesAFindingDoes) {
    write_file(folder / source, "int main() { return 1; }\n");
    const ProcessResult first = odd_miscue({"run", source, "--profile", "default", "--out", odd});
    ASSERT_THAT(first, exits_with(1));
    constexpr std::string_view label = "reproduce: ";
    ASSERT_THAT(first.output, HasSubstr(std::string(label)));
    const std::string rest = first.output.substr(first.output.find(label) + label.size());
    EXPECT_THAT(in_folder({"/bin/sh", "-c", rest.substr(0, rest.find('\n'))}), exits_with(1));
    EXPECT_EQ(count_lines(folder / odd / "rerun/results.jsonl", "\"wrong-result\""), 1);
}

TEST_F(OddPaths, AFaultIsReducedAndBundledAndItsScriptShowsIt) {
    fs::copy_file(MISCUE_SOURCE_DIR "/cases/known/typedef-struct-dtor.cu", folder / source);
    const ProcessResult result = odd_miscue(
        {"bundle", source, "--time", "1", "--out", odd + ".bug", "--", "-std=c++20", "-c"});
    if (result.output.starts_with("blame: none")) GTEST_SKIP() << "this toolkit builds it";
    ASSERT_THAT(result, exits_with(0));
    EXPECT_TRUE(fs::exists(folder / (odd + ".bug.tar.gz")));

    const Words script{"/bin/sh", odd + ".bug/repro.sh"};
    variables["NVCC"] = nvcc;
    EXPECT_THAT(in_folder(script), exits_with(1));
    variables["NVCC"] = toolkit / "bin/nvcc";
    EXPECT_THAT(in_folder(script).output, HasSubstr("a shell would expand the path of nvcc"));
}

}  // namespace
}  // namespace miscue::test
