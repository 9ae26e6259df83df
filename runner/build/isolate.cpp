#include "runner/build/isolate.hpp"

#include <array>

namespace miscue {
namespace {

bool is_compilers(const BuildFailure& failure) {
    return failure.kind == BuildFailure::Kind::crash ||
           failure.kind == BuildFailure::Kind::rejected;
}

/// The case with which a growing unit starts to fail. Its first half is known to build.
const Case* tipping_case(const Isolation& isolation, const Cases& cases) {
    auto good_end = cases.begin() + std::ssize(cases) / 2;
    auto bad_end = cases.end();
    while (bad_end - good_end > 1) {
        const auto middle = good_end + (bad_end - good_end) / 2;
        const UnitBuild build = isolation.build({cases.begin(), middle});
        (build.failure && is_compilers(*build.failure) ? bad_end : good_end) = middle;
    }
    return *good_end;
}

}  // namespace

void Isolation::split(const Cases& cases, const BuildFailure& failure) const {
    if (cases.size() == 1 || failure.kind == BuildFailure::Kind::machine) {
        for (const Case* member : cases) failed(*member, failure, true);
        return;
    }
    const auto middle = cases.begin() + std::ssize(cases) / 2;
    std::array<Cases, 2> halves{Cases(cases.begin(), middle), Cases(middle, cases.end())};
    const std::array<UnitBuild, 2> builds{build(halves[0]), build(halves[1])};

    // Two halves that build must not make a real failure vanish. A batch that was only slow may.
    if (!builds[0].failure && !builds[1].failure && is_compilers(failure)) {
        const Case* tipping = tipping_case(*this, cases);
        std::erase(halves[1], tipping);
        failed(*tipping, failure, false);
    }
    for (std::size_t i = 0; i < 2; ++i) {
        if (builds[i].failure) {
            split(halves[i], *builds[i].failure);
        } else {
            built(halves[i], builds[i]);
        }
    }
}

}  // namespace miscue
