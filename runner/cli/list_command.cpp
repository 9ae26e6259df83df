#include <algorithm>

#include <fmt/core.h>

#include "base/support/suggest.hpp"
#include "reports/table.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/workspace.hpp"

namespace miscue {
namespace {

struct ListRequest {
    std::string topic;      ///< `cases`, `profiles`, `matrix`, or empty for all three.
    std::string source_of;  ///< A case whose source is wanted instead.
};

void print_cases(const SelectedCases& cases) {
    for (const Case* listed : cases.kernels) fmt::print("{}\n", listed->name);
    for (const ProgramCase& listed : cases.programs) fmt::print("{}\n", printable(listed.name));
}

void print_profiles(const Settings& settings) {
    std::vector<Words> rows{{"profile", "suites", "flags", ""}};
    for (const Profile& profile : settings.known_profiles) {
        rows.push_back({profile.name, profile.quick ? "quick, full" : "full",
                        join(profile.flags, " "), profile.summary});
    }
    fmt::print("{}", format_table(rows));
}

Words matrix_row(const Column& column) {
    const Recipe& recipe = column.recipe;
    const std::string engine = !recipe.unsupported.empty() ? "unsupported: " + recipe.unsupported
                               : column.engine == EngineKind::none
                                   ? "not-run: " + printable(column.obstacle)
                                   : std::string(name_of(column.engine));
    return {recipe.toolkit->name, recipe.arch.name(), recipe.profile.name, engine};
}

void print_kernel_matrix(const Plan& plan) {
    std::vector<Words> rows{{"toolkit", "arch", "profile", "engine"}};
    for (const Column& column : plan.columns) rows.push_back(matrix_row(column));
    fmt::print("{}{} in {} make {}\n", format_table(rows), count_of(plan.kernel_count(), "case"),
               count_of(plan.columns.size(), "combination"),
               count_of(plan.cell_count() - plan.programs.size(), "cell"));
}

void print_program_matrix(const Plan& plan, std::size_t case_count) {
    std::vector<Words> rows{{"case", "toolkit", "arch", "profile", "engine"}};
    for (const ProgramCell& cell : plan.programs) {
        Words& row = rows.emplace_back(matrix_row(cell.column));
        if (!cell.runs && cell.column.recipe.unsupported.empty()) row.back() = "build only";
        row.insert(row.begin(), printable(cell.source->name));
    }
    fmt::print("{}{} in {}\n", format_table(rows), count_of(case_count, "program case"),
               count_of(plan.programs.size(), "cell"));
}

void print_matrix(const SelectedCases& cases, const Settings& settings) {
    const Workspace workspace(settings);
    const Plan plan = workspace.plan(cases, settings);
    if (!cases.kernels.empty()) print_kernel_matrix(plan);
    if (!cases.kernels.empty() && !cases.programs.empty()) fmt::print("\n");
    if (!cases.programs.empty()) print_program_matrix(plan, cases.programs.size());
}

ExitCode list_command(const Settings& settings, const ListRequest& request) {
    const Words topics{"cases", "profiles", "matrix"};
    const bool all = request.topic.empty();
    if (!all && std::ranges::count(topics, request.topic) == 0) {
        throw unknown_name("topic", request.topic, topics);
    }
    if (!request.source_of.empty()) {
        Settings unfiltered = settings;
        unfiltered.filters.clear();
        fmt::print("{}", SelectedCases(unfiltered).source_of(request.source_of));
        return ExitCode::nothing_wrong;
    }
    const SelectedCases cases(settings);
    if (all || request.topic == "cases") print_cases(cases);
    if (all) fmt::print("\n");
    if (all || request.topic == "profiles") print_profiles(settings);
    if (all) fmt::print("\n");
    if (all || request.topic == "matrix") print_matrix(cases, settings);
    return ExitCode::nothing_wrong;
}

}  // namespace

Subcommand list_subcommand() {
    const auto request = std::make_shared<ListRequest>();
    return {
        .name = "list",
        .summary = "Show the cases, the profiles and the matrix, or print a case's source",
        .examples =
            "  miscue list cases --suite full --filter growcut\n"
            "  miscue list --source struct_split/original",
        .setting_keys = {"suite", "filters", "profiles", "toolkits", "archs", "engine"},
        .options = {{"topic", "cases|profiles|matrix", "All three by default", &request->topic},
                    {"--source", "CASE", "Print this case's source", &request->source_of}},
        .takes_cases = true,
        .run = [request](const Settings& settings) { return list_command(settings, *request); }};
}

}  // namespace miscue
