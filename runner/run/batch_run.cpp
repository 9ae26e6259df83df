#include "runner/run/batch_run.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/results/caveat.hpp"
#include "base/support/error.hpp"
#include "runner/build/control.hpp"
#include "runner/build/isolate.hpp"
#include "runner/judge/expectation.hpp"

namespace miscue {
namespace {

// Work that is under way goes before new work, which bounds memory. New work goes by the size of
// its source, so that the run does not end on one long build.
constexpr double investigation_priority = 3e12;
constexpr double simulation_priority = 2e12;
constexpr double back_priority = 1e12;
constexpr std::size_t most_units_waiting_for_gpu = 16;

Result result_of(const Column& column, const Case& source, Verdict verdict, std::string reason) {
    return {.case_name = source.name,
            .family = source.family,
            .toolkit = column.recipe.toolkit->name,
            .profile = column.recipe.profile.name,
            .arch = column.recipe.arch.name(),
            .verdict = verdict,
            .reason = std::move(reason)};
}

/// A case that builds alone may be a large template behind a short source, so it starts early.
double front_priority(const Batch& batch) {
    if (batch.cases.size() == 1) return back_priority / 2;
    double size = 0;
    std::error_code ignored;
    for (const Case* member : batch.cases) {
        size += static_cast<double>(std::filesystem::file_size(member->source, ignored));
    }
    return size;
}

}  // namespace

void BatchRun::start(const std::vector<Column>& columns) {
    Columns supported;
    for (const std::size_t index : selection_.columns) {
        const Column& column = columns[index];
        if (const std::string gap = why_unsupported(column, *selection_.batch); !gap.empty()) {
            for (const Case* source : selection_.cases) {
                services_.listener.verdict(result_of(column, *source, Verdict::unsupported, gap));
            }
            continue;
        }
        supported.push_back(&column);
    }
    const double priority = front_priority(*selection_.batch);
    for (const Columns& sharers : front_sharers(supported)) {
        services_.pool.add(core_lane, priority,
                           [self = shared_from_this(), sharers] { self->build_front(sharers); });
    }
}

void BatchRun::build_front(const Columns& sharers) {
    const StepResult front = services_.compiler.run(sharers.front()->recipe.front,
                                                    joined_source(selection_.batch->cases));
    for (const Column* column : sharers) {
        services_.pool.add(core_lane, back_priority, [self = shared_from_this(), column, front] {
            self->build_back(*column, front);
        });
    }
}

void BatchRun::build_back(const Column& column, const StepResult& front) {
    const Cases& cases = selection_.batch->cases;
    const UnitBuild build = finish_unit(services_.compiler, column.recipe, cases, front);
    if (build.failure) {
        take_apart(column, *build.failure);
    } else {
        on_built(column, cases, build);
    }
}

void BatchRun::take_apart(const Column& column, const BuildFailure& failure) {
    const std::optional<BuildFailure> common =
        failure.kind == BuildFailure::Kind::machine
            ? failure
            : failure_of_control(services_.compiler, column.recipe);
    if (common) {
        for (const Case* source : selection_.cases) {
            report_build_failure(column, *source, *common, [&] {
                return Failure{.signature = common->signature(),
                               .evidence = "an empty kernel fails too: the toolkit may be damaged",
                               .log = common->log};
            });
        }
        return;
    }
    const Isolation isolation{
        .build =
            [&](const Cases& part) { return build_unit(services_.compiler, column.recipe, part); },
        .built = [&](const Cases& part, const UnitBuild& build) { on_built(column, part, build); },
        .failed =
            [&](const Case& source, const BuildFailure& cause, bool alone) {
                if (selected_among({&source}).empty()) return;
                report_build_failure(column, source, cause, [&] {
                    return services_.investigator.of_build(source, column.recipe, cause, alone);
                });
            }};
    isolation.split(selection_.batch->cases, failure);
}

void BatchRun::on_built(const Column& column, const Cases& cases, const UnitBuild& build) {
    if (build.passing_crash) {
        services_.listener.warning(fmt::format(
            "{} on the batch `{}` ({}, {}, {}), but not when the build was repeated",
            build.passing_crash->reason(), selection_.batch->name, column.recipe.toolkit->name,
            column.recipe.profile.name, column.recipe.arch.name()));
    }
    const bool on_gpu = column.engine == EngineKind::gpu;
    if (on_gpu) services_.pool.wait_for_room(gpu_lane, most_units_waiting_for_gpu);
    services_.pool.add(
        on_gpu ? gpu_lane : core_lane, simulation_priority,
        [self = shared_from_this(), &column, selected = selected_among(cases), build] {
            for (const Case* source : selected) self->execute(column, *source, build);
        });
}

void BatchRun::execute(const Column& column, const Case& source, const UnitBuild& build) {
    throw_if_interrupted();
    Result result = result_of(column, source, Verdict::not_run, column.obstacle);
    result.code = build.machine_codes.at(source.kernel);
    Trial trial{.verdict = result.verdict, .reason = result.reason};
    try {
        if (column.engine != EngineKind::none) {
            trial = telling_trial(column, source, *build.image, result.engine);
        }
        result.verdict = trial.verdict;
        result.reason = trial.reason;
    } catch (const SetupError& error) {
        result.reason = fmt::format("set-up error: {}", error.what());
        result.setup_error = true;
    }
    std::optional<Failure> surprise = apply_known_fault(
        find_known_fault(services_.known_faults, source, column.recipe, result.engine), trial.cause,
        result);
    if (is_unchecked_model(result.engine, column.recipe.arch) &&
        standing_of(result.verdict) != Standing::untested) {
        add_unchecked_caveat(result);
    }
    if (surprise) {
        report_failure(column, source, std::move(result), std::move(*surprise));
        return;
    }
    if (standing_of(result.verdict) != Standing::failed) {
        services_.listener.verdict(std::move(result));
        return;
    }
    services_.pool.add(
        core_lane, investigation_priority,
        [self = shared_from_this(), &column, &source, image = build.image, trial, result] {
            const Suspect suspect{source,
                                  column.recipe,
                                  self->prepared(column, source),
                                  *image,
                                  self->engine_of(column, result.engine),
                                  trial};
            self->report_failure(column, source, result,
                                 self->services_.investigator.of_run(suspect));
        });
}

Trial BatchRun::telling_trial(const Column& column, const Case& source, const Image& image,
                              EngineKind& engine) {
    Trial first = trial_of(column, column.engine, source, image);
    engine = column.engine;
    if (engine != EngineKind::sass || first.passed() || !image.ptx) return first;

    const bool falls_back = first.verdict == Verdict::unsupported && column.falls_back_to_ptx;
    // A fault of cicc is better shown on its PTX than on a model that no GPU vouches for, and may
    // be on record only there.
    const auto on_record = [&](EngineKind kind) {
        return find_known_fault(services_.known_faults, source, column.recipe, kind) != nullptr;
    };
    const bool may_be_ciccs =
        first.failed() && !on_record(EngineKind::sass) &&
        (is_unchecked_model(engine, column.recipe.arch) || on_record(EngineKind::ptx));
    if (!falls_back && !may_be_ciccs) return first;

    Trial on_ptx = trial_of(column, EngineKind::ptx, source, image);
    if (!falls_back && !on_ptx.failed()) return first;
    if (on_ptx.passed()) on_ptx.reason = "`sass` cannot run it: " + first.reason;
    engine = EngineKind::ptx;
    return on_ptx;
}

Trial BatchRun::trial_of(const Column& column, EngineKind kind, const Case& source,
                         const Image& image) {
    Engine& engine = engine_of(column, kind);
    const PreparedCase& ready = prepared(column, source);
    const auto counted = [&](Trial trial) {
        services_.launches += trial.launches;
        return trial;
    };
    const std::string fingerprint = engine.fingerprint(image, source.kernel);
    if (fingerprint.empty())
        return counted(try_repeatedly(engine, image, column.recipe.arch, ready));
    return repeatable_trials_.get({&ready, fingerprint}, [&] {
        return counted(try_once(engine, image, column.recipe.arch, ready));
    });
}

void BatchRun::report_build_failure(const Column& column, const Case& source,
                                    const BuildFailure& cause,
                                    const std::function<Failure()>& investigate) {
    Result result = result_of(column, source, cause.verdict(), cause.reason());
    result.setup_error = cause.kind == BuildFailure::Kind::machine;
    if (standing_of(result.verdict) == Standing::failed) {
        report_failure(column, source, std::move(result), investigate());
    } else {
        services_.listener.verdict(std::move(result));
    }
}

void BatchRun::report_failure(const Column& column, const Case& source, Result result,
                              Failure failure) {
    Column ran_on = column;
    if (result.engine == EngineKind::ptx && column.falls_back_to_ptx) ran_on.engine = result.engine;
    failure.command = services_.listener.command({"--filter", source.name}, ran_on);
    if (!failure.exhibit) failure.exhibit = services_.investigator.exhibit_of(source);
    result.failure = std::make_shared<const Failure>(std::move(failure));
    services_.listener.verdict(std::move(result));
}

Cases BatchRun::selected_among(const Cases& cases) const {
    Cases selected;
    std::ranges::set_intersection(cases, selection_.cases, std::back_inserter(selected));
    return selected;
}

Engine& BatchRun::engine_of(const Column& column, EngineKind kind) const {
    if (kind == EngineKind::sass) return services_.sass.at(column.nvdisasm);
    return kind == EngineKind::gpu ? services_.gpu : services_.ptx;
}

const PreparedCase& BatchRun::prepared(const Column& column, const Case& source) {
    const reference::FloatMode mode = column.recipe.float_mode;
    return prepared_.get({&source, mode}, [&] { return prepare_case(source, mode); });
}

}  // namespace miscue
