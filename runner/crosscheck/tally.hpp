// The counts of a crosscheck, as text and as JSON.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "runner/crosscheck/match.hpp"

namespace miscue::crosscheck {

/// Which launch it is.
struct Origin {
    std::string name;
    std::string toolkit;
    std::string profile;
    std::string arch;

    [[nodiscard]] std::string text() const;
};

/// Not thread-safe.
class Tally {
public:
    /// `witness` is the GPUs' names, or what stands in for them.
    Tally(std::string witness, bool trusts_model, std::size_t planned)
        : witness_(std::move(witness)), trusts_model_(trusts_model), planned_(planned) {}

    /// `prediction` is null for a launch that was not run. `example` is its folder, if it was
    /// saved.
    void add(const Origin& origin, const Match& match, const Prediction* prediction,
             const std::string& example);

    /// Cells whose cubin is that of another profile.
    void add_repeats(std::size_t cells) { repeats_ += cells; }

    [[nodiscard]] std::size_t count(Match::Kind kind) const;
    [[nodiscard]] bool has_setup_errors() const { return has_setup_errors_; }
    [[nodiscard]] std::string status() const;
    [[nodiscard]] std::string disagreements_text() const;  ///< The first few.
    [[nodiscard]] std::string text(Seconds elapsed) const;
    [[nodiscard]] std::string json(Seconds elapsed) const;

private:
    using Counts = std::array<std::size_t, kind_names.size()>;

    struct Group {
        std::size_t launches = 0;
        Origin first;
        Words details;  ///< Of the first.
        Words examples;
    };
    struct Disagreement {
        Origin origin;
        Match match;
        std::string example;
    };
    struct FormUse {
        std::size_t agree = 0;
        std::size_t disagree = 0;
    };
    using Groups = std::map<std::string, Group>;  ///< By reason.

    [[nodiscard]] std::size_t launches() const;
    [[nodiscard]] std::size_t not_reached() const { return planned_ - launches() - repeats_; }
    [[nodiscard]] std::vector<const Groups::value_type*> largest_first(std::size_t kind) const;

    std::string witness_;
    bool trusts_model_;
    std::size_t planned_;
    std::size_t repeats_ = 0;
    std::size_t needed_trust_ = 0;
    std::size_t miscompiled_alike_ = 0;
    bool has_setup_errors_ = false;
    Counts counts_{};
    std::map<std::string, Counts> parts_;  ///< By suite or fuzz, toolkit, profile and arch.
    std::array<Groups, kind_names.size()> groups_;
    std::vector<Disagreement> disagreements_;  ///< The first thousands.
    std::map<std::string, FormUse> forms_;
};

}  // namespace miscue::crosscheck
