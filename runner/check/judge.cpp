#include "runner/check/judge.hpp"

#include <algorithm>
#include <future>

#include <fmt/core.h>

#include "runner/check/accusation.hpp"
#include "runner/check/run_answer.hpp"
#include "runner/check/sampling.hpp"
#include "runner/check/source_fault.hpp"
#include "runner/check/unwritten.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

namespace cause = simulator::cause;
using Spread = Mask::Spread;

constexpr Seconds source_time_limit(10);

bool has_float_freedom(const Simulation& simulation) {
    return simulation.freedoms.contraction || simulation.freedoms.approximation;
}

class Judge {
public:
    Judge(LaunchTrial& trial, bool may_use_machine, const CheckOptions& options, Coverage& coverage)
        : trial_(trial),
          options_(options),
          coverage_(coverage),
          unoptimised_(trial.engines.unoptimised()),
          is_portable_(
              !trial.engines.is_bound_to_simulator(trial.launch.memory, trial.launch.arguments)),
          may_use_machine_(may_use_machine) {}

    Judgement judge() {
        choose_blocks(trial_);
        run_references();
        if (!convict_source() && has_reference() && judge_ptx()) judge_machine_code();
        constexpr std::size_t launches_searched = 32;
        if (!judgement_.finding && !coverage_.unwritten_store &&
            coverage_.launches <= launches_searched) {
            coverage_.unwritten_store = find_unwritten_store(trial_, reference_);
        }
        if (trial_.blocks.empty() && reference_.outcome.ending == Ending::finished) {
            judgement_.reference = std::move(reference_.outcome);
        }
        return std::move(judgement_);
    }

private:
    void add_gap(const std::string& gap) { coverage_.add_gap(gap, trial_.kernel()); }

    void leave_hole(const std::string& cause, const std::string& summary, const Outcome& outcome) {
        judgement_.hole = undecided(cause, summary, "");
        judgement_.hole->location = trial_.locate(outcome.places, outcome.thread);
    }

    void note_moves(const Mask& mask) {
        for (const std::string& name : mask.moved())
            coverage_.moving_outputs.insert(fmt::format("{} in `{}`", name, trial_.kernel()));
    }

    Simulation run_checked() {
        simulator::Options checked = trial_.options_for(unoptimised_);
        checked.check = true;
        return trial_.simulate(unoptimised_, checked);
    }

    void run_references() {
        auto source = std::async(std::launch::async, [&] {
            if (is_portable_) return trial_.on_source(0, source_time_limit);
            return SourceRun{
                {.ending = Ending::unsupported,
                 .message = "its memory holds device-side addresses from the simulator"}};
        });
        reference_ = run_checked();
        source_ = source.get();
        const std::uint64_t blocks = trial_.launch.grid.count();
        if (reference_.outcome.ending == Ending::timeout && reference_.finished_blocks > 1 &&
            trial_.blocks.empty()) {
            trial_.blocks = sample_of(blocks, reference_.finished_blocks / 4);
            if (!trial_.blocks.empty()) run_references();
        } else if (!trial_.blocks.empty()) {
            add_gap(
                fmt::format("too heavy to check whole: the first {} and the last of {} blocks were",
                            trial_.blocks.size() - 1, blocks));
        }
    }

    bool convict_source() {
        const auto answer = shown_fault_of_source(trial_, reference_.outcome, source_.outcome);
        if (answer) judgement_.finding = {*answer};
        return answer.has_value();
    }

    bool has_reference() {
        const Outcome& checked = reference_.outcome;
        if (has_result(checked)) return true;
        if (reference_.ran_out_of_memory) {
            add_gap("too large for the checkers, so its results were not compared");
        } else if (checked.ending == Ending::unsupported) {
            leave_hole(
                "unsupported",
                fmt::format("`{}` cannot be simulated: {}", trial_.kernel(), checked.message),
                checked);
        } else if (checked.ending == Ending::timeout) {
            add_gap("runs too long for the checkers, so its results were not compared");
        } else {
            judge_misaligned_parameter();
        }
        return false;
    }

