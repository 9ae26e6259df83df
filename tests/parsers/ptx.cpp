// PTX with its DWARF, through to a run of its first kernels.
#include <algorithm>

#include "base/tokens/tokens.hpp"
#include "simulator/ptx/whole_program.hpp"
#include "tests/parsers/parser.hpp"
#include "tests/parsers/small_launch.hpp"
#include "tests/simulator/ptx_kernel.hpp"

namespace miscue::parsers {
namespace {

namespace ptx = simulator::ptx;

void run_ptx_kernel(const ptx::Module& module, const KernelInfo& kernel, bool other_way) {
    constexpr std::uint32_t largest_parameter = 32 << 10;
    require_that(!kernel_text(module, kernel.name).empty(), "a listed kernel has a text");
    for (const std::uint32_t size : kernel.parameter_sizes) {
        if (size > largest_parameter) return;
    }
    const Launch launch = small_launch(kernel.name, kernel.parameter_sizes);
    typed_ranges(module, launch);
    simulator::Options options = brief_run;
    options.variation.fuse = options.observe = other_way;
    const Outcome outcome = simulate(module, launch, options).outcome;
    require_that(outcome.ending == Ending::finished || !outcome.message.empty(),
                 "a launch that stops says why");
}

bool read_ptx(std::string_view text) try {
    const auto module = ptx::parse_module(std::string(text));
    const ModuleInfo info = describe_module(*module);
    for (std::size_t i = 0; i < std::min<std::size_t>(info.kernels.size(), 2); ++i) {
        run_ptx_kernel(*module, info.kernels[i], text.size() % 2 == 1);
    }
    return true;
} catch (const ptx::SyntaxError& error) {
    const std::string message = error.what();
    require_that(message.starts_with("line "), "an error gives its line");
    const long line = std::stol(message.substr(5));
    require_that(line >= 1 && line <= 1 + std::ranges::count(text, '\n'), "that line exists");
    return false;
}

bool is_ptx(const std::string& text) try {
    return ptx::parse_module(text) != nullptr;
} catch (const ptx::SyntaxError&) {
    return false;
}

/// The raw strings in the simulator's tests, each as a kernel's body or else as declarations.
Words ptx_seeds() {
    Words seeds;
    for (const std::string& test : project_files("tests/simulator", "_test.cpp")) {
        for (const Token& token : tokenise(test)) {
            if (!token.text.starts_with("R\"(")) continue;
            const std::string part(token.text.substr(3, token.text.size() - 5));
            for (const ptx::PtxKernel& kernel : {ptx::PtxKernel{part}, ptx::PtxKernel{"", part}}) {
                if (!is_ptx(kernel.text())) continue;
                seeds.push_back(kernel.text());
                break;
            }
        }
    }
    return seeds;
}

}  // namespace

const Parser ptx_parser{"ptx", read_ptx, ptx_seeds};

}  // namespace miscue::parsers
