#include "reports/junit.hpp"

#include <map>
#include <tuple>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "base/support/text.hpp"
#include "reports/failure_text.hpp"

namespace miscue {
namespace {

struct XmlText : pugi::xml_writer {
    void write(const void* data, std::size_t size) override {
        text.append(static_cast<const char*>(data), size);
    }

    std::string text;
};

void set_text(pugi::xml_node node, const char* name, std::string_view value) {
    node.append_attribute(name) = printable(value).c_str();
}

pugi::xml_node add_counted(pugi::xml_node parent, const char* element, std::string_view name) {
    pugi::xml_node node = parent.append_child(element);
    set_text(node, "name", name);
    for (const char* counter : {"tests", "failures", "errors", "skipped"}) {
        node.append_attribute(counter) = 0;
    }
    return node;
}

void count_in(pugi::xml_node suite, const char* counter) {
    for (const pugi::xml_node node : {suite, suite.parent()}) {
        node.attribute(counter) = node.attribute(counter).as_uint() + 1;
    }
}

void add_test(pugi::xml_node suite, const std::string& name, const Result& cell) {
    pugi::xml_node test = suite.append_child("testcase");
    set_text(test, "classname", cell.family);
    set_text(test, "name", name);
    count_in(suite, "tests");
    if (cell.verdict == Verdict::pass) return;

    const auto [element, counter] = cell.failure       ? std::pair("failure", "failures")
                                    : cell.setup_error ? std::pair("error", "errors")
                                                       : std::pair("skipped", "skipped");
    count_in(suite, counter);
    const pugi::xml_node outcome = test.append_child(element);
    set_text(outcome, "message", fmt::format("{}: {}", name_of(cell.verdict), cell.reason));
    if (cell.failure) {
        set_text(outcome, "type", name_of(cell.verdict));
        outcome.text() = describe_failure(cell, "").c_str();
    }
}

std::string flaw_of_whole_run(const RunRecord& run) {
    if (run.results.size() < run.planned_cells) {
        return fmt::format("the run stopped after {} of {} cells", run.results.size(),
                           run.planned_cells);
    }
    return nothing_ran(run.results) ? "no cell was run" : "";
}

}  // namespace

std::string junit_xml(const RunRecord& run) {
    std::map<std::string, std::map<std::string, const Result*>> families;
    for (const Result& cell : run.results) {
        const std::string name =
            fmt::format("{} [{} {} {}]", cell.case_name, cell.toolkit, cell.profile, cell.arch);
        families[cell.family][name] = &cell;
    }

    pugi::xml_document document;
    pugi::xml_node root = add_counted(document, "testsuites", "miscue");
    root.append_attribute("time") = fmt::format("{:.3f}", run.costs.wall_seconds).c_str();
    for (const auto& [family, cells] : families) {
        const pugi::xml_node suite = add_counted(root, "testsuite", family);
        for (const auto& [name, cell] : cells) add_test(suite, name, *cell);
    }
    if (const std::string flaw = flaw_of_whole_run(run); !flaw.empty()) {
        add_test(add_counted(root, "testsuite", "miscue"), "the run as a whole",
                 {.family = "miscue", .reason = flaw, .setup_error = true});
    }
    XmlText writer;
    document.save(writer, "  ");
    return std::move(writer.text);
}

}  // namespace miscue
