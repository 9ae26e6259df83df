// What `cpack` makes, in the hands of a user who is not root.
#include <unistd.h>

#include "tests/cli/real_machine.hpp"
#include "tests/package/other_program.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class Tarball : public WithNvcc<Sandbox> {
protected:
    [[nodiscard]] ProcessResult tool(const char* name, const Words& arguments) const {
        const std::string path = join({variables.at("PATH"), "/usr/bin:/bin"}, ":");
        return run_instead(find_program(name, path).value(), command(arguments));
    }

    /// In a folder that the user cannot write to, if the tests run as root.
    [[nodiscard]] ProcessResult as_user(const fs::path& started, const Words& arguments) const {
        Words words{"env", "--chdir=project", started};
        if (::geteuid() == 0) {
            words.insert(words.begin(),
                         {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
        }
        words.insert(words.end(), arguments.begin(), arguments.end());
        return tool("env", words);
    }

    void expect_nothing_of_this_machine() const {
        for (const fs::path& file : {program, prefix / "lib/miscue/libmiscue_runtime.so"}) {
            const std::string dynamic = tool("readelf", {"--dynamic", file}).output;
            EXPECT_THAT(dynamic, HasSubstr("[libc.so"));
            EXPECT_THAT(dynamic, testing::Not(HasSubstr("PATH)")));
            for (const std::string_view line : split(dynamic, '\n')) {
                if (!contains(line, "(NEEDED)") || is_only_shared(line)) continue;
                EXPECT_THAT(line, testing::ContainsRegex("\\[(lib(c|m|dl|pthread)\\.so|ld-linux)"));
            }
        }
        const std::string built = build_folder() / "";
        EXPECT_THAT(tool("grep", {"-rlF", built, prefix}), exits_with(1));
    }

    /// Not every distribution has a static pugixml.
    static bool is_only_shared(std::string_view needed) {
        return contains(needed, "pugixml") && !fs::exists("/usr/lib/x86_64-linux-gnu/libpugixml.a");
    }

    const fs::path prefix = root / "opt, 'ours' $(x) 日本";
};

TEST_F(Tarball, RunsAndChecksForAnotherUserFromAnyFolder) {
    ASSERT_THAT(tool("sh", {"-c", "umask 077; exec \"$@\"", "sh", CPACK_PROGRAM, "--config",
                            build_folder() / "CPackConfig.cmake", "-B", root / "made"}),
                exits_with(0));
    create_folders(prefix);
    ASSERT_THAT(tool("sh", {"-c",
                            "tar -xf made/miscue-" MISCUE_VERSION
                            "-linux-*.tar.gz --strip-components=1 -C \"$0\"",
                            prefix}),
                exits_with(0));
    program = prefix / "bin/miscue";
    expect_nothing_of_this_machine();
    for (const char* file : {"doc/miscue/LICENSE", "doc/miscue/docs/installing.md",
                             "bash-completion/completions/miscue", "zsh/site-functions/_miscue",
                             "fish/vendor_completions.d/miscue.fish"}) {
        EXPECT_THAT(read_file(prefix / "share" / file), testing::Not(testing::IsEmpty())) << file;
    }

    create_folders(root / "project");
    write_file(root / "project/app.cu",
               "__global__ void square(int* p, int x) { *p = x * x; }\n"
               "int main() {\n"
               "  int* p; cudaMalloc(&p, sizeof *p);\n"
               "  square<<<1, 1>>>(p, 1 << 20);\n"
               "  return cudaDeviceSynchronize();\n"
               "}\n");
    for (const fs::path& folder : {root, root / "tmp"}) fs::permissions(folder, fs::perms::all);
    for (const fs::path& path : {prefix, root / "project", root / "project/app.cu"}) {
        fs::permissions(path, fs::perms::others_read | fs::perms::others_exec,
                        fs::perm_options::add);
    }
    variables["CUDA_VISIBLE_DEVICES"] = "";
    if (!as_user(nvcc, {"--version"}).succeeded()) GTEST_SKIP() << "only root can run " << nvcc;

    fs::create_symlink(program, root / "link");
    ASSERT_THAT(as_user(root / "link",
                        {"run", "--filter", "struct_split/original", "--profile", "default",
                         "--arch", "sm_90", "--toolkit", nvcc, "--out", root / "miscue-out"}),
                exits_with(0));
    EXPECT_EQ(count_by("verdict"), (Counts{{"pass", 1}}));

    if (!find_program("clang++-19", variables["PATH"])) GTEST_SKIP() << "there is no clang 19";
    // Only the source engine can see this, and it needs the rest of the installation.
    const ProcessResult checked = as_user(program, {"check", "app.cu", "--toolkit", nvcc});
    EXPECT_THAT(checked, exits_with(1));
    EXPECT_THAT(checked.output, HasSubstr("blame: source (signed-overflow)"));
}

}  // namespace
}  // namespace miscue::test
