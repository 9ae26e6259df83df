#include <algorithm>
#include <cstdio>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/interrupt_timer.hpp"
#include "reports/status_line.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/messages.hpp"
#include "runner/cli/run_session.hpp"
#include "runner/cli/workspace.hpp"
#include "runner/crosscheck/crosscheck.hpp"
#include "runner/matrix/nvdisasm.hpp"
#include "runner/pack/packed_compiler.hpp"

namespace miscue {
namespace {

using crosscheck::Match;

struct CrosscheckRequest {
    std::uint64_t programs = 0;
    std::uint64_t seed = 1;
    Seconds time_limit{1e6};
    bool trusts_model = false;
    bool without_gpu = false;
    bool json = false;
    std::string pack;
    std::string replay;
};

/// Mostly optimised code, in which the forms are most varied and a kernel costs least.
std::vector<Profile> crosscheck_turns(const Settings& settings) {
    if (settings.profiles_named) return settings.profiles;
    std::vector<Profile> turns;
    for (const char* name : {"default", "cicc-O1", "default", "debug", "default", "ptxas-O1",
                             "default", "cicc-O0", "default", "regs-24", "default", "ptxas-O1",
                             "default", "ptxas-O0", "default", "default"}) {
        turns.push_back(*std::ranges::find(shipped_profiles(), name, &Profile::name));
    }
    return turns;
}

/// Those that both sides can run. `gpus` is null if the references stand in.
std::vector<crosscheck::Target> crosscheck_targets(const std::vector<const Recipe*>& recipes,
                                                   const gpu::Greeting* gpus) {
    std::vector<crosscheck::Target> targets;
    Words obstacles;
    for (const Recipe* recipe : recipes) {
        const auto nvdisasm = find_nvdisasm(*recipe->toolkit, recipe->arch.number);
        std::string obstacle = recipe->unsupported;
        if (obstacle.empty()) obstacle = obstacle_on_sass(nvdisasm, recipe->arch);
        if (obstacle.empty() && gpus != nullptr) {
            obstacle = gpu::obstacle_on_gpu(*gpus, recipe->arch, recipe->toolkit->major_version());
        }
        if (obstacle.empty()) {
            targets.push_back({recipe, *nvdisasm});
        } else {
            add_once(obstacles, obstacle);
        }
    }
    const std::string left_out = join(obstacles, "; ");
    if (targets.empty()) {
        throw SetupError("nothing can be compared: " + left_out,
                         contains(left_out, "nvdisasm") ? how_to_get_nvdisasm : "");
    }
    if (!left_out.empty()) print_warning(fmt::format("left out: {}", left_out));
    return targets;
}

/// The machine's toolkits and GPUs, or a pack in place of the toolkits for the cases.
class CrosscheckSetup {
public:
    CrosscheckSetup(Settings settings, const CrosscheckRequest& request)
        : gpu_(running_program, settings.run.launch_time_limit) {
        if (!request.without_gpu) {
            gpus_ = &gpu_.found();
            if (gpus_->devices.empty()) {
                throw SetupError("no GPU: " + gpus_->problem,
                                 "`--without-gpu` compares with the references instead");
            }
        }
        settings.only = "kernels";
        if (!request.pack.empty()) {
            add_packed_cases(settings, request.pack);
        } else if (request.programs == 0 || settings.suite_named || !settings.filters.empty()) {
            add_cases(settings);
        } else {
            compiler_ = std::make_unique<Compiler>(fs::path(), settings.run.build_time_limit);
        }
        if (request.programs > 0) add_programs(settings, request);
    }

    [[nodiscard]] const crosscheck::Work& work() const { return work_; }
    [[nodiscard]] Compiler& compiler() { return *compiler_; }
    [[nodiscard]] gpu::GpuEngine* gpu() { return gpus_ != nullptr ? &gpu_ : nullptr; }

