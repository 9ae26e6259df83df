#include "tests/cli/real_machine.hpp"
#include "tests/install/fake_registries.hpp"

namespace miscue::test {
namespace {

/// Its toolkit accepts gcc 12 or older.
class HostCompilerChoice : public FakeRegistries {
protected:
    /// The `-ccbin` that every call of nvcc gets in `miscue doctor`; empty if none gets one.
    [[nodiscard]] std::string chosen(const std::string& name = "12.7") const {
        fs::remove(toolkit / "calls");
        const std::string said = miscue({"doctor", "--toolkit", name}).output;
        const std::string calls = read_file(toolkit / "calls");
        const std::string_view last = split(calls, '\n').back();
        if (!contains(calls, "-ccbin")) return {};
        EXPECT_TRUE(last.starts_with("-ccbin=")) << said;
        return without(last.substr(0, last.find(' ')), "-ccbin=");
    }

    const fs::path toolkit = cache / "toolkits/12.7.1";
};

TEST_F(HostCompilerChoice, LeavesTheCommandAloneWhereTheDefaultIsAccepted) {
    add_gcc("g++-11", 11);
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_EQ(chosen(), "");
}

TEST_F(HostCompilerChoice, PicksTheNewestAcceptedOneOnPath) {
    add_gcc("gcc", 13);
    for (const int major : {10, 11, 13}) add_gcc(fmt::format("g++-{}", major), major);
    ASSERT_THAT(install("12.7"), exits_with(0));
    EXPECT_EQ(calls("gxx="), 0);
    EXPECT_EQ(chosen(), bin / "g++-11");

    write_file(root / "nvcc",
               fmt::format("#!/bin/sh\nexec {}/bin/nvcc \"$@\"\n", toolkit.string()));
    fs::permissions(root / "nvcc", fs::perms::owner_all);
    EXPECT_EQ(chosen(root / "nvcc"), bin / "g++-11");
}

TEST_F(HostCompilerChoice, InstallsOneWhenTheMachineHasNone) {
    ASSERT_THAT(install("12.7"), exits_with(0));
    add_gcc("gcc", 13);
    EXPECT_THAT(miscue({"toolkits", "--installed"}).output,
                testing::HasSubstr("nvcc 12.7.1 needs gcc 12 or older"));
    ASSERT_THAT(miscue({"toolkits", "install", "12.7", "12.70"}), exits_with(0));
    EXPECT_EQ(calls("gxx=12"), 1);
    EXPECT_EQ(chosen(), cache / "host-compilers/12/bin/g++");
    variables["HOME"] = root / "another";
    EXPECT_EQ(chosen(toolkit), cache / "host-compilers/12/bin/g++");
}

using RealHostCompiler = WithNvcc<Sandbox>;

TEST_F(RealHostCompiler, AProgramIsCheckedThoughTheDefaultGccIsTooNew) {
    const auto real = find_program("g++", environment_value("PATH"));
    ASSERT_TRUE(real);
    const std::string major(trim(run_process({{*real, "-dumpversion"}}, Seconds(60)).output));
    create_folders(root / "bin");
    fs::create_symlink(*real,
                       root / "bin" / fmt::format("g++-{}", major.substr(0, major.find('.'))));
    for (const char* name : {"gcc", "g++"}) {
        write_file(
            root / "bin" / name,
            fmt::format("#!/bin/sh\nexec {} -U__GNUC__ -D__GNUC__=99 \"$@\"\n", real->string()));
        fs::permissions(root / "bin" / name, fs::perms::owner_all);
    }
    variables["PATH"] = fmt::format("{}/bin:{}", root.string(), variables["PATH"]);
    write_file(root / "one.cu",
               "__global__ void set(int* out) { *out = 7; }\n"
               "int main() {\n"
               "    int *device, host = 0;\n"
               "    cudaMalloc(&device, 4);\n"
               "    set<<<1, 1>>>(device);\n"
               "    cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost);\n"
               "    return host != 7;\n"
               "}\n");
    EXPECT_THAT(miscue({"check", "one.cu", "--toolkit", nvcc}), exits_with(0));
}

}  // namespace
}  // namespace miscue::test
