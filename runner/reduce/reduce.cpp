#include "runner/reduce/reduce.hpp"

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/reduce/passes/table.hpp"
#include "runner/reduce/search/search.hpp"
#include "runner/reduce/start.hpp"
#include "runner/reduce/syntax/format.hpp"

namespace miscue::reduce {
namespace {

std::string without_blank_lines(const std::string& text) {
    std::string kept;
    for (const std::string_view line : split(text, '\n')) {
        if (!trim(line).empty()) kept.append(line).append("\n");
    }
    return kept;
}

/// One reduction. As an oracle it adds `check` to the one that holds the fault.
class Reduction : public Oracle {
public:
    explicit Reduction(const ReduceRequest& request)
        : request_(request),
          builder_(request.program, request.toolkit, request.arch, request.jobs,
                   request.build_time_limit),
          machine_(request.machine, request.toolkit, request.arch),
          ptx_output_(fs::path(request.output).replace_extension(".ptx")) {}

    Reduced run();

    [[nodiscard]] std::size_t batch_size() const override { return start_.oracle->batch_size(); }
    std::vector<bool> screen(std::span<const Candidate> candidates) override {
        return start_.oracle->screen(candidates);
    }
    bool vouch(const Candidate& candidate) override { return start_.oracle->vouch(candidate); }
    bool confirm(const Candidate& candidate) override;

private:
    void begin();
    void require_fault_of_compiler() const;
    [[nodiscard]] CheckOptions check_options() const {
        return {
            .controls = request_.controls, .machine = request_.machine, .seeks_workaround = false};
    }
    /// Nothing unless `check` finds the input's fault in it.
    [[nodiscard]] std::optional<Answer> recheck(const std::string& source, const Words& flags,
                                                bool is_result) const;
    [[nodiscard]] Words flags_of(const Candidate& candidate) const;
    [[nodiscard]] std::string file_of(const Candidate& candidate) const;
    void save(const Candidate& candidate);
    void reduce_ptx(const PtxFault& fault);
    void report(std::string_view activity, std::string_view text, bool saved = false) const;
    [[nodiscard]] std::string what_was_run() const {
        return fmt::format("this was checked, with nvcc {}: {}", request_.toolkit.version,
                           shell_command(builder_.plain_command({})));
    }

