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

    /// Passes every listing through `sed`, which stands for a gap or a fault of the model.
    void edit_listings(const std::string& edit) {
        std::string& nvdisasm = this->variables["MISCUE_NVDISASM"];
        const fs::path script = this->root / "nvdisasm";
        write_file(script, "#!/bin/sh\n" + shell_command({nvdisasm}) + " \"$@\" | " +
                               shell_command({"sed", edit}) + "\n");
        fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
        nvdisasm = script;
    }
};

}  // namespace miscue::test
