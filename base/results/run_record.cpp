#include "base/results/run_record.hpp"

#include <algorithm>
#include <ctime>
#include <string_view>
#include <unordered_set>

#include <fmt/chrono.h>

namespace miscue {

void Tally::add(Verdict verdict) {
    switch (standing_of(verdict)) {
        case Standing::passed: ++passed; break;
        case Standing::known: ++known; break;
        case Standing::failed: ++failed; break;
        case Standing::untested: ++untested; break;
    }
}

std::string utc_now() {
    return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

bool nothing_ran(const std::vector<Result>& results) {
    return std::ranges::all_of(results, [](const Result& result) {
        return standing_of(result.verdict) == Standing::untested;
    });
}

std::size_t count_machine_codes(const std::vector<Result>& results) {
    std::unordered_set<std::string_view> codes;
    for (const Result& result : results) {
        if (result.engine == EngineKind::gpu && !result.code.empty()) codes.insert(result.code);
    }
    return codes.size();
}

}  // namespace miscue
