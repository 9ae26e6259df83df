// simulator_benchmark [--toolkit T] [--arch A] [--profile P] [FAMILY...]: how fast one core
// simulates the `full` suite, as PTX and as machine code, beside its CPU references.
// docs/simulator.md has the method.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/table.hpp"
#include "runner/build/unit.hpp"
#include "runner/cases/manifest.hpp"
#include "runner/engine/sass_engine.hpp"
#include "runner/judge/compare.hpp"
#include "runner/judge/expectation.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/matrix/toolkit_search.hpp"
#include "simulator/ptx/simulate.hpp"

namespace miscue::benchmark {
namespace {

namespace ptx = simulator::ptx;
namespace sass = simulator::sass;

/// Times are CPU seconds.
struct Speed {
    double instructions = 0;
    double parsing = 0;
    double first = 0;  ///< An unchecked launch that also decodes the kernel.
    double unchecked = 0;
    double checked = 0;

    [[nodiscard]] double rate(double seconds) const { return instructions / seconds / 1e6; }
};

struct Totals {
    std::size_t cases = 0;
    std::size_t failures = 0;
    std::size_t largest_buffers = 0;
    double reference = 0;
    Speed ptx;
    Speed sass;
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

/// Gives what was wrong with the launch, if anything: a wrong run is no measurement.
template <class Simulate>
std::string measure_launch(const PreparedCase& prepared, Speed& speed, Simulate simulate) {
    std::string problem;
    const auto launch = [&](double& seconds, bool check) {
        const auto run = timed(seconds, [&] { return simulate({.check = check}); });
        if (run.outcome.ending != Ending::finished) {
            problem = run.outcome.message;
        } else if (compare(prepared, run.outcome.memory).differing != 0) {
            problem = "the result differs from the reference";
        }
        return static_cast<double>(run.thread_instructions);
    };
    launch(speed.first, false);
    speed.instructions += launch(speed.unchecked, false);
    launch(speed.checked, true);
    return problem;
}

struct Modules {
    std::shared_ptr<const ptx::Module> ptx;
    std::shared_ptr<const sass::Module> sass;  ///< Null if that engine cannot run.
};

void measure_case(const Modules& modules, const Case& source, const Recipe& recipe,
                  const Manifest& manifest, Totals& totals) {
    const PreparedCase prepared =
        timed(totals.reference, [&] { return prepare_case(source, recipe.float_mode); });
    const auto note = [&](EngineKind engine, const std::string& problem) {
        if (problem.empty() ||
            find_known_fault(manifest.known_faults(), source, recipe, engine) != nullptr) {
            return;
        }
        ++totals.failures;
        fmt::print(stderr, "{} on {}: {}\n", source.name, name_of(engine), problem);
    };
    note(EngineKind::ptx,
         measure_launch(prepared, totals.ptx, [&](const simulator::Options& options) {
             return ptx::simulate(*modules.ptx, prepared.launch, options);
         }));
    if (modules.sass) {
        note(EngineKind::sass,
             measure_launch(prepared, totals.sass, [&](const simulator::Options& options) {
                 return sass::simulate(*modules.sass, prepared.launch,
                                       {.options = options, .trusts_model = true});
             }));
    }

    std::size_t buffers = 0;
    for (const Allocation& allocation : prepared.launch.memory.allocations)
        buffers += allocation.bytes.size();
    totals.largest_buffers = std::max(totals.largest_buffers, buffers);
    ++totals.cases;
}

Totals measure_family(const Manifest& manifest, const Recipe& recipe, const std::string& family,
                      const std::optional<Disassembler>& disassembler) {
    Compiler compiler(user_cache_folder(), Seconds(600));
    std::map<std::size_t, Cases> batches;
    for (const Case* source : manifest.select(false, {family})) {
        if (source->min_arch <= recipe.arch.number) batches[source->batch].push_back(source);
    }
    if (batches.empty()) throw UsageError(fmt::format("no case matches `{}`", family));
    Totals totals;
    for (const auto& [index, cases] : batches) {
        const Batch& batch = manifest.batches()[index];
        const std::shared_ptr<const Image> image = build_unit(compiler, recipe, batch.cases).image;
        if (!image) throw SetupError(fmt::format("nvcc did not build `{}`", batch.name));
        Modules modules{timed(totals.ptx.parsing, [&] { return ptx::parse_module(*image->ptx); })};
        if (disassembler) {
            std::string listing = disassembler->listing(*image->cubin);
            modules.sass = timed(totals.sass.parsing, [&] {
                return sass::load_module(*image->cubin, std::move(listing));
            });
        }
        for (const Case* source : cases) measure_case(modules, *source, recipe, manifest, totals);
    }
    return totals;
}

Words row_of(const std::string& family, EngineKind engine, const Totals& totals) {
    const Speed& speed = engine == EngineKind::ptx ? totals.ptx : totals.sass;
    const auto rate = [&](double seconds) { return fmt::format("{:.0f}", speed.rate(seconds)); };
    const auto time = [](double seconds) { return fmt::format("{:.3f}", seconds); };
    return {
        family,
        std::string(name_of(engine)),
        std::to_string(totals.cases),
        rate(1),
        rate(speed.unchecked),
        fmt::format("{:.2f}", speed.rate(speed.unchecked) / totals.ptx.rate(totals.ptx.unchecked)),
        rate(speed.checked),
        rate(speed.parsing + speed.first),
        time(speed.unchecked),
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
    std::vector<Words> rows{{"family", "engine", "cases", "M instructions", "unchecked M/s",
                             "of ptx", "checked M/s", "from text M/s", "unchecked s", "reference s",
                             "most buffers KiB", "peak MiB"}};
    const auto nvdisasm = find_nvdisasm(*recipe.toolkit, recipe.arch.number);
    std::optional<Disassembler> disassembler;
    if (const std::string obstacle = obstacle_on_sass(nvdisasm, recipe.arch); obstacle.empty()) {
        disassembler.emplace(*nvdisasm, user_cache_folder());
    } else {
        fmt::print(stderr, "`sass` is not measured: {}\n", obstacle);
    }
    std::size_t failures = 0;
    for (const std::string& family : families) {
        const Totals totals = measure_family(manifest, recipe, family, disassembler);
        rows.push_back(row_of(family, EngineKind::ptx, totals));
        if (disassembler) rows.push_back(row_of(family, EngineKind::sass, totals));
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