    [[nodiscard]] std::string witness() const {
        if (gpus_ == nullptr) return "the references";
        Words names;
        for (const gpu::Device& device : gpus_->devices) add_once(names, device.name);
        return join(names, ", ");
    }

private:
    std::vector<Recipe> recipes_for(const Settings& settings,
                                    const std::vector<Profile>& profiles) {
        if (found_.toolkits.empty()) found_ = find_toolkits(settings.toolkits);
        const std::vector<Arch> archs = named_archs(settings, found_.toolkits);
        require_toolkit(found_);
        return make_recipes(found_.toolkits, profiles,
                            archs.empty() ? home_archs(gpu_.found()) : archs);
    }

    void take_plan() {
        std::vector<const Recipe*> recipes;
        recipes.reserve(plan_.columns.size());
        for (const Column& column : plan_.columns) recipes.push_back(&column.recipe);
        work_.batches = plan_.batches;
        work_.targets = crosscheck_targets(recipes, gpus_);
    }

    void add_cases(const Settings& settings) {
        cases_.emplace(settings);
        plan_ = make_plan(cases_->manifest, cases_->kernels,
                          recipes_for(settings, settings.profiles), gpu_.found(), EngineKind::ptx);
        compiler_ =
            std::make_unique<Compiler>(settings.run.cache_folder, settings.run.build_time_limit);
        take_plan();
    }

    void add_packed_cases(const Settings& settings, const std::string& path) {
        pack_.emplace(path);
        plan_ = pack_->plan(pack_filter_of(settings), gpu_.found(), EngineKind::ptx);
        compiler_ = std::make_unique<PackedCompiler>(*pack_);
        take_plan();
    }

    void add_programs(const Settings& settings, const CrosscheckRequest& request) {
        const std::vector<Profile> turns = crosscheck_turns(settings);
        std::vector<Profile> profiles;
        for (const Profile& turn : turns) {
            if (std::ranges::count(profiles, turn.name, &Profile::name) == 0)
                profiles.push_back(turn);
        }
        turn_recipes_ = recipes_for(settings, profiles);
        std::vector<const Recipe*> recipes;
        for (const Profile& turn : turns) {
            for (const Recipe& recipe : turn_recipes_) {
                // A program is only known to be defined on exact floats.
                const bool exact =
                    !recipe.float_mode.flush_to_zero && !recipe.float_mode.approximate;
                if (recipe.profile.name == turn.name && exact) recipes.push_back(&recipe);
            }
        }
        if (recipes.empty()) throw UsageError("`--fuzz` needs a profile whose floats are exact");
        constexpr std::uint64_t programs_of_a_seed = 10'000'000'000;
        work_.turns = crosscheck_targets(recipes, gpus_);
        work_.programs = request.programs;
        work_.first_seed = request.seed * programs_of_a_seed;
    }

