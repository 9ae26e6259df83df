#include "runner/bundle/bundle.hpp"

#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "reports/bundle_report.hpp"
#include "reports/repro_script.hpp"
#include "runner/bundle/destination.hpp"
#include "runner/bundle/gather.hpp"
#include "runner/bundle/known_case.hpp"
#include "runner/bundle/listings.hpp"
#include "runner/bundle/machine_facts.hpp"
#include "runner/bundle/proof.hpp"
#include "runner/bundle/sweep.hpp"
#include "runner/matrix/profile.hpp"
#include "runner/program/controls.hpp"
#include "runner/reduce/reduce.hpp"

namespace miscue {
namespace {

bool blames_compiler(const Answer& answer) {
    return answer.blame != Blame::none && answer.blame != Blame::source &&
           answer.blame != Blame::undecided && answer.blame != Blame::floating_point;
}

/// A change to a build that may avoid its fault.
struct Cure {
    Words added;
    std::string dropped;
    const Toolkit* toolkit = nullptr;
};

/// The steps from an input with a known fault to its bundle.
class Bundler {
public:
    Bundler(const BundleRequest& request, ProgramBuilder& input, const Answer& answer)
        : request_(request), input_(input), input_answer_(answer), anonymiser_(own_identity()) {}

    Bundle run() {
        if (!request_.reduces) {
            bundle_.origin =
                "This is the input as it was given, but for private names; miscue was told not to "
                "reduce it.";
        }
        if (!(request_.reduces && adopt_reduced()) && !adopt(input_)) {
            throw SetupError(
                "the fault does not show in a copy of the program without this "
                "machine's paths and names: " +
                    bundle_.answer.summary,
                "the copy has the sources, the headers that they include by name, and "
                "the files of `--arg` and `--stdin`; make the program do with those");
        }
        for (const Toolkit& toolkit : request_.others) hide_toolkit(toolkit);
        hide_toolkit(request_.toolkit);
        bundle_.toolkit = request_.toolkit.version;
        bundle_.arch = input_.arch().name();
        bundle_.machine = machine_facts(*copy_, request_.machine.gpu);

        const KnownFailure failure(*copy_, bundle_.answer, request_.machine);
        request_.on_progress("trying toolkits, profiles and archs");
        sweep(
            failure,
            {.others = request_.others, .jobs = request_.jobs, .on_progress = request_.on_progress},
            bundle_);
        request_.on_progress("trying the workaround");
        find_good_build(failure);
        if (is_reduced_) try_cures_on_input();
        bundle_.symptom = symptom_of(failure, bundle_);
        request_.on_progress("listing the generated code");
        add_listings(*copy_, request_.others, anonymiser_, bundle_);
        request_.on_progress("running repro.sh");
        prove(*copy_, bundle_);
        request_.on_progress("trying the case");
        add_case(failure);
        return without_names(bundle_);
    }

    /// The folder's own name, unless that gives something away.
    [[nodiscard]] std::string archived_name(const std::string& name) const {
        return is_plain_word(name) && anonymiser_.prose(name) == name ? name : "bundle";
    }

private:
    void hide_toolkit(const Toolkit& toolkit) {
        const fs::path root = toolkit.real_folder.parent_path();
        anonymiser_.hide_folder(root, "cuda-" + toolkit.version);
    }

    bool adopt_reduced() {
        const TempFolder folder;
        const fs::path file = folder.path() / "repro.cu";
        const auto show = [&](const ReduceProgress& now) {
            request_.on_progress(now.lines == 0 ? "reducing: " + now.activity
                                                : fmt::format("reducing: {} lines", now.lines));
        };
        std::string obstacle =
            "the reduced file does not show the fault without this machine's paths";
        try {
            const Reduced reduced = reduce_program({.program = request_.program,
                                                    .toolkit = request_.toolkit,
                                                    .controls = request_.others,
                                                    .arch = input_.arch(),
                                                    .machine = request_.machine,
                                                    .jobs = request_.jobs,
                                                    .time_limit = request_.reduce_time_limit,
                                                    .build_time_limit = request_.build_time_limit,
                                                    .output = file,
                                                    .on_progress = show});
            Program program = reduced.needs_arguments ? request_.program
                                                      : Program{.folder = request_.program.folder};
            program.files = {file};
            program.flags = reduced.flags;
            // Its first line gives a command that may name this machine's folders.
            write_file(file, reduced.source.substr(reduced.source.find('\n') + 1));
            is_reduced_ = adopt(ProgramBuilder(program, request_.toolkit, input_.arch(), 1,
                                               request_.build_time_limit));
            if (is_reduced_) {
                describe_reduction(reduced);
                return true;
            }
        } catch (const Error& error) {
            obstacle = without(error.what(), folder.path().string() + "/");
        }
        bundle_.origin = fmt::format(
            "This is the input as it was given, but for private names; it could not be reduced: "
            "{}.",
            obstacle);
        return false;
    }

