// `miscue check` as a user meets it. The programs with known answers are in tests/check.
#include <set>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* fill_kernel =
    "__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }\n";

class CheckCommand : public WithNvcc<Sandbox> {
protected:
    ProcessResult check(const std::string& source, const Words& more = {}) {
        write_file(root / "app.cu", "#include <cstdio>\n#include <cstring>\n" + source);
        Words words{"check", "app.cu", "--engine", "ptx"};
        words.insert(words.end(), more.begin(), more.end());
        return miscue(words);
    }

    Json answer(const std::string& source, Words more = {}) {
        more.insert(more.begin(), "--json");
        return Json::parse(check(source, more).output);
    }
};

TEST_F(CheckCommand, DoesNotBlameTheSourceForAPackedMemberThatNvccMisaligns) {
    const Json said = answer(R"(
#pragma pack(push, 1)
struct Record { short value; char tag; };
#pragma pack(pop)
__global__ void pick(const Record* in, const short* other, short* out) {
    Record a = in[0], b = in[1];
    *out = (false ? *other : b.value) ? (short)0 : a.value;
}
int main() {
    char* memory;
    cudaMalloc(&memory, 64);
    cudaMemset(memory, 0, 64);
    pick<<<1, 1>>>((Record*)memory, (short*)(memory + 16), (short*)(memory + 32));
    return cudaDeviceSynchronize();
})");
    EXPECT_THAT(said["cause"], testing::AnyOf("packed-member", "none")) << said;
}

TEST_F(CheckCommand, RefusesWhatIsNoProgram) {
    EXPECT_THAT(
        miscue({"check", "absent.cu"}),
        AllOf(exits_with(2), testing::Field(&ProcessResult::output, HasSubstr("`absent.cu`"))));
    EXPECT_THAT(miscue({"check"}), exits_with(2));
    EXPECT_THAT(check("", {"-O3"}).output, HasSubstr("after `--`"));
    const ProcessResult without_main = check(fill_kernel);
    EXPECT_THAT(without_main, exits_with(2));
    EXPECT_THAT(without_main.output, HasSubstr("`main`"));
}

TEST_F(CheckCommand, ChecksOnlyTheBuildWhenAsked) {
    const Json built = answer(fill_kernel, {"--", "-c"});
    EXPECT_EQ(built["blame"], "none");
    EXPECT_TRUE(built["program_exit"].is_null());
    EXPECT_EQ(built["not_covered"], Json({"nothing was run"}));
}

TEST_F(CheckCommand, NamesTheThreadAndLineOfAMistake) {
    const ProcessResult result = check(
        std::string(fill_kernel) + "int main() { int* p; cudaMalloc(&p, 28); fill<<<1, 8>>>(p); }");
    EXPECT_THAT(result, exits_with(1));
    EXPECT_THAT(
        result.output,
        AllOf(testing::StartsWith("blame: source (out-of-bounds)"),
              HasSubstr("--> app.cu:3, kernel `fill`, launch 1, thread (7,0,0) of block (0,0,0)"),
              HasSubstr("| __global__ void fill"), HasSubstr("help: ")));
}

TEST_F(CheckCommand, PassesArgumentsAndInputOnAndChangesNoFile) {
    write_file(root / "data", "kept");
    write_file(root / "input", "5");
    const Json said =
        answer(R"(int main(int count, char** words) {
        int number = 0;
        char kept[5] = "";
        if (scanf("%d", &number) != 1 || fscanf(fopen("data", "r"), "%4s", kept) != 1) return 1;
        fputs("changed", fopen("data", "w"));
        fopen("new", "w");
        printf("%s %s %s", kept, words[1], words[2]);
        return number + count;
    })",
               {"--stdin", "input", "--arg", "--", "--arg", "a b", "--", "-o", "app", "--keep"});
    EXPECT_EQ(said["program_output"], "kept -- a b");
    EXPECT_EQ(said["program_exit"], 8);
    EXPECT_EQ(said["blame"], "none");
    EXPECT_EQ(said["cause"], "logic");
    EXPECT_EQ(read_file(root / "data"), "kept");
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(root)) names.insert(entry.path().filename());
    names.erase(".cache");
    EXPECT_EQ(names, (std::set<std::string>{"app.cu", "data", "input", "tmp"}));
    EXPECT_TRUE(fs::is_empty(root / "tmp"));
}

TEST_F(CheckCommand, SaysThatAProgramWaitsOnInput) {
    const Json said = answer("int main() { return getchar() != 'y'; }");
    EXPECT_EQ(said["blame"], "undecided");
    EXPECT_EQ(said["cause"], "waits-on-input");
}

TEST_F(CheckCommand, StopsAProgramThatNeverEnds) {
    const ProcessResult on_host =
        check("int main() { for (;;) puts(\"again\"); }", {"--time", "1"});
    EXPECT_THAT(on_host, exits_with(3));
    EXPECT_THAT(on_host.output,
                HasSubstr("undecided (timeout): the program did not end within 1 s"));

    const Json on_device = answer(
        "__device__ volatile int go;\n__global__ void wait() { while (!go) {} }\n"
        "int main() { wait<<<1, 1>>>(); return cudaDeviceSynchronize(); }",
        {"--time", "3"});
    EXPECT_EQ(on_device["cause"], "timeout");
    EXPECT_EQ(on_device["where"]["kernel"], "wait");
    EXPECT_TRUE(on_device["program_exit"].is_null());
}

