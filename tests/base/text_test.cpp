#include "base/support/text.hpp"

#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "base/support/digest.hpp"
#include "base/support/process.hpp"
#include "base/support/suggest.hpp"

namespace miscue {
namespace {

std::string random_bytes(std::mt19937& random) {
    std::string text(random() % 12, ' ');
    for (char& c : text)
        c = random() % 2 == 0 ? "'\"\\$`; \n*"[random() % 9]
                              : static_cast<char>(1 + random() % 255);
    return text;
}

TEST(Text, AShellGivesBackEveryQuotedWord) {
    std::mt19937 random(1);
    Words words{"printf", "[%s]"};
    std::string expected;
    for (int i = 0; i < 500; ++i) expected += "[" + words.emplace_back(random_bytes(random)) + "]";
    EXPECT_EQ(run_process({{"/bin/sh", "-c", shell_command(words)}}, Seconds(30)).output, expected);
}

TEST(Text, PrintableKeepsTextAndReplacesTheRest) {
    EXPECT_EQ(printable("a\tb\n\u00e9\u4e16\U0001F600"), "a\tb\n\u00e9\u4e16\U0001F600");
    EXPECT_EQ(printable("\x1b[2J"), "\uFFFD[2J");
    EXPECT_EQ(printable("\xed\xa0\x80"), "\uFFFD\uFFFD\uFFFD");
    EXPECT_EQ(printable("cut \xe4\xb8"), "cut \uFFFD\uFFFD");
}

TEST(Text, PrintableAlwaysGivesUtf8) {
    std::mt19937 random(2);
    for (int i = 0; i < 5000; ++i) {
        const std::string clean = printable(random_bytes(random));
        EXPECT_EQ(nlohmann::json::parse(nlohmann::json(clean).dump()), clean);
    }
}

TEST(Suggest, PrefersTheLikelySlip) {
    const Words archs{"sm_50", "sm_80", "sm_90", "sm_90a", "sm_120"};
    for (const char* slip : {"sm90", "SM_90", "90", "sm_09", "sm-90"})
        EXPECT_EQ(nearest_name(slip, archs), "sm_90") << slip;
    EXPECT_EQ(nearest_name("cache", {"archs", "cache-dir"}), "cache-dir");
    EXPECT_EQ(nearest_name("x", {}), "");
}

TEST(Digest, PartsOfAKeyCannotRunTogether) {
    EXPECT_NE(Key("k").add("a", "1").add("b", "2").digest(),
              Key("k").add("a", "1\nb 1 2").digest());
    EXPECT_EQ(Key("k").add("a", "1").digest(), Key("k").add("a", "1").digest());
}

}  // namespace
}  // namespace miscue
