#include "runner/build/isolate.hpp"

#include <algorithm>
#include <random>
#include <set>

#include <gtest/gtest.h>

namespace miscue {
namespace {

struct Fates {
    std::multiset<const Case*> built;
    std::multiset<const Case*> failed;
    int builds = 0;
};

Fates isolate(const Cases& cases, BuildFailure::Kind kind,
              const std::function<bool(const Cases&)>& fails) {
    Fates fates;
    const BuildFailure failure{.kind = kind};
    const Isolation isolation{
        .build =
            [&](const Cases& part) {
                ++fates.builds;
                return fails(part) ? UnitBuild{.failure = failure} : UnitBuild{};
            },
        .built = [&](const Cases& part,
                     const UnitBuild&) { fates.built.insert(part.begin(), part.end()); },
        .failed = [&](const Case& guilty, const BuildFailure&,
                      bool) { fates.failed.insert(&guilty); }};
    isolation.split(cases, failure);
    return fates;
}

Cases first_cases(std::size_t count) {
    static const std::vector<Case> all(200);
    Cases cases;
    for (std::size_t i = 0; i < count; ++i) cases.push_back(&all[i]);
    return cases;
}

TEST(Isolate, FindsJustTheGuiltyInFewBuilds) {
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        const Cases cases = first_cases(1 + random() % 200);
        std::set<const Case*> guilty;
        for (auto n = 1 + random() % 3; n > 0; --n) guilty.insert(cases[random() % cases.size()]);
        Fates fates = isolate(cases, BuildFailure::Kind::crash, [&](const Cases& part) {
            return std::ranges::any_of(part, [&](const Case* c) { return guilty.contains(c); });
        });
        EXPECT_TRUE(std::ranges::equal(fates.failed, guilty));
        fates.built.merge(fates.failed);
        EXPECT_TRUE(std::ranges::equal(fates.built, cases));
        EXPECT_LE(fates.builds, 16 * std::ssize(guilty));
    }
}

TEST(Isolate, AFailureOfSizeGoesToTheCaseThatTipsIt) {
    const Cases cases = first_cases(100);
    const auto too_big = [](const Cases& part) { return part.size() > 70; };
    const Fates fates = isolate(cases, BuildFailure::Kind::crash, too_big);
    EXPECT_EQ(fates.failed, std::multiset{cases[70]});
    EXPECT_EQ(fates.built.size(), 99U);
    EXPECT_EQ(isolate(cases, BuildFailure::Kind::timeout, too_big).built.size(), 100U);
}

}  // namespace
}  // namespace miscue
