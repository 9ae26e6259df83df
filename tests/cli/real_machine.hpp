#pragma once

#include "runner/matrix/nvdisasm.hpp"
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

/// For a `WithNvcc`: lets miscue use the `sass` engine, or skips the test.
template <typename Base>
class WithNvdisasm : public Base {
protected:
    void SetUp() override {
        Base::SetUp();
        if (this->IsSkipped()) return;
        const auto found = find_nvdisasm(inspect_toolkit(this->nvcc));
        if (!found) GTEST_SKIP() << "there is no nvdisasm";
        this->variables["MISCUE_NVDISASM"] = *found;
    }
};

}  // namespace miscue::test
