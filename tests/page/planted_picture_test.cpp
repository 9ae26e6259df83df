#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using PlantedInGrowcut = WithNvcc<Sandbox>;

TEST_F(PlantedInGrowcut, AMiscompileGetsItsSourceAndAPictureOfTheVolume) {
    fs::copy_file(build_folder() / "bin/planting_nvcc", root / "nvcc");
    write_file(root / "plant", join({nvcc, R"(setp\.leu\.f32)", "setp.ltu.f32"}, "\n"));
    ASSERT_THAT(miscue({"run", "--filter", "growcut/converge-n26-*", "--profile", "default",
                        "--engine", "ptx", "--toolkit", root / "nvcc", "--arch", "sm_90"}),
                exits_with(1));
    const Json finding = lines_of("findings.jsonl").at(0);
    EXPECT_THAT(read_file(root / "miscue-out" / finding["repro"].get<std::string>()),
                testing::HasSubstr("__global__"));

    // From the stored files, so that the picture has been through them.
    ASSERT_THAT(miscue({"report", "miscue-out", "--out", "again"}), exits_with(0));
    EXPECT_THAT(
        read_file(root / "again/report.html"),
        testing::ContainsRegex(R"("buffer":"[a-z_]*labels","size":\[[0-9]+,[0-9]+,[0-9]+\])"));
}

}  // namespace
}  // namespace miscue::test
