#pragma once

#include "runner/matrix/toolkit_search.hpp"
#include "tests/cli/sandbox.hpp"

namespace miscue::test {

/// Skips the test, visibly, where no nvcc is installed.
template <typename Base>
class WithNvcc : public Base {
protected:
    void SetUp() override {
        const std::vector<fs::path> installed = installed_nvccs();
        if (installed.empty()) GTEST_SKIP() << "no nvcc is installed";
        nvcc = installed.front();
    }

    fs::path nvcc;
};

}  // namespace miscue::test
