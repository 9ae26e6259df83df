// `miscue bisect` with real toolkits, against the `fails:` lines of cases/known.
#include <fmt/core.h>

#include "tests/bisect/bisecting.hpp"

namespace miscue::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class KnownFault : public WithToolkits, public testing::WithParamInterface<const char*> {
protected:
    /// What follows `// KEY: ` on each such line of the case.
    [[nodiscard]] Words header(std::string_view key) const {
        const std::string text = read_file(file);
        const std::string start = fmt::format("// {}: ", key);
        Words values;
        for (const std::string_view line : split(text, '\n')) {
            if (line.starts_with(start)) values.emplace_back(line.substr(start.size()));
        }
        return values;
    }

    [[nodiscard]] std::string signature_on(const fs::path& toolkit) const {
        for (const std::string& line : header("fails")) {
            const std::size_t arrow = line.find("-> ");
            if (contains(line.substr(0, arrow), toolkit.filename().string() + " ")) {
                return line.substr(arrow + 3);
            }
        }
        return {};
    }

    /// The signatures whose guards this toolkit finds true.
    [[nodiscard]] Words guarded_on(const fs::path& toolkit, const Json& findings) const {
        std::string source;
        for (std::size_t i = 0; i < findings.size(); ++i) {
            source += fmt::format("#if {}\nguard_{}_holds\n#endif\n",
                                  findings[i]["guard"]["condition"].get<std::string>(), i);
        }
        write_file(root / "guards.cpp", source);
        const ProcessResult result =
            run_process({{toolkit / "bin/nvcc", "-E", "guards.cpp"}, root}, Seconds(300));
        EXPECT_THAT(result, exits_with(0));
        Words signatures;
        for (std::size_t i = 0; i < findings.size(); ++i) {
            if (contains(result.output, fmt::format("guard_{}_holds", i))) {
                signatures.push_back(findings[i]["signature"]);
            }
        }
        return signatures;
    }

    const fs::path file = known / fmt::format("{}.cu", replaced(GetParam(), "_", "-"));
};

TEST_P(KnownFault, IsFoundAndGuardedOnJustItsToolkits) {
    Words flags;
    for (const std::string& line : header("flags")) {
        for (const std::string_view flag : split(line, ' ')) flags.emplace_back(flag);
    }
    Words expected;
    Words distinct;
    for (const fs::path& toolkit : roots) {
        if (!expected.emplace_back(signature_on(toolkit)).empty()) {
            add_once(distinct, expected.back());
        }
    }
    const Json result = bisect_json({file, "--time", "300"}, flags, distinct.empty() ? 0 : 1);
    ASSERT_EQ(column(result["toolkits"], "signature"), expected);
    ASSERT_EQ(column(result["findings"], "signature"), distinct);
    EXPECT_THAT(column(result["findings"], "blame"),
                Each(testing::AnyOf("front-end", "cicc", "ptxas")));

    const Words names = column(result["toolkits"], "name");
    for (std::size_t i = 0; i < roots.size(); ++i) {
        const std::string verdict = expected[i].substr(0, expected[i].find(':'));
        EXPECT_EQ(result["toolkits"][i]["verdict"], verdict.empty() ? "pass" : verdict);
        // Where one failure may hide another, the guard must say that it is true to be safe.
        Words guarded;
        for (const Json& finding : result["findings"]) {
            const Words others = finding["guard"]["also_true_on"];
            const bool is_named = std::ranges::count(others, names[i]) > 0;
            EXPECT_FALSE(is_named && expected[i].empty());
            if (is_named || finding["signature"] == expected[i]) {
                guarded.push_back(finding["signature"]);
            }
        }
        EXPECT_EQ(guarded_on(roots[i], result["findings"]), guarded) << roots[i];
    }
}

INSTANTIATE_TEST_SUITE_P(Bisect, KnownFault,
                         testing::Values("composite_three_faults", "concept_range_for",
                                         "ctad_closure", "empty_member_init", "loop_carried_value",
                                         "loop_skip_bound", "tail_padding_layout",
                                         "typedef_struct_dtor", "utf8_comment_in_ptx",
                                         "vector_store_wrong_lane"),
                         [](const auto& test) { return std::string(test.param); });

using RealToolkits = WithToolkits;