    void describe_reduction(const Reduced& reduced) {
        const ReduceStatistics& counts = reduced.statistics;
        bundle_.origin =
            fmt::format("This was reduced from {} to {}{}.", count_of(counts.input_lines, "line"),
                        counts.lines - 1, counts.finished ? "" : ", until the time limit");
        if (!reduced.ptx.empty()) bundle_.code["code/reduced.ptx"] = anonymiser_.ptx(reduced.ptx);
    }

    /// Makes the reproducer of this program, if its copy has the input's fault.
    bool adopt(const ProgramBuilder& builder) {
        const Reproducer renamed = gather(builder, anonymiser_, true);
        if (adopt(renamed)) return true;
        const Reproducer plain = gather(builder, anonymiser_, false);
        if ((plain.files == renamed.files && plain.command == renamed.command) || !adopt(plain)) {
            return false;
        }
        bundle_.cautions.emplace_back(
            "an identifier that the code cannot do without holds your user name or host name");
        return true;
    }

    bool adopt(const Reproducer& reproducer) {
        request_.on_progress("checking the bundle's source");
        copy_.reset();
        folder_ = std::make_unique<TempFolder>();
        const fs::path folder = fs::canonical(folder_->path()) / "bundle";
        anonymiser_.hide_folder(folder, "");
        copy_ = std::make_unique<ProgramBuilder>(unpack(reproducer, folder), request_.toolkit,
                                                 input_.arch(), request_.jobs,
                                                 request_.build_time_limit);
        bundle_.reproducer = reproducer;
        bundle_.answer =
            check_program(*copy_, {.controls = request_.others, .machine = request_.machine})
                .answer;
        return bundle_.answer.blame == input_answer_.blame &&
               bundle_.answer.signature == input_answer_.signature;
    }

    /// A change of flags is nearer than a change of toolkit, so it comes first.
    void find_good_build(const KnownFailure& failure) {
        const auto& failed = failure.failed_build();
        if (failed && bundle_.answer.workaround.empty()) {
            if (const auto flag = Controls(*copy_, *failed, {}).guilty_debug_flag()) {
                cure_.dropped = *flag;
                Words command = bundle_.reproducer.command;
                std::erase(command, *flag);
                bundle_.good = {.change = fmt::format("without `{}`", *flag), .command = command};
                return;
            }
        }
        std::vector<Cure> cures;
        if (!bundle_.answer.workaround.empty())
            cures.push_back({.added = bundle_.answer.workaround});
        for (std::size_t i = 0; i < bundle_.profiles.size(); ++i) {
            if (bundle_.profiles[i].reach != Reach::unaffected) continue;
            cures.push_back({.added = shipped_profiles()[i].flags});
        }
        for (auto row = bundle_.toolkits.rbegin(); row != bundle_.toolkits.rend(); ++row) {
            if (row->reach == Reach::unaffected)
                cures.push_back({.toolkit = other_toolkit(row->name)});
        }
        for (const Cure& cure : cures) {
            const FaultTrial trial = try_cure(failure, cure);
            if (trial.reach != Reach::unaffected) continue;
            cure_ = cure;
            const std::string toolkit = cure.toolkit != nullptr ? cure.toolkit->name : "";
            bundle_.good = {toolkit.empty() ? fmt::format("with `{}`", join(cure.added, " "))
                                            : "with nvcc " + toolkit,
                            toolkit, relative_command(*copy_, {.extra_flags = cure.added}),
                            trial.program_exit, trial.program_output};
            return;
        }
    }

    [[nodiscard]] const Toolkit* other_toolkit(const std::string& name) const {
        return &*std::ranges::find(request_.others, name, &Toolkit::name);
    }

    [[nodiscard]] FaultTrial try_cure(const KnownFailure& failure, const Cure& cure) const {
        Program program = failure.with_flags(cure.added);
        std::erase(program.flags, cure.dropped);
        return failure.look_in(program, cure.toolkit != nullptr ? *cure.toolkit : request_.toolkit,
                               input_.arch());
    }

