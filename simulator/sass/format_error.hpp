#pragma once

#include <stdexcept>

namespace miscue::simulator::sass {

/// A cubin or a listing that is malformed, or a pair of them that do not belong together.
class FormatError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace miscue::simulator::sass
