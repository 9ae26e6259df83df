#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/pack/pack.hpp"
#include "runner/run/program_attempt.hpp"

namespace miscue {

/// Runs and checks a pack's programs. What only a compiler can show comes from the check that each
/// had when it was packed.
class PackedPrograms : public ProgramSupply {
public:
    /// Unpacks the plan's executables and sets LD_LIBRARY_PATH for them, so no other thread may be
    /// starting processes.
    PackedPrograms(Pack& pack, const Plan& plan);

    std::string why_unsupported(const ProgramCell& cell) override {
        return cell.column.recipe.unsupported;
    }
    ProgramAttempt attempt(const ProgramCell& cell, const CheckOptions& options) override;

private:
    [[nodiscard]] const PackedCell& packed_cell(const ProgramCell& cell) const;
    void offer_stand_in();

    Pack& pack_;
    std::map<std::string, std::vector<const PackedCell*>> cells_of_case_;
};

/// The answer of a check without compilers, `here`, corrected by the one that had them.
Observed with_what_was_packed(Observed here, const Observed& packed, bool checks_all);

}  // namespace miscue
