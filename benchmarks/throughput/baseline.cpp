#include "benchmarks/throughput/baseline.hpp"

#include <cstring>
#include <mutex>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "base/support/task_pool.hpp"
#include "runner/judge/compare.hpp"

namespace miscue::benchmark {
namespace {

constexpr Seconds command_time_limit(600);

/// The program reads its memory from the file `memory`, launches, and writes it back. Its data is
/// not compiled in, which would slow the baseline down.
constexpr const char* main_template = R"(
#include <cstdio>
#include <cstring>
static char host[{size}];
int main() {{
    FILE* file = fopen("memory", "r+b");
    char* memory;
    if (fread(host, 1, sizeof host, file) != sizeof host) return 2;
    if (cudaMalloc(&memory, sizeof host)) return 2;
    cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
    void* arguments[64];
{set_up}
    if (cudaLaunchKernel((void*)case_{kernel}::{kernel}, {grid}, {block}, arguments, {shared}, 0)) return 2;
    if (cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost)) return 2;
    rewind(file);
    fwrite(host, 1, sizeof host, file);
}}
)";

std::string set_up_code(const Case& source, const Launch& launch) {
    const auto buffer = [&](const std::string& name) -> const Allocation& {
        return *std::ranges::find(launch.memory.allocations, name, &Allocation::name);
    };
    std::string code;
    for (const auto& [symbol, input] : source.symbols) {
        code += fmt::format("    cudaMemcpyToSymbol({}, host + {}, {});\n", symbol,
                            buffer(input).address - first_address, buffer(input).bytes.size());
    }
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        Words bytes;
        for (const std::uint8_t byte : launch.arguments[i]) bytes.push_back(std::to_string(byte));
        code += fmt::format("    unsigned char a{0}[] = {{{1}}};\n    arguments[{0}] = a{0};\n", i,
                            join(bytes, ","));
        std::size_t offset = 0;
        for (const ArgumentPart& part : source.arguments[i]) {
            if (part.kind == ArgumentPart::Kind::address) {
                code += fmt::format("    {{ char* p = memory + {}; memcpy(a{} + {}, &p, 8); }}\n",
                                    buffer(part.buffer).address + part.offset - first_address, i,
                                    offset);
                offset += sizeof(std::uint64_t);
            } else {
                offset +=
                    part.buffer.empty() ? part.number.size() : buffer(part.buffer).bytes.size();
            }
        }
    }
    return code;
}

std::string dim3_code(Dim3 size) {
    return fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
}

void run_or_throw(const Command& command) {
    const ProcessResult result = run_process(command, command_time_limit);
    if (!result.succeeded()) {
        throw SetupError(
            fmt::format("`{}` failed: {}", shell_command(command.words), result.output));
    }
}

bool passes_as_executable(const Case& source, const Recipe& recipe) {
    const PreparedCase prepared = prepare_case(source, recipe.float_mode);
    Snapshot memory = prepared.launch.memory;
    std::string image;
    for (const Allocation& allocation : memory.allocations) {
        image.resize(allocation.address - first_address);
        image.append(allocation.bytes.begin(), allocation.bytes.end());
    }

    const TempFolder folder;
    write_file(folder.path() / "memory", image);
    write_file(
        folder.path() / "cell.cu",
        read_file(source.source) +
            fmt::format(fmt::runtime(main_template), fmt::arg("size", image.size()),
                        fmt::arg("set_up", set_up_code(source, prepared.launch)),
                        fmt::arg("kernel", source.kernel), fmt::arg("grid", dim3_code(source.grid)),
                        fmt::arg("block", dim3_code(source.block)),
                        fmt::arg("shared", source.shared_bytes)));
    Words build{recipe.toolkit->nvcc, "-arch=" + recipe.arch.name(), "cell.cu", "-o", "cell"};
    build.insert(build.end(), recipe.profile.flags.begin(), recipe.profile.flags.end());
    run_or_throw({build, folder.path()});
    run_or_throw({{folder.path() / "cell"}, folder.path()});

    image = read_file(folder.path() / "memory");
    for (Allocation& allocation : memory.allocations) {
        std::memcpy(allocation.bytes.data(), &image[allocation.address - first_address],
                    allocation.bytes.size());
    }
    return compare(prepared, memory).differing == 0;
}

}  // namespace

BaselineSample sample_baseline(const Cases& cases, const std::vector<Recipe>& recipes,
                               std::size_t cells, unsigned jobs) {
    BaselineSample sample{.cells = cells};
    Seconds busy{};
    std::mutex mutex;
    for_each_index(cells, jobs, [&](std::size_t i) {
        const Clock::time_point start = Clock::now();
        const bool passed =
            passes_as_executable(*cases[i * cases.size() / cells], recipes[i % recipes.size()]);
        const std::lock_guard lock(mutex);
        busy += Clock::now() - start;
        sample.passed += passed ? 1 : 0;
    });
    sample.verdicts_per_second = static_cast<double>(cells * jobs) / busy.count();
    return sample;
}

}  // namespace miscue::benchmark
