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

/// The code that a build made, in each form that an engine may want.
struct Image {
    Image(std::shared_ptr<const std::string> cubin, std::shared_ptr<const std::string> ptx)
        : cubin(std::move(cubin)), ptx(std::move(ptx)) {}

    std::shared_ptr<const std::string> cubin;
    std::shared_ptr<const std::string> ptx;  ///< Null if the build leaves none.
    std::uint64_t id = ++last_id;            ///< Lets an engine keep what it has loaded.

private:
    friend class PtxEngine;

    // Parsed on first use, and freed with the image.
    mutable std::mutex parse_mutex_;
    mutable std::shared_ptr<const simulator::ptx::Module> parsed_;
    static inline std::atomic<std::uint64_t> last_id = 0;
};

}  // namespace miscue
