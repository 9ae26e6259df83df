// Random programs: how one is made, written, judged and shrunk. Nothing here involves nvcc, and
// every function is pure and thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/launch/launch.hpp"
#include "base/results/result.hpp"

namespace miscue::fuzz {

/// Rises whenever a seed comes to mean another program.
inline constexpr int language_version = 1;

/// One kernel with its helpers, its launch shape and its inputs.
struct Tree;
using Program = std::shared_ptr<const Tree>;

/// The names of operations, and of constructs such as `loop`, `break`, `switch` or `call.noinline`.
using Features = std::set<std::string>;

struct Request {
    std::uint64_t seed = 0;
    Features without;  ///< Any names that `features_of` gives. The program holds none of them.
    int arch = 75;     ///< It uses nothing that needs a later one.
};

/// Deterministic, terminating, and free of undefined behaviour and races on its inputs.
Program generate(const Request& request);

/// How often the program uses each feature. Reading an input and storing an output are none.
std::map<std::string, unsigned> features_of(const Program& program);

/// One file that defines program `i` as the `extern "C"` kernel `kernel_name(i)`. It includes only
/// the headers that they need.
std::string batch_source(std::span<const Program> programs);
std::string kernel_name(std::size_t index);

/// A whole program for people, with the kernel's text as in a batch. Its first lines record the
/// request and `language_version`. `main` prints wrong outputs and exits 1 if there is one.
std::string standalone_source(const Program& program);

/// What the source says that a launch must do.
struct Expectation {
    Launch launch;  ///< With no kernel name. Outputs start as poison.
    Snapshot memory;

    struct Output {
        std::string name;
        std::size_t allocation = 0;
        std::size_t offset = 0;
        std::size_t stride = 0;
        std::size_t count = 0;
        std::uint8_t type = 0;  ///< A `Type`.
    };
    std::vector<Output> outputs;
    std::vector<Output> inputs;  ///< Each thread's own, for messages.
};

/// Nothing if the program does something undefined, unclear or too long, as an edited one may.
std::optional<Expectation> expect(const Program& program);

/// The first few outputs that are wrong; empty if all of memory is right. All NaNs are equal.
/// Each `index` is the thread's.
std::vector<Difference> differences(const Expectation& expected, const Snapshot& actual);

/// A step towards a simpler program. It names its node by an identity that other edits keep.
struct Edit {
    std::uint32_t node = 0;
    std::uint16_t action = 0;
    std::uint64_t argument = 0;

    auto operator<=>(const Edit&) const = default;
};

/// Those that remove most come first.
std::vector<Edit> edits_of(const Program& program);

/// Makes the edits in order, skips those that no longer apply, and drops what is then unused.
/// The result always compiles. If no edit applies, it is `program` itself.
Program edited(const Program& program, std::span<const Edit> edits);

/// With the inputs of one thread alone; or of its warp or block, if threads work together.
Program narrowed(const Program& program, std::size_t thread);

/// Every edit that changes a program lowers this, so that reduction ends.
std::uint64_t complexity_of(const Program& program);

}  // namespace miscue::fuzz
