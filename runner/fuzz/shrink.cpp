#include "runner/fuzz/shrink.hpp"

#include <algorithm>
#include <set>

#include "base/support/digest.hpp"

namespace miscue::fuzz {
namespace {

/// About as much source as costs what starting the compiler does, twice over.
constexpr std::size_t lines_in_a_round = 1400;
constexpr std::size_t fewest_candidates = 12;
constexpr std::size_t most_candidates = 96;

std::string identity_of(const Subject& subject) {
    std::string text = batch_source({&subject.program, 1});
    const auto append = [&](const Bytes& bytes) {
        text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    std::ranges::for_each(subject.expected.launch.arguments, append);
    for (const Allocation& allocation : subject.expected.launch.memory.allocations) {
        append(allocation.bytes);
    }
    return digest_of(text);
}

class Shrinker {
public:
    Shrinker(Shrunk start, const Tester& test, Clock::time_point deadline)
        : best_(std::move(start)), test_(test), deadline_(deadline) {}

    /// With all its inputs, a simpler program has more chances to fail; with one thread's, it needs
    /// fewer guards. So it is shrunk both ways.
    std::optional<Shrunk> run() {
        if (!reach_fixed_point()) return std::nullopt;
        if (narrow() && !reach_fixed_point()) return std::nullopt;
        return std::move(best_);
    }

private:
    struct Round {
        std::vector<Subject> subjects;
        std::vector<std::vector<Edit>> edits;
        std::vector<std::string> identities;
    };

    bool reach_fixed_point() {
        for (std::uint64_t before = 0; before != complexity_of(best_.subject.program);) {
            before = complexity_of(best_.subject.program);
            spent_.clear();
            for (Round round = propose(); !round.subjects.empty(); round = propose()) {
                if (Clock::now() > deadline_) return false;
                take_best(round, test_(round.subjects));
            }
        }
        return true;
    }

    [[nodiscard]] std::size_t width() const {
        if (best_.symptom.is_costly()) return width_if_costly_;
        const std::size_t lines =
            std::ranges::count(batch_source({&best_.subject.program, 1}), '\n');
        return std::clamp(lines_in_a_round / (lines + 1), fewest_candidates, most_candidates);
    }

    /// Edits that worked alone in the last round are tried together first.
    Round propose() {
        Round round;
        for (std::size_t count = promising_.size(); count > 1; count = count * 2 / 3) {
            offer(round, {promising_.begin(), promising_.begin() + static_cast<long>(count)});
        }
        const std::size_t most = round.subjects.size() + width();
        for (const Edit& edit : edits_of(best_.subject.program)) {
            if (round.subjects.size() == most) break;
            if (!spent_.contains(edit) && !offer(round, {edit})) spent_.insert(edit);
        }
        return round;
    }

    bool offer(Round& round, std::vector<Edit> edits) {
        const Program program = edited(best_.subject.program, edits);
        if (complexity_of(program) >= complexity_of(best_.subject.program)) return false;
        std::optional<Expectation> expected = expect(program);
        if (!expected) return false;
        Subject subject{program, std::move(*expected)};
        std::string identity = identity_of(subject);
        if (harmless_.contains(identity) || std::ranges::count(round.identities, identity) > 0) {
            return false;
        }
        round.subjects.push_back(std::move(subject));
        round.edits.push_back(std::move(edits));
        round.identities.push_back(std::move(identity));
        return true;
    }

    void take_best(Round& round, const std::vector<Symptom>& symptoms) {
        std::vector<std::size_t> failing;
        for (std::size_t i = 0; i < symptoms.size(); ++i) {
            if (symptoms[i].is_like(best_.symptom)) {
                failing.push_back(i);
            } else if (symptoms[i].verdict != Verdict::not_run) {
                harmless_.insert(round.identities[i]);
                if (round.edits[i].size() == 1) spent_.insert(round.edits[i].front());
            }
        }
        // One crash or hang hides the rest of its batch, so batches are large only while those are
        // rare.
        width_if_costly_ = failing.empty() ? std::min(width_if_costly_ * 2, most_candidates)
                                           : std::max<std::size_t>(width_if_costly_ / 4, 1);
        std::ranges::stable_sort(
            failing, {}, [&](std::size_t i) { return complexity_of(round.subjects[i].program); });
        promising_.clear();
        if (failing.empty()) return;
        for (const std::size_t i : std::span(failing).subspan(1)) {
            if (round.edits[i].size() == 1) promising_.push_back(round.edits[i].front());
        }
        best_ = {std::move(round.subjects[failing.front()]), symptoms[failing.front()]};
    }

    bool narrow() {
        const std::vector<Difference>& wrong = best_.symptom.differences;
        const Program program = narrowed(best_.subject.program, wrong.empty() ? 0 : wrong[0].index);
        std::optional<Expectation> expected = expect(program);
        if (!expected) return false;
        Subject subject{program, std::move(*expected)};
        Symptom symptom = test_({&subject, 1}).front();
        if (!symptom.is_like(best_.symptom)) return false;
        best_ = {std::move(subject), std::move(symptom)};
        return true;
    }

    Shrunk best_;
    const Tester& test_;
    Clock::time_point deadline_;
    std::vector<Edit> promising_;
    std::set<Edit> spent_;            ///< Not tried again until all others have been.
    std::set<std::string> harmless_;  ///< Candidates that lost the symptom.
    std::size_t width_if_costly_ = 1;
};

}  // namespace

std::optional<Shrunk> shrink(Shrunk start, const Tester& test, Clock::time_point deadline) {
    return Shrinker(std::move(start), test, deadline).run();
}

}  // namespace miscue::fuzz
