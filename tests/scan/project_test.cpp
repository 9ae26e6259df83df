#include "runner/scan/project.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/scan/scan.hpp"
#include "runner/scan/scanned_toolkit.hpp"

namespace miscue {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::ThrowsMessage;

class Project : public testing::Test {
protected:
    Project() {
        create_folders(build);
        ::unsetenv("CPATH");
        ::unsetenv("CPLUS_INCLUDE_PATH");
    }

    void add(const json& command, const std::string& file = "../src/a.cu") {
        entries.push_back({{"directory", build},
                           {"file", file},
                           {command.is_array() ? "arguments" : "command", command}});
        write_file(database, entries.dump());
    }

    ProjectFile file_of(const json& command, const std::string& file = "../src/a.cu") {
        entries.clear();
        add(command, file);
        return read_project(database).at(0);
    }

    static Words names_of(const std::vector<ProjectFile>& files) {
        Words names;
        for (const ProjectFile& file : files) names.push_back(file.name);
        return names;
    }

    [[nodiscard]] std::string in_build(const char* flag, const char* name) const {
        return fmt::format("{}={}", flag, (build / name).native());
    }

    TempFolder temp;
    const fs::path build = temp.path() / "out";
    const fs::path database = build / "compile_commands.json";
    json entries = json::array();
};

TEST_F(Project, FindsNvccBehindLaunchers) {
    for (const char* start : {"nvcc", "/usr/bin/ccache /opt/cuda/bin/nvcc", "sccache nvcc-12.8",
                              "env -u X CCACHE_COMPILER=/a/nvcc ccache nvcc",
                              "/usr/bin/cmake -E env A=1 \"/opt/my cuda/nvcc\""}) {
        EXPECT_THAT(
            file_of(fmt::format("{} -O2 -c a.cu -o a.o && strip -g a.o", start)).flags.words,
            ElementsAre("-O2", "-x=cu", "-c"))
            << start;
    }
    EXPECT_THAT(file_of("wrap.sh -forward-unknown-to-host-compiler -c a.cu").other_compiler,
                IsEmpty());
}

TEST_F(Project, TurnsTheCommandsVariablesIntoFlags) {
    EXPECT_THAT(file_of("env CPATH=inc NVCC_APPEND_FLAGS='-G -DA' nvcc -c a.cu").flags.words,
                ElementsAre("-G", "-DA", in_build("-I", "inc"), "-x=cu", "-c"));
}

TEST_F(Project, LeavesOutWhatIsNotCuda) {
    add("g++ -I /opt/nvcc -c host.cpp -o nvcc", "host.cpp");
    add("nvcc -c host2.cpp", "host2.cpp");
    add("nvcc -M a.cu");
    add("nvcc -x c++ -c a.cu");
    add("nvcc -dlink a.o -o all.o", "a.o");
    add("nvcc -x cu -c kernel.cpp", "kernel.cpp");
    EXPECT_THAT(names_of(read_project(database)), ElementsAre("kernel.cpp"));
}

TEST_F(Project, NamesAnotherCudaCompiler) {
    EXPECT_EQ(
        file_of("ccache clang++-19 --cuda-gpu-arch=sm_80 -x cuda -c k.cpp", "k.cpp").other_compiler,
        "clang++-19");
}

TEST_F(Project, ReadsNestedOptionsFilesWithBomAndCrlf) {
    write_file(build / "outer.rsp", "\xEF\xBB\xBF-I\"a b\"\r\n--options-file inner.rsp\r\n");
    write_file(build / "inner.rsp", "-isystem=\"c\\$$d\" -DX=1\r\n");
    EXPECT_THAT(
        file_of("nvcc --options-file outer.rsp -c a.cu").flags.words,
        ElementsAre(in_build("-I", "a b"), in_build("-isystem", "c$d"), "-DX=1", "-x=cu", "-c"));
    EXPECT_THAT(file_of("nvcc --options-file gone.rsp -c a.cu").problem, HasSubstr("gone.rsp"));
}

TEST_F(Project, KeepsEveryCodeTarget) {
    const ProjectFile file = file_of(
        "nvcc --generate-code=arch=compute_100,code=[compute_100,sm_100] -gencode "
        "arch=compute_75,code=\\\"sm_75,sm_80\\\" -arch sm_90a -dc a.cu");
    Words flags;
    for (const CodeTarget& target : file.flags.targets) flags.push_back(target.flag());
    EXPECT_THAT(flags, ElementsAre("-gencode=arch=compute_100,code=[compute_100,sm_100]",
                                   "-gencode=arch=compute_75,code=[sm_75,sm_80]", "-arch=sm_90a"));
    EXPECT_EQ(file.arch, "sm_75,sm_80,sm_90a,sm_100");
    EXPECT_THAT(file.flags.words, Contains("-rdc=true"));
}

TEST_F(Project, DropsEveryOutput) {
    EXPECT_THAT(
        file_of("nvcc -MD -MT a.o -MF /t/a.d --keep --keep-dir /t -time /t/t.csv -odir=/t "
                "-Xcompiler=-MF,/t/b.d,-fdump-tree-all=/t/c,-save-temps=obj -Xptxas -o,/t/d "
                "-Xfatbin=--create=/t/e --fdevice-time-trace=/t/f -ptx a.cu -o /t/a.ptx")
            .flags.words,
        ElementsAre("-x=cu", "-ptx"));
    for (const char* flag :
         {"-Xcompiler=-fnew-report=/t/x", "--new-report=/t/x", "-Xcompiler=-g>x"}) {
        EXPECT_THAT(file_of({"nvcc", flag, "-c", "a.cu"}).problem, testing::Not(IsEmpty())) << flag;
    }
}

TEST_F(Project, KeepsForwardedFlagsThatOnlyRead) {
    EXPECT_THAT(
        file_of("nvcc -forward-unknown-to-host-compiler -isystem/a --sysroot=/b -specs=/c/d "
                "-fmacro-prefix-map=/e=. -march=native -new-flag value -c a.cu")
            .flags.words,
        IsSupersetOf({"-isystem=/a", "-Xcompiler=/b", "-Xcompiler=-specs=/c/d", "-march=native",
                      "-new-flag=value"}));
}

TEST_F(Project, KeepsMacrosFromTheShell) {
    const ProjectFile file = file_of({"nvcc", "-DA=\"$(date)\"", "-DB=\"x,y\"", "-c", "a.cu"});
    EXPECT_THAT(file.flags.macro_header, HasSubstr("#define A \"$(date)\"\n"));
    EXPECT_THAT(file.flags.words, ElementsAre(R"(-DB=\"x\,y\")", "-x=cu", "-c"));
}

TEST_F(Project, NamesCasesByTargetAndPlaceInTheProject) {
    write_file(build / "CMakeCache.txt",
               fmt::format("CMAKE_HOME_DIRECTORY:INTERNAL={}\n", temp.path().native()));
    add("nvcc -c a.cu -o sub/CMakeFiles/two.dir/a.cu.o");
    add("nvcc -c a.cu -o CMakeFiles/one.dir/a.cu.o");
    add("nvcc -c made.cu -o CMakeFiles/one.dir/made.cu.o", "made.cu");
    add("nvcc -DCMAKE_INTDIR=\\\"Debug\\\" -c a.cu -o CMakeFiles/one.dir/Debug/a.cu.o");
    const std::vector<ProjectFile> files = read_project(database);
    EXPECT_THAT(names_of(files),
                ElementsAre("one/build/made.cu", "one/src/a.cu", "one/src/a.cu", "two/src/a.cu"));
    EXPECT_EQ(files[1].profile, "Debug");
}

TEST_F(Project, NumbersCommandsThatDifferWhateverTheirOrder) {
    for (const char* macro : {"-DB", "-DA", "-DB"}) add({"nvcc", macro, "-c", "a.cu"});
    const std::vector<ProjectFile> files = read_project(database);
    ASSERT_THAT(names_of(files), ElementsAre("src/a.cu", "src/a.cu#2"));
    EXPECT_THAT(files[0].flags.words, Contains("-DA"));
}

TEST_F(Project, RefusesABadDatabaseByName) {
    for (const auto& [text, said] : std::vector<std::pair<std::string, std::string>>{
             {"", "empty or cut off"},
             {"[{\"file\": ", "empty or cut off"},
             {"[1,,]", "not valid JSON"},
             {"\xFF\xFE[", "UTF-16"},
             {"{}", "not a list"},
             {"[3]", "not an object"},
             {R"([{"directory": ".", "file": "a.cu"}])", "has no `command`"},
             {R"([{"directory": ".", "file": "a.cu", "arguments": [1]}])", "other than text"}}) {
        write_file(database, text);
        EXPECT_THAT(
            [&] { read_project(database); },
            ThrowsMessage<UsageError>(AllOf(HasSubstr(said), HasSubstr(database.native()))));
    }
}

TEST_F(Project, LooksIntoAShellsCommand) {
    EXPECT_EQ(file_of("/bin/sh -c 'nvcc -arch=sm_80 -c ../src/a.cu'").arch, "sm_80");
}

TEST_F(Project, ShardsShareASelectionAndNoFile) {
    for (const char* name : {"c.cu", "a.cu", "b.cu", "d.cu"}) add({"nvcc", "-c", name}, name);
    const auto shard = [&](unsigned index) {
        return plan_scan({.project = build, .excludes = {"d.*"}, .shard = {index, 2}});
    };
    EXPECT_THAT(names_of(shard(1).files), ElementsAre("a.cu", "c.cu"));
    EXPECT_THAT(names_of(shard(2).files), ElementsAre("b.cu"));
    EXPECT_EQ(shard(1).run.selection, shard(2).run.selection);
    EXPECT_NE(shard(1).run.selection, plan_scan({.project = build}).run.selection);
    EXPECT_THROW(plan_scan({.project = build, .filters = {"z*"}}), SetupError);
}

TEST_F(Project, TellsAToolkitsHeadersFromTheirNeighbours) {
    for (const char* header : {"cuda_runtime_api.h", "driver_types.h"})
        write_file(build / header, "");
    EXPECT_THAT(
        without_toolkit_headers({fmt::format("-I={}", build.native()), in_build("-isystem", "cccl"),
                                 in_build("-I", "eigen3"), in_build("-include", "cuda_fp16.h")}),
        ElementsAre(in_build("-I", "eigen3"), "-include=cuda_fp16.h"));
}

}  // namespace
}  // namespace miscue