    void judge_misaligned_parameter() {
        const Simulation as_built = trial_.simulate({});
        if (as_built.outcome.cause != cause::misaligned_parameter) {
            leave_hole("unsupported",
                       "there is no reference, since nvcc miscompiles this kernel under `-G`: " +
                           reference_.outcome.message,
                       reference_.outcome);
            return;
        }
        Answer answer = fault_of_compiler(
            Blame::cicc, "cicc passes a value through a misaligned parameter, under `-G` too");
        answer.location = trial_.locate(reference_.outcome.places, reference_.outcome.thread);
        answer.evidence.push_back("ptx: " + as_built.outcome.message);
        answer.next_step =
            "pass or return that struct by reference, and report the fault to NVIDIA";
        judgement_.finding = {answer};
    }

    /// Hides the moves of two simulations until they agree. What is left.
    Mismatch beyond_legal_moves(const Variant& reference_variant, const Simulation& reference,
                                const Variant& variant, const Simulation& actual, Mask& mask) {
        mask.hide_possible_padding(reference.outcome, actual.outcome);
        const auto is_settled = [&] { return !mask.compare(reference.outcome, actual.outcome); };
        trial_.hide_legal_moves(variant, actual, Spread::element, mask, is_settled);
        trial_.hide_legal_moves(reference_variant, reference, Spread::element, mask, is_settled);
        return mask.compare(reference.outcome, actual.outcome);
    }

    void hide_moves_of_source(Mask& mask) {
        if (!source_.approximated) return;
        for (const std::uint64_t seed : {1, 2}) {
            mask.hide_moves(source_.outcome, trial_.on_source(seed, source_time_limit).outcome,
                            Spread::rounding);
        }
    }

    /// No variation tries every way to contract, but builds that contract nothing must agree.
    bool agrees_with_strict_floats() {
        const Variant strict_reference{.debug = true, .strict_floats = true};
        const Variant strict{.strict_floats = true};
        const Simulation reference = trial_.simulate(strict_reference);
        const Simulation actual = trial_.simulate(strict);
        if (!has_result(reference.outcome) || !has_result(actual.outcome)) return false;
        Mask mask = trial_.mask_for(reference);
        mask.hide_undefined(reference_.outcome);
        if (beyond_legal_moves(strict_reference, reference, strict, actual, mask))
            hide_moves_of_source(mask);
        return !mask.compare(reference.outcome, actual.outcome);
    }

    void note_float_move(const Mismatch& mismatch, const Outcome& actual) {
        if (coverage_.has_float_freedom && !coverage_.moving_outputs.empty()) return;
        Answer& move = judgement_.float_move.emplace();
        const auto writer = trial_.observe(unoptimised_, mismatch).last_write;
        move.location =
            writer ? trial_.locate(writer->places, writer->thread) : trial_.locate({}, {});
        move.differences = differences_of(mismatch, trial_.buffers, reference_.outcome, actual);
    }

