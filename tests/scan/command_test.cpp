// `miscue scan` with one real nvcc, and a script around it that plays a worse one.
#include "tests/scan/scan_sandbox.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ScanCommand : public WithNvcc<ScanSandbox> {
protected:
    /// It defines `NEWER`. `cases` are those of a shell's `case` on its arguments.
    [[nodiscard]] fs::path newer_nvcc(const std::string& cases = "") const {
        fs::path script = root / "newer/nvcc";
        create_folders(script.parent_path());
        write_file(script, fmt::format("#!/bin/sh\n"
                                       "step() {{ echo \"#\\$ $1 -arch=sm_80\"; }}\n"
                                       "case \"$*\" in\n{}\nesac\nexec {} -DNEWER \"$@\"\n",
                                       cases, shell_command({nvcc})));
        fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
        return script;
    }

    static constexpr const char* crash = "*bad.cu) step ptxas; echo Segmentation fault; exit 139;;";
};

TEST_F(ScanCommand, ANewCrashIsANoGoWithACommandThatRepeatsIt) {
    add_file("bad.cu", plain_kernel);
    const ProcessResult result = scan({nvcc, newer_nvcc(crash)});
    EXPECT_THAT(result, exits_with(1));
    EXPECT_THAT(std::string(split(result.output, '\n').back()), testing::StartsWith("no-go"));
    const Json cell = new_cell("bad.cu");
    EXPECT_EQ(cell["signature"], "compiler-crash:ptxas:SIGSEGV");
    EXPECT_EQ(cell["blame"], "ptxas");
    EXPECT_EQ(read_file(root / "miscue-out" / lines_of("findings.jsonl").at(0).value("repro", "")),
              plain_kernel);

    const ProcessResult again =
        run_process({{"/bin/sh", "-c", cell["command"]}, root}, Seconds(300));
    EXPECT_THAT(again, exits_with(1));
    EXPECT_THAT(again.output, HasSubstr("compiler-crash:ptxas:SIGSEGV"));
}

TEST_F(ScanCommand, AFixOrAnAcceptedFindingIsAGo) {
    add_file("bad.cu", plain_kernel);
    add_file("good.cu", plain_kernel);
    const fs::path newer = newer_nvcc(crash);
    const ProcessResult fixed = scan({newer, nvcc}, {"--json"});
    EXPECT_THAT(fixed, exits_with(0));
    EXPECT_EQ(Json::parse(fixed.output).at("decision"), "go");

    write_file(root / "known.toml",
               "schema = 1\n[[finding]]\nsignature = 'compiler-crash:ptxas:SIGSEGV'\n"
               "toolkits = ['12.0+']\nreason = 'reported'\n");
    EXPECT_THAT(scan({nvcc, newer}, {"--baseline", "known.toml"}), exits_with(0));
    EXPECT_THAT(scan({newer}, {"--baseline", "known.toml"}), exits_with(0));
}

TEST_F(ScanCommand, ACrashThatDoesNotRepeatAccusesNobody) {
    add_file("bad.cu", plain_kernel);
    const fs::path newer = newer_nvcc(fmt::format(
        "*bad.cu) if mkdir {}/once 2>/dev/null; then step cicc; echo Aborted; exit 134; fi;;",
        root.native()));
    EXPECT_THAT(scan({newer}), exits_with(1));
    EXPECT_THAT(new_cell("bad.cu"),
                AllOf(has_field("verdict", "flaky"), has_field("blame", "undecided")));
}

TEST_F(ScanCommand, ATimeoutWithoutAControlAccusesNobody) {
    add_file("bad.cu", plain_kernel);
    EXPECT_THAT(scan({newer_nvcc("*bad.cu) step cicc; sleep 600;;")}, {"--build-timeout", "3"}),
                exits_with(1));
    EXPECT_THAT(new_cell("bad.cu"),
                AllOf(has_field("verdict", "timeout"), has_field("blame", "undecided")));
}

TEST_F(ScanCommand, ARemovedNameOrANewWarningIsANoGoButNotNvccsFault) {
    add_file("removed.cu",
             "#ifndef NEWER\n__device__ int old_api();\n#endif\n"
             "using Type = decltype(old_api());\n");
    add_file("warned.cu",
             "#ifdef NEWER\n[[deprecated]]\n#endif\n__device__ void old_api() {}\n"
             "__global__ void use() { old_api(); }\n",
             {"-Werror", "all-warnings", "-arch=sm_80", "-cubin"});
    EXPECT_THAT(scan({nvcc, newer_nvcc()}), exits_with(1));
    for (const char* name : {"removed.cu", "warned.cu"}) {
        EXPECT_THAT(new_cell(name),
                    AllOf(has_field("verdict", "rejected"), has_field("blame", "source")));
    }
}

TEST_F(ScanCommand, GrowthIsReportedForAKernelWhoseSymbolVaries) {
    add_file("grown.cu",
             "#ifdef NEWER\n#define N 64\n#else\n#define N 32\n#endif\n"
             "namespace { __global__ void turn(int* p) { __shared__ int s[N];\n"
             "s[threadIdx.x] = *p; __syncthreads(); *p = s[p[1]]; } }\n"
             "static auto* const used __attribute__((used)) = turn;\n");
    const ProcessResult result = scan({nvcc, newer_nvcc()});
    EXPECT_THAT(result, exits_with(0));
    EXPECT_THAT(result.output,
                testing::ContainsRegex("shared-bytes +128 -> 256 .*namespace.::turn"));
    EXPECT_THAT(scan({nvcc, newer_nvcc()}, {"--max-growth", "50"}), exits_with(1));
}

