// Holds a prediction against what a GPU did, or against what the source says.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/support/text.hpp"
#include "runner/crosscheck/prediction.hpp"
#include "runner/crosscheck/subject.hpp"

namespace miscue::crosscheck {

struct Match {
    enum class Kind { agree, disagree, unsupported, not_comparable, not_run };

    Kind kind = Kind::agree;
    /// Alike for launches with the same trouble. Empty for an agreement.
    std::string reason;
    Words details;  ///< The first differing words, or the engines' own messages.
    /// The GPU did not do what the source says. The model must still do the same.
    bool is_miscompiled = false;
    bool is_setup_error = false;  ///< It was not run through trouble with the machine.
};

inline constexpr std::array<std::string_view, 5> kind_names{"agree", "disagree", "unsupported",
                                                            "not_comparable", "not_run"};

constexpr std::string_view name_of(Match::Kind kind) {
    return kind_names[static_cast<std::size_t>(kind)];
}

/// `on_gpu` is null to compare with the reference. It plays no part if the launch is unsupported.
Match match(const Subject& subject, const Prediction& prediction, const Outcome* on_gpu);

/// Whether two runs on a GPU gave the same.
bool is_same_outcome(const Outcome& left, const Outcome& right);

}  // namespace miscue::crosscheck
