// simulator_benchmark [--toolkit T] [--arch A] [--profile P] [FAMILY...]: how fast one core
// simulates the `full` suite, beside its CPU references. docs/simulator.md has the method.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/table.hpp"
#include "runner/build/compiler.hpp"
#include "runner/cases/manifest.hpp"
#include "runner/judge/compare.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "simulator/ptx/simulate.hpp"

namespace miscue::benchmark {
namespace {

namespace ptx = simulator::ptx;

/// Times are CPU seconds.
struct Totals {
    std::size_t cases = 0;
    std::size_t failures = 0;
    std::size_t largest_buffers = 0;
    double instructions = 0;
    double parsing = 0;
    double first = 0;  ///< An unchecked launch that also decodes the kernel.
    double unchecked = 0;
    double checked = 0;
    double reference = 0;
};

template <class Work>
auto timed(double& seconds, Work work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    };
    seconds -= now();
    auto result = work();
    seconds += now();
    return result;
}

/// A wrong run is no measurement, so each one is held against the reference.
void measure_case(const ptx::Module& module, const Case& source, const Recipe& recipe,
                  Totals& totals) {
    const PreparedCase prepared =
        timed(totals.reference, [&] { return prepare_case(source, recipe.float_mode); });
    std::string problem;
    const auto launch = [&](double& seconds, bool check) {
        const ptx::Simulation run = timed(
            seconds, [&] { return ptx::simulate(module, prepared.launch, {.check = check}); });
        if (run.outcome.ending != Ending::finished) {
            problem = run.outcome.message;
        } else if (compare(prepared, run.outcome.memory).differing != 0) {
            problem = "the result differs from the reference";
        }
        return static_cast<double>(run.thread_instructions);
    };
    launch(totals.first, false);
    totals.instructions += launch(totals.unchecked, false);
    launch(totals.checked, true);

    std::size_t buffers = 0;
    for (const Allocation& allocation : prepared.launch.memory.allocations)
        buffers += allocation.bytes.size();
    totals.largest_buffers = std::max(totals.largest_buffers, buffers);
    ++totals.cases;
    if (problem.empty()) return;
    ++totals.failures;
    fmt::print(stderr, "{}: {}\n", source.name, problem);
}

Totals measure_family(const Manifest& manifest, const Recipe& recipe, const std::string& family) {
    Compiler compiler(user_cache_folder(), Seconds(600));
    std::map<std::size_t, Cases> batches;
    for (const Case* source : manifest.select(false, {family})) {
        if (source->min_arch <= recipe.arch.number) batches[source->batch].push_back(source);
    }
    if (batches.empty()) throw UsageError(fmt::format("no case matches `{}`", family));
    Totals totals;
    for (const auto& [index, cases] : batches) {
        const Batch& batch = manifest.batches()[index];
        const StepResult built = compiler.run(recipe.front, joined_source(batch.cases));
        if (!built.output) throw SetupError(fmt::format("nvcc did not build `{}`", batch.name));
        const auto module = timed(totals.parsing, [&] { return ptx::parse_module(*built.output); });
        for (const Case* source : cases) measure_case(*module, *source, recipe, totals);
    }
    return totals;
}

Words row_of(const std::string& family, const Totals& totals) {
    const auto rate = [&](double seconds) {
        return fmt::format("{:.0f}", totals.instructions / seconds / 1e6);
    };
    const auto time = [](double seconds) { return fmt::format("{:.3f}", seconds); };
    return {family,
            std::to_string(totals.cases),
            rate(1),
            rate(totals.unchecked),
            rate(totals.checked),
            rate(totals.parsing + totals.first),
            time(totals.unchecked),
            time(totals.reference),
            std::to_string(totals.largest_buffers / 1024),
            std::to_string(own_usage().peak_kib / 1024)};
}

/// Gives whether every case passed.
bool measure(const Words& words) {
    std::map<std::string, std::string> options{
        {"--toolkit", ""}, {"--arch", "sm_90"}, {"--profile", "default"}};
    Words families;
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (const auto option = options.find(words[index]);
            option != options.end() && ++index < words.size()) {
            option->second = words[index];
        } else {
            families.push_back(words[std::min(index, words.size() - 1)]);
        }
    }
    const std::string& toolkit = options["--toolkit"];
    const FoundToolkits found = find_toolkits(toolkit.empty() ? Words{} : Words{toolkit});
    if (found.toolkits.empty()) throw SetupError("found no nvcc");
    const auto profile =
        std::ranges::find(shipped_profiles(), options["--profile"], &Profile::name);
    if (profile == shipped_profiles().end()) throw UsageError("no such profile");
    const Recipe recipe =
        make_recipe(found.toolkits.front(), *profile, parse_arch(options["--arch"], {}));
    if (!recipe.unsupported.empty()) throw UsageError(recipe.unsupported);
    if (!recipe.leaves_ptx()) throw UsageError("that profile leaves no PTX");

    const Manifest manifest(fs::read_symlink("/proc/self/exe").parent_path() /
                            "../share/miscue/cases");
    if (families.empty()) {
        for (const Case& source : manifest.cases()) add_once(families, source.family);
    }
    std::vector<Words> rows{{"family", "cases", "M instructions", "unchecked M/s", "checked M/s",
                             "from text M/s", "unchecked s", "reference s", "most buffers KiB",
                             "peak MiB"}};
    std::size_t failures = 0;
    for (const std::string& family : families) {
        const Totals totals = measure_family(manifest, recipe, family);
        rows.push_back(row_of(family, totals));
        failures += totals.failures;
    }
    fmt::print("{}, {}, {}\n{}", recipe.toolkit->nvcc.string(), recipe.arch.name(), profile->name,
               format_table(rows));
    return failures == 0;
}

}  // namespace
}  // namespace miscue::benchmark

int main(int argc, char** argv) try {
    miscue::catch_interrupts();
    return miscue::benchmark::measure({argv + 1, argv + argc}) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
}
