#include "reports/junit.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "base/support/text.hpp"
#include "reports/failure_text.hpp"

namespace miscue {
namespace {

/// Written as text: a document tree of half a million cells would take hundreds of megabytes.
class JunitText {
public:
    using Cells = std::vector<const Result*>;

    JunitText& markup(std::string_view markup) {
        text += markup;
        return *this;
    }

    JunitText& value(std::string_view value, bool in_attribute = true) {
        const auto is_plain = [](char c) {
            return c >= ' ' && c <= '~' && c != '<' && c != '>' && c != '&' && c != '"';
        };
        if (std::ranges::all_of(value, is_plain)) return markup(value);
        for (const char c : printable(value)) {
            switch (c) {
                case '<': text += "&lt;"; break;
                case '>': text += "&gt;"; break;
                case '&': text += "&amp;"; break;
                case '"': text += in_attribute ? "&quot;" : "\""; break;
                case '\n': text += in_attribute ? "&#10;" : "\n"; break;
                case '\t': text += in_attribute ? "&#9;" : "\t"; break;
                default: text += c;
            }
        }
        return *this;
    }

    void counts(const Cells& cells) {
        std::map<std::string_view, std::size_t> outcomes;
        for (const Result* cell : cells) ++outcomes[outcome_of(*cell)];
        fmt::format_to(std::back_inserter(text),
                       R"( tests="{}" failures="{}" errors="{}" skipped="{}")", cells.size(),
                       outcomes["failure"], outcomes["error"], outcomes["skipped"]);
    }

    void suite(std::string_view family, const Cells& cells) {
        markup("  <testsuite name=\"").value(family).markup("\"").counts(cells);
        markup(">\n");
        for (const Result* cell : cells) test(*cell);
        markup("  </testsuite>\n");
    }

    std::string text;

private:
    static std::string_view outcome_of(const Result& cell) {
        if (cell.verdict == Verdict::pass) return {};
        return cell.failure ? "failure" : cell.setup_error ? "error" : "skipped";
    }

    void test(const Result& cell) {
        markup("    <testcase classname=\"").value(cell.family);
        markup("\" name=\"").value(cell.case_name);
        if (!cell.toolkit.empty()) {
            markup(" [").value(cell.toolkit).markup(" ").value(cell.profile);
            markup(" ").value(cell.arch).markup("]");
        }
        if (cell.verdict == Verdict::pass) {
            markup("\" />\n");
            return;
        }
        markup("\">\n      <").markup(outcome_of(cell)).markup(" message=\"");
        markup(name_of(cell.verdict)).markup(": ").value(cell.reason);
        if (cell.failure) {
            markup("\" type=\"").markup(name_of(cell.verdict)).markup("\">");
            value(describe_failure(cell, ""), false).markup("</failure>\n");
        } else {
            markup("\" />\n");
        }
        markup("    </testcase>\n");
    }
};

std::string flaw_of_whole_run(const RunRecord& run) {
    if (run.results.size() < run.planned_cells) {
        return fmt::format("the run stopped after {} of {} cells", run.results.size(),
                           run.planned_cells);
    }
    // With more shards than batches, some have nothing to do.
    if (run.shard.count > 1 && run.planned_cells == 0) return "";
    return nothing_ran(run.results) ? "no cell was run" : "";
}

}  // namespace

std::string junit_xml(const RunRecord& run) {
    constexpr std::size_t usual_test_bytes = 200;
    const Result whole{.case_name = "the run as a whole",
                       .family = "miscue",
                       .reason = flaw_of_whole_run(run),
                       .setup_error = true};
    JunitText::Cells all;
    std::map<std::string_view, JunitText::Cells> families;
    for (const Result& cell : run.results) {
        all.push_back(&cell);
        families[cell.family].push_back(&cell);
    }
    if (!whole.reason.empty()) all.push_back(&whole);

    JunitText xml;
    xml.text.reserve(all.size() * usual_test_bytes);
    xml.markup("<?xml version=\"1.0\"?>\n<testsuites name=\"miscue\"").counts(all);
    xml.markup(fmt::format(" time=\"{:.3f}\">\n", run.costs.wall_seconds));
    for (auto& [family, cells] : families) {
        std::ranges::stable_sort(cells, {}, [](const Result* cell) {
            return std::tie(cell->case_name, cell->toolkit, cell->profile, cell->arch);
        });
        xml.suite(family, cells);
    }
    if (!whole.reason.empty()) xml.suite(whole.family, {&whole});
    xml.markup("</testsuites>\n");
    return std::move(xml.text);
}

}  // namespace miscue
