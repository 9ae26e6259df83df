// Keeps docs/instructions.md equal to the tables. With MISCUE_REFRESH=1 it rewrites the page.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/support/files.hpp"
#include "simulator/ptx/instruction_list.hpp"
#include "simulator/ptx/values/table.hpp"

namespace miscue::simulator::ptx::values {
namespace {

constexpr std::string_view introduction = R"(# Instructions of the PTX simulator

A launch that needs anything not listed here is `unsupported`, with the instruction and its line.
[conformance.md](conformance.md) says how these are checked against a GPU.

This page is generated from the simulator's tables. To refresh it:

```sh
MISCUE_REFRESH=1 ctest --test-dir build -R instruction_docs
```

## Memory, synchronisation and control

| Instruction | What is modelled |
|---|---|
)";

constexpr std::string_view notation = R"(
## Value instructions

These are functions of their registers alone. A line gives a mnemonic and its suffixes, then the
types of its results and sources.

- `a|b` is a choice, and `[a]` is optional. Modifiers may come in any order.
- `A`, `B` and `C` are the first, second and third type among the suffixes; `2A` is twice as wide.
- `carry` is the carry flag, `|pred` the optional second result of `setp`, and `lut` a literal.
- A line that names an architecture needs it, and is **not checked against hardware**.

To add one, write a function and a row in `simulator/ptx/values/*_ops.cpp`, and record the GPU's
answers again.
)";

std::string instructions_page() {
    std::string page{introduction};
    for (const auto& [mnemonic, summary] : machine_instructions()) {
        page += fmt::format("| `{}` | {} |\n", mnemonic, summary);
    }
    page += notation;
    for (const auto& [title, instructions] : instruction_groups()) {
        std::size_t forms = 0;
        std::size_t width = 0;
        for (const Instruction& row : instructions) {
            forms += forms_of(row).size();
            width = std::max(width, row.syntax.size());
        }
        page += fmt::format("\n### {}\n\n{} forms.\n\n```text\n", title, forms);
        for (const Instruction& row : instructions) {
            page += fmt::format("{:{}}  {}{}\n", row.syntax, width, row.operands,
                                row.target.empty() ? "" : fmt::format("  ({})", row.target));
        }
        page += "```\n";
    }
    return page;
}

TEST(InstructionsPage, IsUpToDate) {
    const fs::path path = MISCUE_SOURCE_DIR "/docs/instructions.md";
    const std::string page = instructions_page();
    if (environment_value("MISCUE_REFRESH") == "1") write_file(path, page);
    EXPECT_EQ(read_file(path), page) << "run this test with MISCUE_REFRESH=1, and review the diff";
}

}  // namespace
}  // namespace miscue::simulator::ptx::values
