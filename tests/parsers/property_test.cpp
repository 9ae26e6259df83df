// Every parser on its seeds, and on seeded changes to them.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "base/support/split_mix.hpp"
#include "tests/parsers/parser.hpp"

namespace miscue::parsers {
namespace {

std::string changed(std::string text, const Words& seeds, SplitMix& random) {
    constexpr std::array<std::string_view, 10> awkward{
        "\n", "\"", "''", "\\", "(", "{", "-1", "4294967295", "18446744073709551615", "\xC2"};
    constexpr std::array<char, 4> edges{'\0', '\1', '\x7F', '\xFF'};
    if (text.empty()) return text;
    const std::size_t at = random.below(text.size());
    const std::size_t length = 1 + random.below(random.one_in(4) ? 64 : 8);
    const std::string& other = seeds[random.below(seeds.size())];
    const std::string piece = other.substr(random.below(other.size()), length);
    switch (random.below(8)) {
        case 0: return text.erase(at);
        case 1: return text.erase(at, length);
        case 2: return text.insert(at, piece);
        case 3: return text.replace(at, piece.size(), piece);
        case 4: return text.insert(at, awkward[random.below(awkward.size())]);
        case 5: return text.replace(at, length, length, edges[random.below(edges.size())]);
        case 6: text[at] = static_cast<char>(text[at] ^ (1 << random.below(8))); return text;
        default: text[at] = static_cast<char>(random.bits()); return text;
    }
}

class EachParser : public testing::TestWithParam<const Parser*> {};

TEST_P(EachParser, TakesItsSeedsAndHoldsItsPropertiesOnChangedOnes) {
    constexpr int rounds = 1000;
    const Parser& parser = *GetParam();
    const Words seeds = parser.seeds();
    ASSERT_FALSE(seeds.empty());
    for (const std::string& seed : seeds) EXPECT_TRUE(parser.read(seed)) << seed;

    SplitMix random(9);
    int accepted = 0;
    for (int round = 0; round < rounds; ++round) {
        std::string input = seeds[random.below(seeds.size())];
        do {
            input = changed(input, seeds, random);
        } while (random.one_in(2));
        // With nothing after it, so that AddressSanitizer sees a read past its end.
        const std::vector<char> exact(input.begin(), input.end());
        ASSERT_NO_THROW(accepted += parser.read({exact.data(), exact.size()}) ? 1 : 0)
            << testing::PrintToString(input);
    }
    EXPECT_GT(accepted, 0);
    EXPECT_EQ(accepted == rounds, parser.accepts_everything) << accepted;
}

INSTANTIATE_TEST_SUITE_P(Of, EachParser,
                         testing::ValuesIn(all_parsers().begin(), all_parsers().end()),
                         [](const auto& info) { return replaced(info.param->name, "-", "_"); });

}  // namespace
}  // namespace miscue::parsers
