#include "reports/upgrade/history_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/support/text.hpp"
#include "reports/table.hpp"

namespace miscue {
namespace {

using Json = nlohmann::ordered_json;

constexpr int history_json_schema = 1;

std::string history_line(const Json& object) {
    return object.dump(-1, ' ', false, Json::error_handler_t::replace).append("\n");
}

/// `gone` is a failure that stopped without a pass, since another took its place.
const char* state_of(const Course& course) {
    if (course.failing_since) return "failing";
    if (!course.last_failed) return course.last_passed ? "passing" : "untested";
    return course.last_passed && course.last_passed->started >= course.last_failed->started
               ? "passing"
               : "gone";
}

std::string moment_text(const Moment& moment) {
    return fmt::format("{} (run {}) with {}", moment.started, moment.run, moment.toolkit);
}

Json moment_json(const std::optional<Moment>& moment) {
    if (!moment) return nullptr;
    return {{"run", moment->run}, {"started", moment->started}, {"toolkit", moment->toolkit}};
}

void put_course(Json& object, const Course& course) {
    object["state"] = state_of(course);
    object["failing_since"] = moment_json(course.failing_since);
    object["failing_runs"] = course.failing_runs;
    object["last_failed"] = moment_json(course.last_failed);
    object["last_passed"] = moment_json(course.last_passed);
    object["signatures"] = course.signatures;
}

std::string toolkit_table(const Story& story) {
    const auto when = [](const std::optional<Moment>& moment) {
        return moment ? moment->started : "-";
    };
    std::vector<Words> rows{{"toolkit", "state", "failing since", "last failed", "last passed"}};
    for (const auto& [toolkit, course] : story.toolkits) {
        rows.push_back({toolkit, state_of(course), when(course.failing_since),
                        when(course.last_failed), when(course.last_passed)});
    }
    return format_table(rows);
}

}  // namespace

std::string past_runs_text(const std::vector<PastRun>& runs) {
    if (runs.empty()) return "no run is recorded\n";
    std::vector<Words> rows{{"run", "started", "kind", "passed", "known", "failed", "untested",
                             "findings", "toolkits"}};
    for (const PastRun& run : runs) {
        Words& row = rows.emplace_back(
            Words{std::to_string(run.id), run.started,
                  fmt::format("{}{}", trim(fmt::format("{} {}", run.kind, run.suite)),
                              run.is_whole ? "" : " (incomplete)")});
        for (const std::size_t count : {run.tally.passed, run.tally.known, run.tally.failed,
                                        run.tally.untested, run.findings}) {
            row.push_back(std::to_string(count));
        }
        row.push_back(join(run.toolkits, ", "));
    }
    return printable(format_table(rows));
}

std::string story_text(const Story& story) {
    const Course& course = story.overall;
    if (story.toolkits.empty()) {
        return printable(fmt::format("{}: no recorded run has tested it\n", story.subject));
    }
    std::string text = fmt::format("{}: {}", story.subject, state_of(course));
    if (course.failing_since) {
        text += fmt::format(" since {}, in {}", moment_text(*course.failing_since),
                            count_of(course.failing_runs, "run"));
    }
    text += fmt::format("\n  last failed: {}\n  last passed: {}\n",
                        course.last_failed ? moment_text(*course.last_failed) : "never",
                        course.last_passed ? moment_text(*course.last_passed) : "never");
    for (const std::string& signature : course.signatures) {
        if (signature != story.subject) text += fmt::format("  fails as:    {}\n", signature);
    }
    if (story.toolkits.size() > 1) text += fmt::format("\n{}", toolkit_table(story));
    return printable(text);
}

std::string past_runs_json(const std::vector<PastRun>& runs) {
    Json object{{"schema", history_json_schema}, {"runs", Json::array()}};
    for (const PastRun& run : runs) {
        object["runs"].push_back({{"run", run.id},
                                  {"started", run.started},
                                  {"kind", run.kind},
                                  {"suite", run.suite},
                                  {"toolkits", run.toolkits},
                                  {"complete", run.is_whole},
                                  {"passed", run.tally.passed},
                                  {"known", run.tally.known},
                                  {"failed", run.tally.failed},
                                  {"untested", run.tally.untested},
                                  {"findings", run.findings}});
    }
    return history_line(object);
}

std::string story_json(const Story& story) {
    Json object{{"schema", history_json_schema}, {"subject", story.subject}};
    put_course(object, story.overall);
    object["toolkits"] = Json::array();
    for (const auto& [toolkit, course] : story.toolkits) {
        put_course(object["toolkits"].emplace_back(Json{{"toolkit", toolkit}}), course);
    }
    return history_line(object);
}

}  // namespace miscue