    const ReduceRequest& request_;
    Clock::time_point started_ = Clock::now();
    ProgramBuilder builder_;
    Machine machine_;
    fs::path ptx_output_;
    Answer input_answer_;
    Start start_;
    Candidate saved_;
    Reduced result_;
};

void Reduction::report(std::string_view activity, std::string_view text, bool saved) const {
    if (!request_.on_progress) return;
    request_.on_progress({std::string(activity), count_lines(text), text.size(),
                          result_.statistics.trials, Clock::now() - started_, saved});
}

void Reduction::require_fault_of_compiler() const {
    const Answer& answer = input_answer_;
    const char* problem = nullptr;
    switch (answer.blame) {
        case Blame::none: problem = "nothing fails, so there is nothing to reduce"; break;
        case Blame::source: problem = "the fault is in the source, not in nvcc"; break;
        case Blame::floating_point: problem = "the results differ only as floats may"; break;
        case Blame::undecided:
            problem =
                answer.cause == "flaky" ? "it fails only sometimes" : "no fault of nvcc was shown";
            break;
        default: return;
    }
    Words help{what_was_run()};
    for (const std::string& gap : answer.not_covered) help.push_back("not covered: " + gap);
    if (!answer.next_step.empty()) help.push_back("next: " + answer.next_step);
    const SourcePlace& place = answer.location.place;
    throw UsageError(fmt::format("{}: {}", problem, answer.summary), join(help, "\n      "),
                     place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : "");
}

void Reduction::begin() {
    refuse_to_overwrite(builder_, request_.output);
    refuse_to_overwrite(builder_, ptx_output_);
    report("checking the input", "");
    const Checked checked = check_program(builder_, check_options());
    input_answer_ = checked.answer;
    require_fault_of_compiler();
    report("finding the quickest test", "");
    try {
        start_ = find_start(request_, builder_, checked, machine_.engine(),
                            [this](const std::string& source, const Words& flags) {
                                return recheck(source, flags, false).has_value();
                            });
    } catch (const UsageError& error) {
        throw UsageError(error.what(), what_was_run());
    }
    result_.statistics.input_lines = start_.input_lines;
    result_.needs_arguments = !start_.candidate.launch && input_answer_.engine != EngineKind::none;
    save(start_.candidate);
}

std::optional<Answer> Reduction::recheck(const std::string& source, const Words& flags,
                                         bool is_result) const {
    const TempFolder folder;
    const fs::path file = folder.path() / "reduced.cu";
    write_file(file, source);
    Program program{.folder = folder.path(), .files = {file}, .flags = flags};
    if (!start_.candidate.launch) {
        program = request_.program;
        program.files = {file};
        program.flags = flags;
    }
    CheckOptions options = check_options();
    // A candidate may never end, and may wait for what it no longer gets.
    if (!is_result) options.time_limit = Seconds(15);
    try {
        ProgramBuilder builder(program, request_.toolkit, request_.arch,
                               is_result ? request_.jobs : 1, request_.build_time_limit);
        Answer answer = check_program(builder, options).answer;
        const bool is_same =
            answer.blame == input_answer_.blame && answer.verdict == input_answer_.verdict &&
            (answer.engine != EngineKind::none || answer.signature == input_answer_.signature);
        if (answer.location.place.file == file)
            answer.location.place.file = fs::absolute(request_.output);
        return is_same ? std::optional(std::move(answer)) : std::nullopt;
    } catch (const UsageError&) {
        return std::nullopt;  // It has lost its `main`, or a flag that another needs.
    }
}

Words Reduction::flags_of(const Candidate& candidate) const {
    Words flags = candidate.flags;
    flags.insert(flags.end(), start_.target.begin(), start_.target.end());
    return flags;
}

std::string Reduction::file_of(const Candidate& candidate) const {
    const std::string name = request_.output.filename();
    return fmt::format("// nvcc {} {}\n{}", shell_command(flags_of(candidate)),
                       is_plain_word(name) ? name : "FILE", start_.oracle->source_of(candidate));
}

bool Reduction::confirm(const Candidate& candidate) {
    // The oracle speaks for the candidate that it vouched for last.
    const bool is_saved = candidate.text == saved_.text && candidate.launch == saved_.launch &&
                          candidate.flags == saved_.flags;
    std::optional<Answer> answer =
        recheck(is_saved ? result_.source : file_of(candidate), flags_of(candidate), true);
    if (answer) result_.answer = std::move(*answer);
    return answer.has_value();
}

void Reduction::save(const Candidate& candidate) {
    saved_ = candidate;
    result_.source = file_of(candidate);
    result_.flags = flags_of(candidate);
    result_.notes = start_.oracle->notes();
    result_.statistics.lines = count_lines(result_.source);
    write_file_atomically(request_.output, result_.source);
    report("saved", result_.source, true);
}

void Reduction::reduce_ptx(const PtxFault& fault) {
    const auto save_ptx = [&](const Candidate& ptx) {
        result_.ptx = fault.heading(ptx) + ptx.text;
        write_file_atomically(ptx_output_, result_.ptx);
    };
    const Candidate start{.text = fault.ptx};
    if (!fault.is_shown_by(start)) {
        result_.notes.emplace_back("its PTX alone did not show the fault, so none was written");
        return;
    }
    save_ptx(start);
    PredicateOracle oracle(fault.is_shown_by);
    const std::size_t earlier_trials = result_.statistics.trials;
    // The source may have used up the time, and this is quick.
    search(
        start, oracle,
        {.passes = ptx_passes(),
         .jobs = request_.jobs,
         .deadline = deadline_after(request_.time_limit / 4),
         .tidy = without_blank_lines,
         .save = save_ptx,
         .report = [&](std::string_view pass, const Candidate& best, const SearchCounts& counts) {
             result_.statistics.trials = earlier_trials + counts.trials;
             report(pass, best.text);
         }});
}

Reduced Reduction::run() {
    begin();
    const SearchResult found =
        search(start_.candidate, *this,
               {.passes = source_passes(),
                .jobs = request_.jobs,
                .deadline = deadline_after(request_.time_limit),
                .first_pause = (Clock::now() - started_) / 2,
                .tidy = [](const std::string& text) { return formatted(Tree(text)); },
                .save = [&](const Candidate& candidate) { save(candidate); },
                .report =
                    [&](std::string_view pass, const Candidate& best, const SearchCounts& counts) {
                        result_.statistics.trials = counts.trials;
                        report(pass, best.text);
                    }});
    if (!found.confirmed) {
        throw SetupError(fmt::format("`check` does not find the input's fault in `{}`, which may "
                                     "therefore show nothing",
                                     request_.output.string()),
                         what_was_run());
    }
    result_.statistics.rollbacks = found.counts.rollbacks;
    result_.statistics.finished = found.finished;
    if (input_answer_.blame == Blame::ptxas && start_.oracle->vouch(found.best)) {
        if (const auto fault = start_.oracle->ptx_fault(found.best)) reduce_ptx(*fault);
    }
    if (result_.answer.blame == Blame::ptxas && result_.answer.engine == EngineKind::sass)
        result_.notes.emplace_back("its machine code was simulated; no GPU has run it");
    result_.statistics.time = Clock::now() - started_;
    return std::move(result_);
}

}  // namespace
}  // namespace miscue::reduce

miscue::Reduced miscue::reduce_program(const ReduceRequest& request) {
    return reduce::Reduction(request).run();
}
