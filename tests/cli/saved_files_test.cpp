// Files as editors save them, and archs as people type them.
#include <fmt/core.h>

#include "tests/cli/real_machine.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

/// With a byte-order mark and CRLF.
std::string as_on_windows(std::string_view text) {
    return fmt::format("\xEF\xBB\xBF{}", replaced(text, "\n", "\r\n"));
}

/// Takes ASCII.
std::string in_utf16(std::string_view text, std::string mark = "\xFF\xFE") {
    for (const char c : text) mark += {c, '\0'};
    return mark;
}

class SavedFiles : public WithNvcc<Sandbox> {
protected:
    [[nodiscard]] ProcessResult check(const char* file, const Words& flags = {}) const {
        Words words{"check", file, "--json", "--engine", "ptx", "--toolkit", nvcc, "--"};
        words.insert(words.end(), flags.begin(), flags.end());
        return miscue(words);
    }

    static void expect_refusal(const ProcessResult& result, const std::string& message) {
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr(message));
    }
};

TEST_F(SavedFiles, AFaultIsFoundOnItsLineInSourcesFromVisualStudio) {
    write_file(root / "store.h", as_on_windows("#pragma once\n"
                                               "#define AT(p, i) \\\n"
                                               "  (p)[i]\n"
                                               "__global__ void store(int* p) {\n"
                                               "  AT(p, threadIdx.x) = 1;  // gr\xF6\xDF"
                                               "er\n"
                                               "}\n"));
    write_file(root / "app.cu", as_on_windows("#include <cstdio>\n"
                                              "#include \"store.h\"\n"
                                              "int main() {\n"
                                              "  int* p; cudaMalloc(&p, sizeof *p);\n"
                                              "  std::puts(\"caf\\xE9\"); std::fflush(stdout);\n"
                                              "  store << <1, 2 >> > (p);\n"
                                              "  return cudaDeviceSynchronize();\n"
                                              "}\n"));
    const ProcessResult result = check("app.cu");
    ASSERT_THAT(result, exits_with(1));
    const Json answer = Json::parse(result.output);
    EXPECT_EQ(answer["cause"], "out-of-bounds");
    EXPECT_THAT(answer["location"].get<std::string>(), testing::EndsWith("store.h:5"));
}

TEST_F(SavedFiles, AStringInLatin1IsNotHeldAgainstNvcc) {
    write_file(root / "app.cu", "\nconst char* drink = \"caf\xE9\";\n");
    const ProcessResult result = check("app.cu", {"-c"});
    if (result.succeeded()) GTEST_SKIP() << "this toolkit takes such a string";
    expect_refusal(result, "app.cu:2\nhelp: save it as UTF-8");
}

TEST_F(SavedFiles, ASpacedLaunchInAHostFileIsKnownForOne) {
    write_file(root / "app.cpp", "void k();\nint main() { k << <1, 2 >> > (); }\n");
    EXPECT_THAT(check("app.cpp", {"-c"}).output, HasSubstr("cuda-in-host-file"));
}

TEST_F(SavedFiles, ASourceHeaderOrOptionsFileInUtf16IsNamed) {
    for (const char* mark : {"\xFF\xFE", ""}) {
        write_file(root / "wide.cu", in_utf16("__global__ void k() {}\n", mark));
        write_file(root / "app.cu", "#include \"wide.cu\"\n");
        expect_refusal(check("wide.cu", {"-c"}), "wide.cu` is UTF-16");
        expect_refusal(check("app.cu", {"-c"}), "wide.cu` is UTF-16");
        expect_refusal(miscue({"run", "wide.cu"}), "wide.cu` is UTF-16");
    }
    write_file(root / "flags", in_utf16("-O3"));
    expect_refusal(check("app.cu", {"-optf", "flags"}), "`flags` is UTF-16");

    write_file(root / "compile_commands.json",
               R"([{"directory": ".", "file": "app.cu", "command": "nvcc -c app.cu"}])");
    EXPECT_THAT(miscue({"scan", ".", "--toolkit", nvcc}).output, HasSubstr("wide.cu` is UTF-16"));
}

TEST_F(SavedFiles, TomlAndJsonThatAreNotUtf8AreNamed) {
    const std::vector<std::pair<std::string, Words>> readers{
        {"ours.toml", {"list", "profiles", "--config", "ours.toml"}},
        {"accepted.toml", {"scan", ".", "--toolkit", nvcc, "--baseline", "accepted.toml"}},
        {"compile_commands.json", {"scan", ".", "--toolkit", nvcc}}};
    write_file(root / "app.cu", "");
    write_file(
        root / "compile_commands.json",
        as_on_windows(R"([{"directory": ".", "file": "app.cu", "command": "nvcc app.cu"}])"));
    for (const auto& [file, words] : readers) {
        write_file(root / file, "\n\"caf\xE9\"\n");
        expect_refusal(miscue(words), "is not UTF-8: it holds the byte 0xe9");
        expect_refusal(miscue(words), fmt::format("{}:2\nhelp: save it as UTF-8", file));
        write_file(root / file, in_utf16("[]"));
        expect_refusal(miscue(words), fmt::format("{}` is UTF-16", file));
    }
}

TEST_F(SavedFiles, AnArchInAnotherSpellingGetsTheRightOne) {
    constexpr const char* meant = "did you mean `sm_90`?";
    write_file(root / "app.cu", "int main() {}\n");
    write_file(root / "compile_commands.json",
               R"([{"directory": ".", "file": "app.cu", "command": "nvcc -c app.cu"}])");
    for (const std::string arch : {"90", "sm90", "SM_90"}) {
        SCOPED_TRACE(arch);
        expect_refusal(miscue({"run", "--toolkit", nvcc, "--arch", arch}), meant);
        expect_refusal(check("app.cu", {"-arch", arch}), meant);
        write_file(root / "case.cu", fmt::format("// miscue-case: 1\n// archs: {}\n", arch));
        expect_refusal(miscue({"run", "case.cu", "--toolkit", nvcc}), meant);
        write_file(root / "accepted.toml",
                   fmt::format("schema = 1\n[[gap]]\ntoolkits = '13.0'\narchs = '{}'\n", arch));
        expect_refusal(miscue({"scan", ".", "--toolkit", nvcc, "--baseline", "accepted.toml"}),
                       meant);
    }
    write_file(root / "case.cu", "// miscue-case: 1\n// fails: 13.0 SM90 -> wrong-result\n");
    expect_refusal(miscue({"run", "case.cu", "--toolkit", nvcc}), meant);
    write_file(root / "miscue.toml", "archs = [90]");
    expect_refusal(miscue({"list"}), R"(archs = ["sm_90"])");
}

}  // namespace
}  // namespace miscue::test
