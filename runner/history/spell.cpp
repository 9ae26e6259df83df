#include "runner/history/spell.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace miscue::history {
namespace {

bool is_earlier(const Moment& left, const Moment& right) {
    return std::tie(left.started, left.run) < std::tie(right.started, right.run);
}

}  // namespace

bool Spell::is_failure(const Sighting& sighting) const {
    const std::string& shown = sighting.outcome->signature;
    return signature_.empty() ? !shown.empty() : shown == signature_;
}

void Spell::close_what_stopped(const Sighting& sighting) {
    const auto place = open_.find(sighting.place());
    if (place == open_.end() || sighting.outcome->is_flaky) return;
    // An older toolkit or a shallower engine says nothing about the failure.
    std::erase_if(place->second, [&](const Sighting& failure) {
        return sighting.outcome->depth >= failure.outcome->depth &&
               !is_older_toolkit(sighting.column->toolkit, failure.column->toolkit);
    });
    if (place->second.empty()) open_.erase(place);
}

void Spell::see(const PastRun& run, const Sightings& sightings) {
    const std::string* passed_with = nullptr;
    const std::string* failed_with = nullptr;
    for (const Sighting& sighting : sightings) {
        if (is_failure(sighting)) continue;
        close_what_stopped(sighting);
        if (sighting.outcome->signature.empty()) passed_with = &sighting.column->toolkit;
    }
    for (const Sighting& sighting : sightings) {
        if (!is_failure(sighting)) continue;
        Sightings& failures = open_[sighting.place()];
        std::erase_if(failures, [&](const Sighting& old) {
            return old.column == sighting.column && old.outcome->depth <= sighting.outcome->depth;
        });
        failures.push_back(sighting);
        if (failed_with == nullptr || is_older_toolkit(sighting.column->toolkit, *failed_with)) {
            failed_with = &sighting.column->toolkit;
        }
    }
    if (failed_with != nullptr) {
        course_.last_failed = {run.id, run.started, *failed_with};
        if (!course_.failing_since) course_.failing_since = course_.last_failed;
        ++course_.failing_runs;
    } else if (open_.empty()) {
        course_.failing_since.reset();
        course_.failing_runs = 0;
        if (passed_with != nullptr) course_.last_passed = {run.id, run.started, *passed_with};
    }
}

Course Spell::course() const {
    std::set<std::string> signatures;
    for (const auto& [place, failures] : open_) {
        for (const Sighting& failure : failures) signatures.insert(failure.outcome->signature);
    }
    Course course = course_;
    course.signatures.assign(signatures.begin(), signatures.end());
    return course;
}

void Chronicle::see(const PastRun& run, const Sightings& sightings) {
    overall_.see(run, sightings);
    std::map<std::string_view, Sightings> by_toolkit;
    for (const Sighting& sighting : sightings)
        by_toolkit[sighting.column->toolkit].push_back(sighting);
    for (const auto& [toolkit, own] : by_toolkit) {
        toolkits_.try_emplace(std::string(toolkit), signature_).first->second.see(run, own);
    }
}

Story Chronicle::story() const {
    Story story{.overall = overall_.course()};
    for (const auto& [toolkit, spell] : toolkits_)
        story.toolkits.emplace_back(toolkit, spell.course());
    std::ranges::sort(story.toolkits, is_older_toolkit, &std::pair<std::string, Course>::first);

    Course& overall = story.overall;
    overall.last_passed.reset();
    for (const auto& [toolkit, course] : story.toolkits) {
        if (course.last_passed &&
            (!overall.last_passed || !is_earlier(*course.last_passed, *overall.last_passed))) {
            overall.last_passed = course.last_passed;
        }
        // Where runs take turns between toolkits, a newer one's pass has not ended this one's
        // spell.
        if (overall.failing_since && course.failing_since &&
            !is_earlier(*course.last_failed, *overall.failing_since) &&
            is_earlier(*course.failing_since, *overall.failing_since)) {
            overall.failing_since = course.failing_since;
            overall.failing_runs = std::max(overall.failing_runs, course.failing_runs);
        }
    }
    return story;
}

}  // namespace miscue::history