    /// Whether the PTX as built is in the clear.
    bool judge_ptx() {
        // Optimised code is seldom longer; what runs far longer does not end.
        trial_.instruction_budget = 20 * reference_.warp_instructions + 1'000'000;
        const Clock::time_point start = Clock::now();
        as_built_ = trial_.simulate({});
        const Outcome& actual = as_built_.outcome;
        if (trial_.blocks.empty()) {
            const bool goes_on_from_gpu = may_use_machine_ && trial_.engines.has_gpu();
            if (actual.ending != Ending::unsupported && !goes_on_from_gpu)
                judgement_.result = actual;
        } else {
            const double share = static_cast<double>(trial_.blocks.size()) /
                                 static_cast<double>(trial_.launch.grid.count());
            constexpr double warp_instructions_a_second = 25e6;
            judgement_.whole_launch =
                std::min(Seconds(Clock::now() - start),
                         Seconds(static_cast<double>(as_built_.warp_instructions) /
                                 warp_instructions_a_second * 2)) /
                share;
        }
        const bool gave_up = actual.ending == Ending::timeout &&
                             as_built_.warp_instructions <= trial_.instruction_budget;
        if (actual.ending == Ending::unsupported || gave_up) {
            leave_hole("unsupported",
                       fmt::format("the optimised PTX of `{}` cannot be simulated: {}",
                                   trial_.kernel(), actual.message),
                       actual);
            return false;
        }
        ++coverage_.on_ptx;
        if (has_result(source_.outcome)) {
            ++coverage_.on_source;
        } else {
            add_gap("not run on the source engine, which finds overflows and dangling pointers: " +
                    source_.outcome.message);
        }

        const bool floats_are_free = has_float_freedom(reference_) || has_float_freedom(as_built_);
        Mask mask = trial_.mask_for(reference_);
        const Mismatch at_first = mask.compare(reference_.outcome, actual);
        Mismatch mismatch;
        if (at_first) {
            mismatch = beyond_legal_moves(unoptimised_, reference_, {}, as_built_, mask);
            if (mismatch) hide_moves_of_source(mask);
            mismatch = mask.compare(reference_.outcome, actual);
            if (mismatch && floats_are_free && !is_illegal(actual) && agrees_with_strict_floats()) {
                mask.hide_moves(reference_.outcome, actual, Spread::element);
                mismatch = {};
            }
            if (!mismatch && floats_are_free) note_float_move(at_first, actual);
            coverage_.has_hidden_results = true;
        }
        coverage_.has_float_freedom = coverage_.has_float_freedom || floats_are_free;
        coverage_.has_evidence = coverage_.has_evidence || mask.leaves_evidence(reference_.outcome);
        note_moves(mask);
        if (!mismatch) return agrees_with_source();

        judgement_.finding = accuse_cicc(trial_, {mask, mismatch, reference_, source_, actual},
                                         machine_code_of_wrong_ptx(), options_);
        return false;
    }

    [[nodiscard]] bool suits_machine() const {
        return trial_.engines.suits_machine(trial_.module, trial_.launch.memory,
                                            trial_.launch.arguments);
    }

    std::optional<Outcome> machine_code_of_wrong_ptx() {
        if (!may_use_machine_ || !suits_machine()) return std::nullopt;
        if (trial_.engines.has_gpu() && !trial_.blocks.empty()) return std::nullopt;
        Outcome outcome = trial_.on_machine({}, reference_);
        coverage_.used_machine = coverage_.used_machine || outcome.ending != Ending::unsupported;
        return outcome;
    }

    /// Both builds may share a fault, which only the source engine can show.
    bool agrees_with_source() {
        if (!has_result(source_.outcome)) return true;
        Mask mask = trial_.mask_for(reference_);
        mask.hide_possible_padding(reference_.outcome, source_.outcome);
        const auto is_settled = [&] { return !mask.compare(reference_.outcome, source_.outcome); };
        if (is_settled() || !mask.compare(as_built_.outcome, source_.outcome)) return true;
        trial_.hide_legal_moves(unoptimised_, reference_, Spread::buffer, mask, is_settled);
        if (!is_settled()) hide_moves_of_source(mask);
        note_moves(mask);
        if (is_settled()) return true;
        const bool is_free = source_.approximated || reference_.freedoms.approximation ||
                             reference_.freedoms.hardware || reference_.freedoms.clock ||
                             trial_.engines.builder().flags().approximates;
        if (is_free) {
            add_gap(
                "the source engine's results were not compared, since they hang on inexact "
                "functions or on the hardware");
            return true;
        }
        const Mismatch mismatch = mask.compare(reference_.outcome, source_.outcome);
        judgement_.finding =
            doubt_both_builds(trial_, {mask, mismatch, reference_, source_, as_built_.outcome});
        return false;
    }

    void settle_for_ptx(const std::string& gap) {
        add_gap(fmt::format("not run {}{}", trial_.engines.on_machine(), gap));
        coverage_.settled_for_ptx = true;
    }

