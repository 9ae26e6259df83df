#include "runner/install/driver_fit.hpp"

#include <fmt/core.h>

#include "runner/matrix/version.hpp"

namespace miscue {

std::string driver_warning(std::string_view toolkit_version, int driver_version) {
    const std::string driver =
        fmt::format("{}.{}", driver_version / 1000, driver_version % 1000 / 10);
    if (driver_version == 0 || !version_precedes(driver, release_of_version(toolkit_version))) {
        return {};
    }
    if (major_of_version(driver) < major_of_version(toolkit_version)) {
        return fmt::format(
            "nvcc {} is too new for the driver, which is for CUDA {}, so its cubins cannot run "
            "here",
            toolkit_version, driver);
    }
    return fmt::format(
        "nvcc {} is newer than the driver, which is for CUDA {}: its cubins run here, "
        "but the driver cannot compile its PTX",
        toolkit_version, driver);
}

}  // namespace miscue
