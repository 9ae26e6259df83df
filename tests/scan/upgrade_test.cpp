// Real faults of real toolkits, which `MISCUE_TEST_TOOLKITS` holds as `12.8`, `12.9` and `13.2`.
#include "tests/scan/scan_sandbox.hpp"

namespace miscue::test {
namespace {

using testing::AllOf;

class ScanUpgrade : public ScanSandbox {
protected:
    void SetUp() override {
        if (toolkits.empty()) GTEST_SKIP() << "MISCUE_TEST_TOOLKITS is not set";
    }

    void add_known(const std::string& name) {
        add_file(name, read_file(fs::path(MISCUE_SOURCE_DIR) / "cases/known" / name),
                 {"-std=c++20", "-arch=sm_80", "-c"});
    }

    const fs::path toolkits = environment_value("MISCUE_TEST_TOOLKITS");
};

TEST_F(ScanUpgrade, EachToolkitIsHeldAgainstTheFirst) {
    add_known("empty-member-init.cu");
    const ProcessResult result =
        scan({toolkits / "12.8", toolkits / "12.9", toolkits / "13.2"}, {"--json"});
    ASSERT_THAT(result, exits_with(1));
    const Json answer = Json::parse(result.output);
    EXPECT_EQ(answer.at("comparisons").at(0).at("decision"), "no-go");
    EXPECT_EQ(answer.at("comparisons").at(1).at("decision"), "go");
    EXPECT_EQ(answer.at("findings").at(0).at("blame"), "cicc");
}

TEST_F(ScanUpgrade, ARefusalOfValidCodeIsTheFrontEndsFault) {
    add_known("concept-range-for.cu");
    EXPECT_THAT(scan({toolkits / "12.9", toolkits / "13.2"}), exits_with(1));
    EXPECT_THAT(new_cell("concept-range-for.cu"),
                AllOf(has_field("verdict", "rejected"), has_field("blame", "front-end")));
}

TEST_F(ScanUpgrade, WhatTheNewToolkitRemovedIsNoFaultOfIt) {
    const std::string old_headers = toolkits / "12.9/targets/x86_64-linux/include";
    add_file("member.cu", "int rate(const cudaDeviceProp& p) { return p.clockRate; }\n");
    add_file("header.cu", "#include <texture_fetch_functions.h>\n",
             {"-isystem", old_headers, "-arch=sm_80", "-ptx"});
    add_file("own.cu", "static_assert(CUDART_VERSION / 1000 == __CUDACC_VER_MAJOR__);\n",
             {"-I", old_headers, "-arch=sm_80", "-ptx"});
    add_file(
        "arch.cu", plain_kernel,
        {"-gencode=arch=compute_70,code=sm_70", "-gencode=arch=compute_80,code=sm_80", "-fatbin"});
    EXPECT_THAT(scan({toolkits / "12.9", toolkits / "13.2"}), exits_with(1));
    EXPECT_THAT(new_cell("member.cu"),
                AllOf(has_field("verdict", "rejected"), has_field("blame", "source")));
    EXPECT_THAT(new_cell("header.cu"),
                AllOf(has_field("verdict", "rejected"), has_field("blame", "undecided")));
    EXPECT_THAT(new_cell("own.cu"), has_field("verdict", "pass"));
    EXPECT_THAT(new_cell("arch.cu"),
                AllOf(has_field("verdict", "unsupported"),
                      has_field("reason", "sm_70; the file builds for sm_80")));
}

}  // namespace
}  // namespace miscue::test
