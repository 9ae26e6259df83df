// What changed between two sets of results, and whether to move.
#pragma once

#include <cstddef>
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
};

/// Cells that the old side tested, and the new side did not, or did less deeply.
struct Gap {
    std::string reason;
    std::size_t cells = 0;
    std::string example;  ///< One of them, for people.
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
};

}  // namespace miscue
