#include "runner/run/program_attempt.hpp"

#include <algorithm>
#include <sstream>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/source/source_engine.hpp"

namespace miscue {
namespace {

/// A whole run of a program may take as long as this many launches.
constexpr int launches_in_time_limit = 6;

std::string source_line_at(const SourcePlace& place, const fs::path& folder) {
    if (place.file.empty()) return {};
    std::istringstream text(try_read_file(folder / place.file).value_or(""));
    std::string line;
    for (unsigned number = 0; number < place.line; ++number) {
        if (!std::getline(text, line)) return {};
    }
    return line;
}

Program program_with_profile(const ProgramCell& cell) {
    Program program = program_of(*cell.source);
    const Words& more = cell.column.recipe.profile.flags;
    program.flags.insert(program.flags.end(), more.begin(), more.end());
    return program;
}

/// As `-G` does with `-Xptxas -O3`.
bool profile_clashes(const ProgramCell& cell, Seconds time_limit) {
    const Recipe& recipe = cell.column.recipe;
    const Words own = texts_of(cell.source->header.flags);
    if (own.empty() || recipe.profile.flags.empty()) return false;
    const TempFolder temp;
    const fs::path empty = temp.path() / "empty.cu";
    write_file(empty, "__global__ void empty() {}\n");
    const auto builds_with = [&](const Words& flags) {
        try {
            ProgramBuilder builder(
                {.folder = cell.source->folder, .files = {empty}, .flags = flags}, *recipe.toolkit,
                recipe.arch, 1, time_limit);
            return !builder.device_code({}).failed;
        } catch (const UsageError&) {
            return false;
        }
    };
    return !builds_with(program_with_profile(cell).flags) && builds_with(own);
}

bool is_unexpected_refusal(const ProgramCell& cell, const ProgramAttempt& attempt) {
    return attempt.observed &&
           judge_program({}, cell.source->header.expected, nullptr, *attempt.observed).verdict ==
               Verdict::rejected;
}

bool leaves_final_ptx(ProgramBuilder& builder) {
    if (!builder.flags().link_time_optimised) return true;
    const Build& build = builder.objects({});
    return build.failed || std::ranges::all_of(build.modules, &DeviceModule::ptx_is_final);
}

/// What no engine can run is built all the same, since a crash shows on any machine.
std::string obstacle_after_build(const ProgramCell& cell, ProgramBuilder& builder) {
    const EngineKind engine = cell.column.engine;
    if (!cell.runs || engine >= EngineKind::sass) return {};
    if (engine == EngineKind::none) {
        return builder.device_code({}).failed ? "" : cell.column.obstacle;
    }
    return leaves_final_ptx(builder) ? "" : "built, but the link leaves no PTX to simulate";
}

/// A pass on PTX says nothing about a cell whose profile shows only in machine code.
bool passed_too_shallowly(const ProgramCell& cell, ProgramBuilder& builder, const Answer& answer) {
    return cell.column.engine == EngineKind::sass && answer.engine == EngineKind::ptx &&
           answer.verdict == Verdict::pass &&
           (cell.column.recipe.differs_only_after_ptx() || !leaves_final_ptx(builder));
}

/// The oldest and the newest of the other toolkits: each one more costs a build.
std::vector<Toolkit> controls_for(const ProgramCell& cell, const Plan& plan) {
    std::vector<Toolkit> others;
    for (const Column& column : plan.columns) {
        const Toolkit& toolkit = *column.recipe.toolkit;
        if (&toolkit != cell.column.recipe.toolkit) others.push_back(toolkit);
    }
    if (others.empty()) return {};
    const auto [oldest, newest] = std::ranges::minmax(others, {}, &Toolkit::version);
    return oldest.name == newest.name ? std::vector{newest} : std::vector{newest, oldest};
}

}  // namespace

Program program_of(const ProgramCase& source) {
    const CaseHeader& header = source.header;
    Program program{.folder = source.folder,
                    .files = source.files,
                    .flags = texts_of(header.flags),
                    .arguments = header.arguments,
                    .input = header.input ? source.folder / header.input->text : fs::path()};
    for (const HeaderWord& member : header.library) {
        program.files.emplace_back(member.text);
        program.archived.emplace_back(member.text);
    }
    return program;
}

CheckOptions check_options_for(const ProgramCell& cell, const Plan& plan, const RunOptions& options,
                               gpu::GpuEngine* gpu) {
    return {.controls = controls_for(cell, plan),
            .machine = {.gpu = cell.column.engine == EngineKind::gpu ? gpu : nullptr,
                        .may_use_sass = cell.column.engine == EngineKind::sass},
            .time_limit = launches_in_time_limit * options.launch_time_limit,
            .seeks_workaround = false,
            .on_progress = [](const std::string&) {}};
}

Observed observe_program(const ProgramCase& source, ProgramBuilder& builder,
                         const CheckOptions& options, bool checks_all) {
    const auto check = checks_all ? check_program : check_if_failing;
    Observed observed{.answer = check(builder, options).answer};
    observed.blamed_line = source_line_at(observed.answer.location.place, source.folder);
    if (!source.header.expected.errors.empty() && observed.answer.verdict == Verdict::rejected) {
        std::optional<FailedBuild> failed = builder.objects({}).failed;
        if (!failed && builder.flags().last_phase.empty()) {
            failed = builder.executable({}, Runtime::stand_in).failed;
        }
        observed.diagnostics = observed.answer.excerpt + (failed ? failed->failure.log : "");
    }
    return observed;
}

ProgramAttempt attempt_with(ProgramBuilder& builder, const ProgramCell& cell,
                            const CheckOptions& options) {
    if (std::string obstacle = obstacle_after_build(cell, builder); !obstacle.empty()) {
        return {.reason = std::move(obstacle)};
    }
    const bool checks_all = !cell.source->header.expected.blames.empty();
    Observed observed = observe_program(*cell.source, builder, options, checks_all);
    if (passed_too_shallowly(cell, builder, observed.answer)) {
        return {.reason = "built, but its machine code was not simulated: " +
                          join(observed.answer.not_covered, "; ")};
    }
    return {.observed = std::move(observed)};
}

std::string LocalPrograms::why_unsupported(const ProgramCell& cell) {
    const std::string& gap = cell.column.recipe.unsupported;
    if (!gap.empty() || !cell.source->header.needs.clang) return gap;
    const std::string obstacle = source_engine_obstacle();
    return obstacle.empty() ? "" : "the case needs clang: " + obstacle;
}

ProgramAttempt LocalPrograms::attempt(const ProgramCell& cell, const CheckOptions& options) {
    return with_builder(
        cell, [&](ProgramBuilder& builder) { return attempt_with(builder, cell, options); });
}

ProgramAttempt LocalPrograms::with_builder(
    const ProgramCell& cell, const std::function<ProgramAttempt(ProgramBuilder&)>& use) const {
    const Recipe& recipe = cell.column.recipe;
    try {
        ProgramBuilder builder(program_with_profile(cell), *recipe.toolkit, recipe.arch, 1,
                               time_limit_);
        ProgramAttempt made = use(builder);
        if (!is_unexpected_refusal(cell, made) || !profile_clashes(cell, time_limit_)) return made;
    } catch (const UsageError&) {
        if (!profile_clashes(cell, time_limit_)) throw;
    }
    return {.verdict = Verdict::unsupported,
            .reason = "nvcc cannot combine the profile with the case's flags"};
}

}  // namespace miscue