TEST_F(CheckCommand, LocatesACrashOfTheHostCode) {
    const Json said = answer(
        "int main(int count, char**) {\n    return *reinterpret_cast<volatile int*>(64L * "
        "count);\n}");
    EXPECT_EQ(said["blame"], "source");
    EXPECT_EQ(said["where"]["line"], 4);
    EXPECT_EQ(said["program_exit"], 139);
}

TEST_F(CheckCommand, NamesACallThatItDoesNotCover) {
    const Json said = answer("int main() { return cudaDestroyTextureObject(0); }");
    EXPECT_EQ(said["blame"], "undecided");
    EXPECT_THAT(said["not_covered"].dump(), HasSubstr("cudaDestroyTextureObject"));
}

TEST_F(CheckCommand, SamplesAHeavyLaunchAndSaysSo) {
    const std::string heavy = R"(__global__ void mix(unsigned* out) {
        unsigned value = threadIdx.x;
        for (int i = 0; i < 2000; ++i) value = value * value + i;
        out[blockIdx.x] = threadIdx.x == 0 ? value : 0;
    }
    int main() { unsigned* p; cudaMalloc(&p, SIZE); mix<<<1 << 22, 1>>>(p); return cudaDeviceSynchronize(); })";
    const Json clean = answer(heavy, {"--", "-DSIZE=16777216"});
    EXPECT_EQ(clean["cause"], "partly-checked");
    EXPECT_THAT(clean["not_covered"].dump(),
                AllOf(HasSubstr("of 4194304 blocks"), HasSubstr("stopped in launch 1")));
    const Json short_by_one = answer(heavy, {"--", "-DSIZE=16777212"});
    EXPECT_EQ(short_by_one["cause"], "out-of-bounds");
}

/// A loop that cicc gets wrong in every toolkit from 12.0 to 13.2: it gives 3, not 77.
constexpr const char* miscompiled_loop = R"(
    struct Loop { unsigned count, bound, on, value; };
    __device__ inline unsigned skip(unsigned count, unsigned bound, unsigned on, unsigned value) {
        if (on) {
            for (unsigned j = 0, n = count & 7; j < n; ++j) {
                if (j <= bound) continue;
                value = j ? 0x7fffff % j : 0x7fffff;
            }
        }
        return value;
    }
    __device__ unsigned visit(const Loop& l) { return skip(l.count, l.bound, l.on, l.value); }
    __global__ void kernel(const Loop* in, float* out, int* next) { STORE; }
    int main() {
        const Loop loops[2] = {{5, ~0U, 1, 77}, {5, 9, 1, 99}};
        Loop* in; float* out; int* next; float got[2];
        cudaMalloc(&in, sizeof loops); cudaMalloc(&out, sizeof got); cudaMalloc(&next, 4);
        cudaMemcpy(in, loops, sizeof loops, cudaMemcpyHostToDevice); cudaMemset(next, 0, 4);
        kernel<<<1, 2>>>(in, out, next);
        cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
        return got[0] < 10 || got[1] < 10;
    })";

TEST_F(CheckCommand, SeesAMiscompileThroughFloatsThatMove) {
    const Json said = answer(replaced(miscompiled_loop, "STORE",
                                      "out[threadIdx.x] = expf(visit(in[threadIdx.x]) * 0.03f)"));
    if (said["program_exit"] == 0) GTEST_SKIP() << "this nvcc compiles the loop correctly";
    EXPECT_EQ(said["blame"], "cicc") << said;
}

TEST_F(CheckCommand, DoesNotClearACompilerBehindResultsThatVary) {
    const Json said = answer(
        replaced(miscompiled_loop, "STORE", "out[atomicAdd(next, 1)] = visit(in[threadIdx.x])"));
    if (said["program_exit"] == 0) GTEST_SKIP() << "this nvcc compiles the loop correctly";
    EXPECT_NE(said["blame"], "none") << said;
}

TEST_F(CheckCommand, RunCanLeaveOutOneKindOfCase) {
    EXPECT_THAT(miscue({"run", "--filter", "linking", "--only", "kernels"}).output,
                HasSubstr("`--only kernels` leaves no case"));
    EXPECT_THAT(miscue({"run", "--filter", "struct_split", "--only", "programs"}), exits_with(3));
}

TEST_F(CheckCommand, BlamesAHostCompilerThatChangesCleanCode) {
    write_file(root / "g++",
               "#!/bin/sh\ncase \" $* \" in *' -O0 '*|*' -O1 '*|*' -O2 '*) ;; *' -O3 '*) set -- "
               "\"$@\" -funsigned-char ;; esac\nexec g++ \"$@\"\n");
    fs::permissions(root / "g++", fs::perms::owner_all);
    const Json said =
        answer("int main(int count, char**) { return static_cast<char>(-count) > 0; }",
               {"--", "-O3", "-ccbin", root / "g++"});
    EXPECT_EQ(said["blame"], "host-compiler");
    EXPECT_EQ(said["workaround"], Json({"-O2"}));
}

}  // namespace
}  // namespace miscue::test
