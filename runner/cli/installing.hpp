// What the commands that install toolkits share.
#pragma once

#include "runner/config/settings.hpp"
#include "runner/install/installer.hpp"

namespace miscue {

/// It tells of its progress on standard error.
Installer talking_installer();

/// The newest CUDA that the driver supports, such as 13000; 0 if there is no driver.
int driver_cuda_version(const Settings& settings);

}  // namespace miscue
