// Databases as CMake writes them.
#include "tests/scan/scan_sandbox.hpp"

namespace miscue::test {
namespace {

class ScanOfCmake : public WithNvcc<ScanSandbox>, public testing::WithParamInterface<const char*> {
protected:
    static void set_writable(const fs::path& folder, fs::perm_options change) {
        fs::permissions(folder, fs::perms::owner_write, change);
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            fs::permissions(entry, fs::perms::owner_write, change);
        }
    }

    /// Each kernel of the case, as `name arch shared-bytes`.
    [[nodiscard]] Words kernels_of(const std::string& name) const {
        Words kernels;
        const Json cell = cell_of(name);
        for (const Json& kernel : cell.at("measures").at("kernels")) {
            kernels.push_back(join(
                {kernel.at("kernel"), kernel.at("arch"), kernel.at("shared_bytes").dump()}, " "));
        }
        return kernels;
    }
};

TEST_P(ScanOfCmake, BuildsEveryTargetAndLeavesTheTreeAlone) {
    const std::string generator = GetParam();
    if (!find_program(generator == "Ninja" ? "ninja" : "make", environment_value("PATH"))) {
        GTEST_SKIP() << "there is no program for " << generator;
    }
    const fs::path checkout = root / "my checkout";
    fs::copy(fs::path(MISCUE_SOURCE_DIR) / "tests/scan/programs/project", checkout,
             fs::copy_options::recursive);
    tree = checkout / "out";
    ASSERT_THAT(
        run_process({{MISCUE_CMAKE, "-G", generator, "-S", checkout, "-B", tree,
                      fmt::format("-DCMAKE_CUDA_COMPILER={}", nvcc.native()),
                      "-DCMAKE_CUDA_HOST_COMPILER=g++", "-DCMAKE_CUDA_ARCHITECTURES=80",
                      "-DCMAKE_CUDA_COMPILER_WORKS=ON", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}},
                    Seconds(600)),
        exits_with(0));

    set_writable(checkout, fs::perm_options::remove);
    const auto before = snapshot(checkout);
    const ProcessResult result = scan({nvcc});
    EXPECT_TRUE(snapshot(checkout) == before);
    set_writable(checkout, fs::perm_options::add);

    ASSERT_THAT(result, exits_with(0));
    EXPECT_EQ(count_by("case"), (Counts{{"separate/src/tile.cu", 1}, {"whole/src/tile.cu", 1}}));
    EXPECT_THAT(kernels_of("whole/src/tile.cu"),
                testing::ElementsAre("(anonymous namespace)::rotate(int*) sm_80 128",
                                     "(anonymous namespace)::rotate(int*) sm_90 128"));
    EXPECT_THAT(kernels_of("separate/src/tile.cu"),
                testing::ElementsAre("(anonymous namespace)::rotate(int*) sm_80 256"));
    EXPECT_TRUE(fs::is_empty(root / "tmp"));
}

INSTANTIATE_TEST_SUITE_P(Generators, ScanOfCmake, testing::Values("Ninja", "Unix Makefiles"));

}  // namespace
}  // namespace miscue::test
