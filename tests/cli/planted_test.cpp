// The harness is able to fail: a miscompile planted in a real nvcc's output is caught in every
// family, by each engine.
#include <algorithm>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

struct Plant {
    const char* family;
    const char* pattern;
    const char* replacement;
};

constexpr std::array plants{
    Plant{"struct_split", R"((selp\.\w+\s+%\w+), ([^,]+), ([^,]+),)", "$1, $3, $2,"},
    Plant{"shared_minmax", R"(min\.u16)", "min.s16"},
    Plant{"reinterpret", R"((shr\.u\d+\s.*), 8;)", "$1, 0;"},
    Plant{"growcut", R"(setp\.leu\.f32)", "setp.ltu.f32"},
    Plant{"apron", R"(max\.s32)", "max.u32"},
};

class Planted : public WithNvcc<Sandbox>,
                public testing::WithParamInterface<std::tuple<std::string, Plant>> {
protected:
    /// The cases of the family with this verdict, on the first arch that the engine runs.
    Words run_family(const fs::path& toolkit, const std::string& verdict) {
        const auto& [engine, plant] = GetParam();
        Words arguments{"run",  "--filter",  plant.family, "--profile", "default", "--engine",
                        engine, "--toolkit", toolkit,      "--arch",    arch};
        last = miscue(arguments);
        Words cases;
        for (const Json& cell : lines_of("results.jsonl")) {
            if (cell["verdict"] == verdict && cell["engine"] == engine)
                cases.push_back(cell["case"]);
        }
        std::ranges::sort(cases);
        return cases;
    }

    std::string arch = "sm_90";
    ProcessResult last;
};

TEST_P(Planted, MiscompileIsAWrongResult) {
    const auto& [engine, plant] = GetParam();
    if (engine == "gpu") {
        const std::string doctor = miscue({"doctor", "--toolkit", nvcc}).output;
        const std::size_t at = doctor.find(" (sm_");
        if (at == std::string::npos) GTEST_SKIP() << "there is no GPU";
        arch = doctor.substr(at + 2, doctor.find(')', at) - at - 2);
    }
    const Words passing = run_family(nvcc, "pass");

    fs::copy_file(build_folder() / "bin/planting_nvcc", root / "nvcc");
    write_file(root / "plant", join({nvcc, plant.pattern, plant.replacement}, "\n"));
    const Words wrong = run_family(root / "nvcc", "wrong-result");
    EXPECT_THAT(last, exits_with(1));

    Words caught;
    std::ranges::set_intersection(passing, wrong, std::back_inserter(caught));
    ASSERT_THAT(caught, testing::Not(testing::IsEmpty())) << last.output;
    EXPECT_EQ(cell_of(caught.front())["confirmation"], "confirmed");
    EXPECT_EQ(cell_of(caught.front())["blame"], "cicc") << last.output;
}

std::string family_of(const testing::TestParamInfo<Planted::ParamType>& named) {
    return std::get<Plant>(named.param).family;
}

INSTANTIATE_TEST_SUITE_P(OnPtx, Planted,
                         testing::Combine(testing::Values("ptx"), testing::ValuesIn(plants)),
                         family_of);
INSTANTIATE_TEST_SUITE_P(OnGpu, Planted,
                         testing::Combine(testing::Values("gpu"), testing::ValuesIn(plants)),
                         family_of);

}  // namespace
}  // namespace miscue::test
