#include "runner/bisect/candidate.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/bundle/sweep.hpp"
#include "runner/program/compiled_file.hpp"
#include "runner/program/diagnostics.hpp"
#include "runner/program/linker.hpp"

namespace miscue::bisect {
namespace {

Attempt failed_attempt(const std::shared_ptr<ProgramBuilder>& builder, const FailedBuild& failed) {
    return {.answer = {.summary = failed.failure.reason(),
                       .verdict = failed.failure.verdict(),
                       .signature = signature_of(failed)},
            .builder = builder,
            .failed_build = failed};
}

/// Throws if the failure is not the program's: the toolkit does not suit the flags, the host
/// compiler or the system's headers.
void require_working_toolkit(const ProgramBuilder& builder, const FailedBuild& failed) {
    if (failed.failure.kind != BuildFailure::Kind::rejected || failed.source.empty() ||
        !users_place_of(main_error_of(failed), builder).file.empty()) {
        return;
    }
    const TempFolder folder;
    Program empty{.folder = builder.program().folder,
                  .files = {folder.path() / "empty.cu"},
                  .flags = target_flags(builder.flags(), builder.arch())};
    write_file(empty.files.front(), "__global__ void empty_kernel() {}\n");
    // A header that the flags include is part of the program.
    std::ranges::copy_if(builder.flags().compile, std::back_inserter(empty.flags),
                         [](const std::string& flag) { return !flag.starts_with("-include="); });
    empty.flags.emplace_back("-c");
    ProgramBuilder control(empty, builder.toolkit(), builder.arch(), 1, builder.time_limit());
    const std::optional<FailedBuild>& again = control.objects({}).failed;
    if (again && signature_of(*again) == signature_of(failed)) {
        throw UsageError(fmt::format("nvcc refuses even an empty kernel with these flags: {}",
                                     main_error_of(*again).text));
    }
}

/// Why a GPU that runs this arch cannot run this toolkit's code; empty if that is not so.
std::string driver_obstacle(const gpu::GpuEngine* gpu, const ProgramBuilder& builder) {
    if (gpu == nullptr || gpu->found().devices.empty() ||
        !gpu::obstacle_on_gpu(gpu->found(), builder.arch(), 0).empty()) {
        return {};
    }
    return gpu::obstacle_on_gpu(gpu->found(), builder.arch(), builder.toolkit().major_version());
}

std::string detail_of_pass(const Attempt& pass) {
    const EngineKind engine = pass.answer.engine;
    if (engine == EngineKind::none) return "it builds; nothing was run";
    if (engine == EngineKind::ptx) return "its PTX is right; machine code was not run";
    if (is_unchecked_model(engine, pass.builder->arch()))
        return "its simulated machine code is right, but not checked against hardware";
    return engine == EngineKind::sass ? "its simulated machine code is right"
                                      : "its machine code is right";
}

}  // namespace

Attempt Attempt::stopped_by(const Error& error) {
    Attempt attempt{.answer = {.summary = first_line_of(error), .verdict = Verdict::not_run}};
    if (const auto* usage = dynamic_cast<const UsageError*>(&error)) {
        attempt.answer.verdict = Verdict::unsupported;
        attempt.bad_usage = *usage;
        attempt.lacks_main = dynamic_cast<const MissingMain*>(usage) != nullptr;
    }
    return attempt;
}

Candidate::Candidate(const Request& request, Toolkit toolkit)
    : toolkit(std::move(toolkit)), request_(&request) {}

Attempt Candidate::build(unsigned jobs) {
    good_builds_.clear();
    std::optional<Attempt> stopped;
    for (const Arch arch : request_->archs) {
        try {
            const auto builder = std::make_shared<ProgramBuilder>(request_->program, toolkit, arch,
                                                                  jobs, request_->build_time_limit);
            const std::optional<FailedBuild> failed = failure_to_build(*builder);
            if (const auto crash = builder->unrepeated_crash()) {
                attempts.push_back(failed_attempt(builder, *crash));
            }
            if (failed) {
                require_working_toolkit(*builder, *failed);
                return failed_attempt(builder, *failed);
            }
            good_builds_.push_back(builder);
        } catch (const Error& error) {
            if (!stopped) stopped = Attempt::stopped_by(error);
        }
    }
    return stopped.value_or(Attempt{.builds = true});
}

Attempt Candidate::run(const std::shared_ptr<ProgramBuilder>& builder) const try {
    Checked checked = check_program(*builder, {.machine = request_->machine,
                                               .time_limit = request_->run_time_limit,
                                               .seeks_workaround = false});
    Attempt attempt{.answer = std::move(checked.answer),
                    .builder = builder,
                    .wrong_launch = std::move(checked.wrong_launch)};
    const std::string obstacle = driver_obstacle(request_->machine.gpu, *builder);
    if (attempt.passes() && attempt.answer.engine == EngineKind::ptx && !obstacle.empty()) {
        attempt.answer = {.summary = obstacle, .verdict = Verdict::not_run};
    }
    return attempt;
} catch (const Error& error) {
    return Attempt::stopped_by(error);
}

Attempt Candidate::run_all_archs() const {
    std::optional<Attempt> worst;
    for (const std::shared_ptr<ProgramBuilder>& builder : good_builds_) {
        Attempt attempt = run(builder);
        if (attempt.fails()) return attempt;
        if (!worst || (worst->passes() && !attempt.passes())) {
            worst = std::move(attempt);
            continue;
        }
        for (const std::string& gap : attempt.answer.not_covered) {
            add_once(worst->answer.not_covered, gap);
        }
    }
    return worst.value_or(Attempt{});
}

void Candidate::try_once(unsigned jobs) {
    // Most of a check's time is nvcc's, so the routine second run of a program keeps its build.
    const bool keeps_build = ++tries_ == 2 && request_->least_tries == 1 &&
                             attempts.back().builds &&
                             good_builds_.front()->flags().last_phase.empty();
    Attempt built = keeps_build ? Attempt{.builds = true} : build(jobs);
    if (!built.failed_build) {
        // An arch that the toolkit lacks rules out a pass, but not a failure on the others.
        Attempt ran = run_all_archs();
        ran.builds = built.builds;
        if (built.builds || ran.fails()) built = std::move(ran);
    }
    attempts.push_back(std::move(built));
}

const Attempt& Candidate::typical() const {
    return *std::ranges::max_element(attempts, {}, [&](const Attempt& attempt) {
        return std::pair(attempt.fails() ? count_of_failure(attempt.answer.signature) : 0,
                         attempt.passes());
    });
}

bool Candidate::is_flaky() const {
    const Attempt& usual = typical();
    return usual.fails() && std::ranges::any_of(attempts, [&](const Attempt& other) {
               if (other.fails()) return other.answer.signature != usual.answer.signature;
               return other.passes() || (other.builds && usual.failed_build);
           });
}

const Attempt* Candidate::failure(const std::string& signature) const {
    const auto found = std::ranges::find_if(attempts, [&](const Attempt& attempt) {
        return attempt.fails() && attempt.answer.signature == signature;
    });
    return found == attempts.end() ? nullptr : &*found;
}

std::size_t Candidate::count_of_failure(const std::string& signature) const {
    return std::ranges::count_if(attempts, [&](const Attempt& attempt) {
        return attempt.fails() && attempt.answer.signature == signature;
    });
}

ProgramBuilder* Candidate::good_build(Arch arch) const {
    const auto found = std::ranges::find(good_builds_, arch, &ProgramBuilder::arch);
    return found == good_builds_.end() ? nullptr : found->get();
}

ToolkitRow Candidate::row() const {
    const Attempt& usual = typical();
    const Answer& answer = usual.answer;
    ToolkitRow row{
        .name = toolkit.name,
        .version = toolkit.version,
        .nvcc = toolkit.nvcc,
        .verdict = answer.verdict,
        .signature = usual.fails() ? answer.signature : "",
        .engine = answer.engine,
        .detail = usual.passes() ? detail_of_pass(usual) : answer.summary,
        .tries = attempts.size(),
        .failures = static_cast<std::size_t>(std::ranges::count(attempts, true, &Attempt::fails))};
    if (is_flaky()) {
        row.verdict = Verdict::flaky;
        row.detail = row.failures == row.tries
                         ? "it does not always fail in the same way"
                         : fmt::format("{} of {} tries failed", row.failures, row.tries);
    }
    return row;
}

}  // namespace miscue::bisect
