#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace miscue {

namespace simulator::ptx {
class Module;
}
namespace simulator::sass {
class Module;
}

/// The code that a build made, in each form that an engine may want.
struct Image {
    Image(std::shared_ptr<const std::string> cubin, std::shared_ptr<const std::string> ptx)
        : cubin(std::move(cubin)), ptx(std::move(ptx)) {}

    std::shared_ptr<const std::string> cubin;
    std::shared_ptr<const std::string> ptx;  ///< Null if the build leaves none.
    std::uint64_t id = ++last_id;            ///< Lets an engine keep what it has loaded.

private:
    friend class PtxEngine;
    friend class SassEngine;

    // Parsed on first use, and freed with the image.
    mutable std::mutex parse_mutex_;
    mutable std::shared_ptr<const simulator::ptx::Module> parsed_;
    mutable std::mutex load_mutex_;
    mutable std::shared_ptr<const simulator::sass::Module> loaded_;
    mutable std::string unreadable_;  ///< Why the cubin cannot be loaded, once that is known.
    mutable std::string cubin_digest_;
    static inline std::atomic<std::uint64_t> last_id = 0;
};

}  // namespace miscue
