#pragma once

#include <filesystem>

#include "runner/cases/manifest.hpp"

namespace miscue::test {

/// Writes what each kernel of the suite stores on the fake driver, whose home is `home`.
void write_fake_answers(const Manifest& suite, const std::filesystem::path& home);

}  // namespace miscue::test