TEST_F(RealToolkits, ConfirmARefusalOfPtxasInBothDirections) {
    keep_only({"12.9", "13.2"});
    const Json stage =
        bisect_json({known / "utf8-comment-in-ptx.cu"}, {"-lineinfo", "--source-in-ptx", "-c"},
                    1)["findings"][0]["stage"];
    EXPECT_EQ(stage["status"], "confirmed");
    EXPECT_THAT(column(stage["pairings"], "result"), ElementsAre("passes", "fails"));
}

TEST_F(RealToolkits, AreClearOfACrashIfTheyCompileAFileWithoutMain) {
    keep_only({"12.9", "13.2"});
    const Json result = bisect_json({known / "empty-member-init.cu"}, {"-std=c++20"}, 1);
    EXPECT_THAT(column(result["toolkits"], "verdict"), ElementsAre("compiler-crash", "pass"));
    EXPECT_THAT(result["not_covered"].dump(), HasSubstr("no `main`"));
}

TEST_F(RealToolkits, NameADroppedArch) {
    keep_only({"12.9", "13.2"});
    const Json result =
        bisect_json({known / "empty-member-init.cu"}, {"-std=c++20", "-c", "-arch=sm_70"}, 1);
    EXPECT_THAT(column(result["toolkits"], "verdict"),
                ElementsAre("compiler-crash", "unsupported"));
    EXPECT_THAT(result["toolkits"][1]["detail"].get<std::string>(), HasSubstr("sm_70"));
    EXPECT_TRUE(result["findings"][0]["clear"].empty());
}

TEST_F(RealToolkits, DoNotPassIfTheDriverIsTooOldForThem) {
    keep_only({"13.2"});
    engine = "auto";
    variables["LD_LIBRARY_PATH"] = build_folder() / "fake-driver";
    variables.insert({{"FAKE_GPU_HOME", root}, {"FAKE_GPUS", "90"}, {"FAKE_OLD_DRIVER", "1"}});
    write_file(root / "idle.cu", "int main() {}\n");
    const Json result = bisect_json({"idle.cu", "--time", "300"}, {}, 3);
    EXPECT_THAT(column(result["toolkits"], "verdict"), ElementsAre("not-run"));
    EXPECT_THAT(column(result["not_tried"], "reason"), ElementsAre(HasSubstr("too old")));
}

TEST_F(RealToolkits, AreNotBlamedForAnErrorThatAllOfThemRefuse) {
    keep_only({"12.9", "13.2"});
    write_file(root / "typo.cu", "__global__ void kernel(int* out) { *out = undeclared; }\n");
    const ProcessResult result = bisect({"typo.cu"}, {"-c"});
    EXPECT_THAT(result, exits_with(1));
    EXPECT_THAT(result.output, HasSubstr("the program's own fault"));
    EXPECT_THAT(result.output, HasSubstr("typo.cu:1"));
    EXPECT_THAT(result.output, testing::Not(HasSubstr("#if")));
}

const fs::path own_programs = fs::path(MISCUE_SOURCE_DIR) / "tests/bisect/programs";

TEST_F(RealToolkits, AreNotBlamedForARace) {
    keep_only({"12.9"});
    const Json finding =
        bisect_json({own_programs / "race.cu", "--time", "300"}, {}, 1)["findings"][0];
    EXPECT_EQ(finding["blame"], "source");
    EXPECT_EQ(finding["cause"], "race");
    EXPECT_TRUE(finding["guard"].is_null());
}

TEST_F(RealToolkits, FindWrongCodeInAProgramThatAlwaysExitsWithZero) {
    keep_only({"12.9", "13.2"});
    write_file(root / "silent.cu", replaced(read_file(known / "vector-store-wrong-lane.cu"),
                                            "return bad ? 1 : 0;", ""));
    const Json result = bisect_json({"silent.cu", "--time", "300"}, {}, 1);
    EXPECT_THAT(column(result["toolkits"], "verdict"), ElementsAre("wrong-result", "pass"));
    EXPECT_THAT(result["toolkits"][1]["detail"].get<std::string>(),
                HasSubstr("machine code was not run"));
    EXPECT_EQ(result["findings"][0]["stage"]["status"], "not-tried");
}

}  // namespace
}  // namespace miscue::test