    void judge_machine_code() {
        if (!may_use_machine_) return;
        if (!suits_machine() ||
            !trial_.engines.suits_machine(trial_.module, as_built_.outcome.memory)) {
            settle_for_ptx(", since its memory holds device-side addresses");
            judgement_.needs_ptx = true;
            if (trial_.blocks.empty()) judgement_.result = as_built_.outcome;
            return;
        }
        const Outcome actual = trial_.on_machine({}, as_built_);
        if (actual.ending == Ending::unsupported) {
            settle_for_ptx(": " + actual.message);
            judgement_.needs_ptx = trial_.engines.has_sass();
            return;
        }
        coverage_.used_machine = true;
        if (trial_.engines.has_gpu()) {
            judge_on_gpu(actual);
        } else {
            judge_on_sass(actual);
        }
    }

    void judge_on_gpu(const Outcome& actual) {
        judgement_.result = actual;
        const bool is_sampled = !trial_.blocks.empty();
        if (is_sampled && !widen_to_whole_grid()) {
            add_gap("too heavy to simulate whole, so the GPU's result was not compared");
            return;
        }
        ++coverage_.on_gpu;
        Mask mask = trial_.mask_for(is_sampled ? as_built_ : reference_);
        const auto is_settled = [&] { return !mask.compare(as_built_.outcome, actual); };
        if (is_settled()) return;
        trial_.hide_legal_moves({}, as_built_, Spread::buffer, mask, is_settled);
        if (!is_settled() && is_sampled) {
            trial_.instruction_budget *= 20;
            reference_ = run_checked();
            if (convict_source()) return;
            mask.hide_undefined(reference_.outcome);
        }
        if (!is_settled())
            judgement_.finding = accuse_ptxas(trial_, mask, reference_, source_, as_built_, actual,
                                              options_, coverage_);
        note_moves(mask);
    }

    void judge_on_sass(const Outcome& actual) {
        ++coverage_.on_sass;
        Mask mask = trial_.mask_for(reference_);
        const auto is_settled = [&] { return !mask.compare(as_built_.outcome, actual); };
        // The PTX's result then stands for both, and its padding is the reference's more often.
        if (is_settled()) return;
        if (trial_.blocks.empty()) judgement_.result = actual;
        trial_.hide_legal_moves({}, as_built_, Spread::buffer, mask, is_settled);
        if (!is_settled()) trial_.hide_moves_on_sass(as_built_, mask);
        if (!is_settled() && reference_.freedoms.hardware) {
            add_gap(
                "its machine code's results were not compared, since they hang on which threads "
                "run together");
            coverage_.settled_for_ptx = true;
        } else if (!is_settled()) {
            judgement_.finding = accuse_ptxas(trial_, mask, reference_, source_, as_built_, actual,
                                              options_, coverage_);
        }
        coverage_.has_hidden_results = true;
        note_moves(mask);
    }

    bool widen_to_whole_grid() {
        constexpr Seconds affordable(3);
        if (judgement_.whole_launch > affordable) return false;
        trial_.blocks.clear();
        trial_.instruction_budget = 10 * checked_budget;
        as_built_ = trial_.simulate({});
        source_ = {
            {.ending = Ending::unsupported, .message = "only a sample of the blocks was run"}};
        reference_.outcome = source_.outcome;
        return has_result(as_built_.outcome);
    }

    LaunchTrial& trial_;
    const CheckOptions& options_;
    Coverage& coverage_;
    const Variant& unoptimised_;
    bool is_portable_;
    bool may_use_machine_;
    SourceRun source_;
    Simulation reference_;
    Simulation as_built_;
    Judgement judgement_;
};

}  // namespace

Judgement judge_launch(LaunchTrial& trial, bool may_use_machine, const CheckOptions& options,
                       Coverage& coverage) {
    return Judge(trial, may_use_machine, options, coverage).judge();
}

}  // namespace miscue
