// A failing program, before and after it is reduced.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "fuzz/language/language.hpp"
#include "runner/fuzz/symptom.hpp"

namespace miscue::fuzz {

/// A failure that waits to be reduced. Its request makes the program again.
struct Lead {
    Request request;
    std::string column;
    Symptom symptom;
    Features features;
};

/// What `check` and a plain build made of a specimen.
struct Review {
    bool done = false;    ///< Most specimens of a known cause need none.
    bool upheld = false;  ///< False if the fault may be the oracle's or the simulator's.
    Blame blame = Blame::undecided;
    Confirmation confirmation = Confirmation::not_tried;
    std::string evidence;
};

struct Specimen {
    std::uint64_t seed = 0;
    std::string column;
    Symptom symptom;
    Features features;
    /// By column: whether it fails there. One that could not tell is left out.
    std::map<std::string, bool> shows;
    std::string source;  ///< A standalone program.
    std::uint64_t complexity = 0;
    std::size_t cause = 0;  ///< Equal for the specimens of one finding.
    Review review;
};

}  // namespace miscue::fuzz
