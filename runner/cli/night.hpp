// The parts of one `miscue nightly`, joined into one record and one decision.
#pragma once

#include <deque>
#include <string>

#include "base/results/comparison.hpp"
#include "base/results/run_record.hpp"

namespace miscue {

class Night {
public:
    Night(std::string old_name, std::string new_name);

    /// Gives the toolkits their full versions, once those are known.
    void name_toolkits(const std::string& old_name, const std::string& new_name);

    /// The reference lasts as long as this does, so a comparison may point into it.
    const RunRecord& add_run(RunRecord part);

    /// `part` is its name for people. If it is undecided, the night is no go.
    void add_comparison(const std::string& part, const Comparison& comparison);

    /// Why something could not be tested. The night is then no go.
    void add_problem(const std::string& reason);

    /// After the last part.
    void decide();

    /// Instead of `decide`, when there is no other toolkit to move to.
    void decide_for_one_toolkit();

    [[nodiscard]] const RunRecord& record() const { return record_; }
    [[nodiscard]] const Comparison& comparison() const { return comparison_; }

private:
    /// The same cell in the joined record, since the page knows cells by their addresses.
    [[nodiscard]] const Result* joined(const Result* cell) const;

    std::deque<RunRecord> parts_;
    RunRecord record_;
    Comparison comparison_;
};

}  // namespace miscue
