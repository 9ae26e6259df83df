// A fixture with the toolkit's programs, which skips its test where there are none.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "runner/engine/disassembler.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "simulator/sass/simulate.hpp"

namespace miscue::sass_probes {

namespace sass = simulator::sass;

inline const fs::path sass_tests = fs::path(MISCUE_SOURCE_DIR) / "tests/sass";

struct Built {
    std::string cubin;
    std::string listing;
};

class WithTools : public testing::Test {
protected:
    void SetUp() override {
        const std::vector<fs::path> installed = installed_nvccs();
        if (installed.empty()) GTEST_SKIP() << "no nvcc is installed";
        nvcc = fs::canonical(installed.front());
        ptxas = nvcc.parent_path() / "ptxas";
        const auto found = find_nvdisasm(inspect_toolkit(nvcc));
        if (!found) GTEST_SKIP() << "there is no nvdisasm";
        nvdisasm = *found;
    }

    [[nodiscard]] Built build(const std::string& source, const Words& flags) const {
        const TempFolder folder;
        write_file(folder.path() / "kernels.cu", source);
        Words words{nvcc, "-w", "-std=c++17", "-cubin", "kernels.cu", "-o", "kernels.cubin"};
        words.insert(words.end(), flags.begin(), flags.end());
        const ProcessResult result = run_process({words, folder.path()}, Seconds(500));
        EXPECT_TRUE(result.succeeded()) << result.output;
        const std::string cubin = read_file(folder.path() / "kernels.cubin");
        return {cubin, Disassembler(nvdisasm).listing(cubin)};
    }

    fs::path nvcc;
    fs::path ptxas;
    fs::path nvdisasm;
};

}  // namespace miscue::sass_probes