TEST_F(ScanCommand, SetUpProblemsAreNoFindingsAndNoGo) {
    add_file("arch.cu", plain_kernel,
             {"-gencode=arch=compute_35,code=sm_35", "-gencode=arch=compute_90a,code=sm_90a",
              "-fatbin"});
    add_file("suffix.cu", plain_kernel, {"-arch=sm_80a", "-cubin"});
    add_file("flag.cu", plain_kernel, {"--no-such-flag", "-c"});
    add_file("host_flag.cu", plain_kernel,
             {"-forward-unknown-to-host-compiler", "--no-such-flag", "-c"});
    add_file("no_host.cu", plain_kernel, {"-ccbin", "/nowhere/g++", "-c"});
    add_file("header.cu", "#include \"generated.h\"\n");
    add_file("library.cu", "#include <cudnn_gone.h>\n");
    add_file("generated.cu", "");
    add_file("disk.cu", plain_kernel);
    add_file("gcc.cu", plain_kernel);
    const fs::path newer = newer_nvcc(
        "*disk.cu) step ptxas; echo 'ptxas fatal   : Internal error: writing file'; exit 255;;\n"
        "*gcc.cu) step gcc; echo 'h.h:1:2: error: #error -- unsupported GNU version!'; exit 1;;");
    EXPECT_THAT(scan({newer}), exits_with(3));
    EXPECT_THAT(lines_of("findings.jsonl"), testing::IsEmpty());
    for (const auto& [name, said] : std::map<std::string, std::string>{
             {"arch.cu", "does not support sm_35; the file builds for sm_90a"},
             {"suffix.cu", "does not support sm_80a"},
             {"flag.cu", "refuses the flags"},
             {"host_flag.cu", "refuses the flags"},
             {"no_host.cu", "host compiler"},
             {"header.cu", "`generated.h` is missing; if it is generated"},
             {"library.cu", "install the library"},
             {"generated.cu", "the file is missing"},
             {"disk.cu", "writing file"},
             {"gcc.cu", "unsupported GNU version"}}) {
        EXPECT_THAT(new_cell(name), has_field("reason", said));
    }
}

TEST_F(ScanCommand, PathsAndMacrosStayText) {
    tree = root / "a $(touch made) `touch made`, 'b'";
    create_folders(tree / "in $HOME");
    write_file(tree / "in $HOME/far.h", "#define FAR 1\n");
    write_file(tree / "near.h", "#define NEAR 1\n");
    const std::string text = fmt::format("\"$(touch {}/made)\"", root.native());
    add_file(
        "$(touch made).cu",
        fmt::format("#include <far.h>\n#include \"near.h\"\n"
                    "static_assert(sizeof(TEXT) == sizeof({}) && FAR == NEAR);\n",
                    text),
        {"-Iin $HOME", fmt::format("-DTEXT={}", text), "-MD", "-MF", "a.d", "-o", "a.o", "-c"});
    const auto before = snapshot(tree);
    EXPECT_THAT(scan({nvcc}), exits_with(0));
    EXPECT_TRUE(snapshot(tree) == before);
    EXPECT_FALSE(fs::exists(root / "made"));
}

TEST_F(ScanCommand, NothingSelectedOrBuiltIsExit3AndKeepsEarlierResults) {
    EXPECT_THAT(scan({nvcc}), exits_with(2));
    add_file("broken.cu", "#error unfinished\n");
    EXPECT_THAT(scan({nvcc, newer_nvcc()}), exits_with(3));
    EXPECT_THAT(scan({nvcc}, {"--filter", "other.cu"}), exits_with(3));
    EXPECT_EQ(count_by("verdict"), (Counts{{"rejected", 2}}));
}

TEST_F(ScanCommand, ShardsMergeToTheWholeAndRunsEnterTheHistory) {
    add_file("bad.cu", plain_kernel);
    add_file("good.cu", plain_kernel);
    const fs::path newer = newer_nvcc(crash);
    EXPECT_THAT(scan({newer}, {"--shard", "1/3", "--out", "one"}), exits_with(1));
    for (const auto& toolkits : {std::vector<fs::path>{nvcc, newer}, {newer}}) {
        const ProcessResult clean = scan(toolkits, {"--shard", "2/3", "--out", "two"});
        EXPECT_THAT(clean, exits_with(0));
        EXPECT_THAT(clean.output, HasSubstr("\nundecided for "));
    }
    EXPECT_THAT(scan({newer}, {"--shard", "3/3", "--out", "empty"}), exits_with(0));
    EXPECT_THAT(miscue({"merge", "one", "two", "empty", "--out", "miscue-out"}), exits_with(1));
    EXPECT_EQ(count_by("verdict"), (Counts{{"compiler-crash", 1}, {"pass", 1}}));

    EXPECT_THAT(scan({newer}, {"--filter", "bad.cu", "--history", "runs.db"}), exits_with(1));
    EXPECT_THAT(miscue({"history", "bad.cu", "--history", "runs.db"}).output,
                HasSubstr("compiler-crash"));
}

}  // namespace
}  // namespace miscue::test