    /// What cures ten lines need not cure the program that they came from.
    void try_cures_on_input() {
        const KnownFailure failure(input_, input_answer_, request_.machine);
        const auto effect_of = [&](const Cure& cure) {
            const FaultTrial trial = try_cure(failure, cure);
            // Its messages would quote what the reduction has removed.
            return ReachRow{"", trial.reach,
                            trial.reach == Reach::not_run ? "not run" : "it fails otherwise"};
        };
        if (bundle_.good) bundle_.input_with_workaround = effect_of(cure_);
        if (const ReachRow* newer = bundle_.newer_good_toolkit()) {
            const Toolkit* toolkit = other_toolkit(newer->name);
            bundle_.input_with_newer_toolkit = toolkit == cure_.toolkit
                                                   ? bundle_.input_with_workaround
                                                   : effect_of({.toolkit = toolkit});
        }
    }

    void add_case(const KnownFailure& failure) {
        const KnownCase known = known_case_of(without_names(bundle_));
        const TempFolder folder;
        if (!known.files.empty() &&
            failure.look_in(unpack(known, folder.path()), request_.toolkit, input_.arch()).reach ==
                Reach::affected) {
            bundle_.known_case = known.files;
        } else {
            bundle_.cautions.emplace_back(
                "there is no `case/`: as a case, it did not show the fault");
        }
    }

    /// The reproducer and the code are clean already. This is for what was said about them.
    [[nodiscard]] Bundle without_names(Bundle bundle) const {
        Answer& answer = bundle.answer;
        for (std::string* text : {&answer.summary, &answer.excerpt, &answer.location.place.file}) {
            *text = anonymiser_.paths(*text);
        }
        for (Words* lines : {&answer.evidence, &answer.covered, &answer.not_covered}) {
            for (std::string& line : *lines) line = anonymiser_.paths(line);
        }
        for (std::vector<ReachRow>* rows : {&bundle.toolkits, &bundle.archs, &bundle.profiles}) {
            for (ReachRow& row : *rows) row.detail = anonymiser_.paths(row.detail);
        }
        for (std::string* text : {&answer.program_output, &bundle.origin, &bundle.proof_log,
                                  &bundle.machine.host_compiler, &bundle.machine.system}) {
            *text = anonymiser_.prose(*text);
        }
        if (bundle.good)
            bundle.good->program_output = anonymiser_.prose(bundle.good->program_output);
        return bundle;
    }

    const BundleRequest& request_;
    ProgramBuilder& input_;
    const Answer& input_answer_;
    Anonymiser anonymiser_;
    std::unique_ptr<TempFolder> folder_;
    std::unique_ptr<ProgramBuilder> copy_;  ///< Of the reproducer, in `folder_`.
    bool is_reduced_ = false;
    Cure cure_;
    Bundle bundle_;
};

BundleFiles files_of_bundle(const Bundle& bundle) {
    BundleFiles files = bundle.reproducer.files;
    files.insert(bundle.code.begin(), bundle.code.end());
    files.insert(bundle.known_case.begin(), bundle.known_case.end());
    files["repro.sh"] = repro_script(bundle);
    files["report.md"] = bundle_report(bundle);
    return files;
}

}  // namespace

Bundled bundle_program(const BundleRequest& request) {
    std::optional<Answer> telling;
    for (const Arch arch : request.archs) {
        ProgramBuilder input(request.program, request.toolkit, arch, request.jobs,
                             request.build_time_limit);
        const Destination destination(request.folder, files_of_program(input));
        const Answer answer = check_program(input, {.controls = request.others,
                                                    .machine = request.machine,
                                                    .seeks_workaround = false,
                                                    .on_progress = request.on_progress})
                                  .answer;
        if (!blames_compiler(answer)) {
            if (!telling || telling->blame == Blame::none) telling = answer;
            continue;
        }
        Bundler bundler(request, input, answer);
        Bundle bundle = bundler.run();
        const bool is_proved = bundle.proof != Proof::failed;
        destination.write(files_of_bundle(bundle),
                          is_proved ? bundler.archived_name(destination.folder().filename()) : "");
        return {answer, std::move(bundle), destination.folder(),
                is_proved ? destination.archive() : fs::path()};
    }
    return {.answer = telling.value_or(Answer{})};
}

}  // namespace miscue