    gpu::GpuEngine gpu_;
    const gpu::Greeting* gpus_ = nullptr;
    FoundToolkits found_;
    std::optional<SelectedCases> cases_;
    std::optional<Pack> pack_;
    Plan plan_;
    std::vector<Recipe> turn_recipes_;
    std::unique_ptr<Compiler> compiler_;
    crosscheck::Work work_;
};

ExitCode conclude_crosscheck(const crosscheck::Tally& tally) {
    if (tally.count(Match::Kind::disagree) > 0) return ExitCode::something_wrong;
    const bool assures = tally.count(Match::Kind::agree) > 0 && !tally.has_setup_errors();
    return assures ? ExitCode::nothing_wrong : ExitCode::could_not_run;
}

fs::path nvdisasm_for_replay(const Settings& settings) {
    for (const Toolkit& toolkit : find_toolkits(settings.toolkits).toolkits) {
        if (const auto found = find_nvdisasm(toolkit)) return *found;
    }
    if (const auto found = find_nvdisasm({.version = "12.0"})) return *found;
    throw SetupError("there is no nvdisasm", how_to_get_nvdisasm);
}

ExitCode replay_examples(const Settings& settings, const CrosscheckRequest& request) {
    const Clock::time_point start = Clock::now();
    const std::vector<fs::path> folders = crosscheck::examples_under(request.replay);
    if (folders.empty()) {
        throw UsageError(fmt::format("`{}` holds no example of a crosscheck", request.replay));
    }
    const SassEngine engine(nvdisasm_for_replay(settings), settings.run.launch_time_limit,
                            settings.run.cache_folder);
    crosscheck::Tally tally("the saved outcomes", request.trusts_model, folders.size());
    std::mutex mutex;
    for_each_index(folders.size(), settings.run.jobs, [&](std::size_t i) {
        const crosscheck::Example example = crosscheck::read_example(folders[i]);
        const Image image(example.cubin, nullptr);
        const Outcome* on_gpu = example.on_gpu ? &*example.on_gpu : nullptr;
        crosscheck::Prediction prediction =
            crosscheck::predict(engine, image, example.subject.launch, request.trusts_model);
        Match found = match(example.subject, prediction, on_gpu);
        if (on_gpu != nullptr && found.kind == Match::Kind::disagree) {
            reconsider(prediction, engine, image, example.subject, *on_gpu, request.trusts_model);
            found = match(example.subject, prediction, on_gpu);
        }
        const std::lock_guard lock(mutex);
        tally.add(example.origin, found, &prediction, folders[i]);
        if (request.json || found.kind == Match::Kind::agree) return;
        fmt::print("{}", printable(fmt::format("{} ({}): {}\n", folders[i].string(),
                                               example.origin.text(), found.reason)));
        for (const std::string& detail : found.details) fmt::print("  {}\n", printable(detail));
    });
    const Seconds elapsed = Clock::now() - start;
    fmt::print("{}", request.json ? tally.json(elapsed) : tally.text(elapsed));
    return conclude_crosscheck(tally);
}

ExitCode crosscheck_command(const Settings& settings, const CrosscheckRequest& request) {
    if (!request.replay.empty()) return replay_examples(settings, request);
    const Clock::time_point deadline = deadline_after(request.time_limit);
    CrosscheckSetup setup(settings, request);
    crosscheck::Crosscheck check(setup.work(),
                                 {.jobs = settings.run.jobs,
                                  .build_time_limit = settings.run.build_time_limit,
                                  .launch_time_limit = settings.run.launch_time_limit,
                                  .cache_folder = settings.run.cache_folder,
                                  .out = settings.out,
                                  .trusts_model = request.trusts_model,
                                  .witness = setup.witness()},
                                 setup.compiler(), setup.gpu());
    {
        const InterruptTimer timer(deadline);
        const StatusLine line([&] { return check.status(); });
        check.run();
    }
    const crosscheck::Tally& tally = check.tally();
    if (request.json) {
        fmt::print("{}", tally.json(check.elapsed()));
    } else {
        fmt::print("{}{}results: {}\n", tally.disagreements_text(), tally.text(check.elapsed()),
                   printable(settings.out.string()));
    }
    return conclude_crosscheck(tally);
}

}  // namespace

Subcommand crosscheck_subcommand() {
    const auto request = std::make_shared<CrosscheckRequest>();
    return {
        .name = "crosscheck",
        .summary = "Check the `sass` engine: run the same cubins in it and on a GPU, and compare",
        .examples =
            "  miscue crosscheck --suite full --fuzz 10000 --time 600\n"
            "  miscue crosscheck --without-gpu --arch sm_86\n"
            "  miscue crosscheck --replay miscue-out",
        .setting_keys = {"suite", "filters", "profiles", "toolkits", "archs", "jobs",
                         "build-timeout", "launch-timeout", "cache-dir", "cache-size", "out"},
        .options =
            {{"--fuzz", "N", "Random programs; no case then, unless some are named",
              &request->programs},
             {"--seed", "N", "Chooses the programs; 1 by default", &request->seed},
             {"--time", "SECONDS", "Stop then, and report what was compared", &request->time_limit},
             {"--trust-model", "", "Also run forms that are modelled but not established",
              &request->trusts_model},
             {"--without-gpu", "", "Compare with the references instead", &request->without_gpu},
             {"--pack", "FILE", "Take the cases from what `miscue pack` built", &request->pack},
             {"--replay", "DIR", "Compare again with the examples that were saved there",
              &request->replay},
             {"--json", "", "Print the report as one JSON object", &request->json}},
        .run = [request](const Settings& settings) {
            return crosscheck_command(settings, *request);
        }};
}

}  // namespace miscue
