// What changed between two sets of results, and whether to move.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "base/results/finding.hpp"

namespace miscue {

enum class Decision {
    go,
    no_go,      ///< Something got worse.
    undecided,  ///< Nothing was seen to get worse, but less was tested.
};

/// One finding, in the cells where it came, went or changed.
struct Change {
    enum class Kind { appeared, changed, fixed, unchanged };

    Kind kind = Kind::appeared;
    Finding finding;       ///< From the new side; from the old for `fixed`.
    std::string before;    ///< For `changed`: the old signatures.
    std::string accepted;  ///< The baseline's reason, if an entry accepts it.
    bool blocks = false;   ///< It makes the decision no-go.
    /// How many of its cells the old side did not test, or not as deeply. There it may be old.
    std::size_t cells_without_control = 0;
};

/// Cells that the old side tested, and the new side did not, or did less deeply.
struct Gap {
    std::string reason;
    std::size_t cells = 0;
    std::string example;   ///< One of them, for people.
    std::string accepted;  ///< The baseline's reason, if an entry accepts it.
};

/// A kernel's resource or a file's compile time that grew.
struct Growth {
    std::string file;
    std::string kernel;  ///< Empty for compile time.
    std::string arch;
    std::string
        measure;  ///< `registers`, `spill-bytes`, `stack-bytes`, `shared-bytes` or `cpu-seconds`.
    double before = 0;
    double after = 0;
    bool blocks = false;  ///< It is past the limit that the user set.
};

/// It points into the results that it was made from.
struct Comparison {
    std::string old_name;  ///< The toolkit, or the run if the toolkits are the same.
    std::string new_name;
    Decision decision = Decision::undecided;
    std::string why;  ///< One line.
    std::size_t cells_compared = 0;
    std::vector<Change> changes;
    std::vector<Gap> gaps;
    std::vector<Growth> growths;
    std::vector<std::string> removable_entries;  ///< Of the baseline, each with the reason.
    std::vector<std::string> notes;              ///< What else a reader should know.
    /// Expected failures as the failures that they are. Findings point into these too.
    std::vector<std::shared_ptr<const Result>> restated;
};

}  // namespace miscue
