#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/support/files.hpp"
#include "base/support/suggest.hpp"
#include "reports/table.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/workspace.hpp"

namespace miscue {
namespace {

void print_cases(const Cases& cases) {
    for (const Case* listed : cases) fmt::print("{}\n", listed->name);
}

void print_profiles(const Settings& settings) {
    std::vector<Words> rows{{"profile", "suites", "flags", ""}};
    for (const Profile& profile : settings.known_profiles) {
        rows.push_back({profile.name, profile.quick ? "quick, full" : "full",
                        join(profile.flags, " "), profile.summary});
    }
    fmt::print("{}", format_table(rows));
}

void print_matrix(const Manifest& manifest, const Cases& cases, const Settings& settings) {
    const Workspace workspace(settings);
    const Plan plan =
        make_plan(manifest, cases, workspace.recipes, workspace.gpu->found(), settings.engine);
    std::vector<Words> rows{{"toolkit", "arch", "profile", "engine"}};
    for (const Column& column : plan.columns) {
        const Recipe& recipe = column.recipe;
        const std::string engine =
            !recipe.unsupported.empty()         ? "unsupported: " + recipe.unsupported
            : column.engine == EngineKind::none ? "not-run: " + printable(column.obstacle)
                                                : std::string(name_of(column.engine));
        rows.push_back({recipe.toolkit->name, recipe.arch.name(), recipe.profile.name, engine});
    }
    fmt::print("{}{} in {} make {}\n", format_table(rows), count_of(plan.case_count(), "case"),
               count_of(plan.columns.size(), "combination"), count_of(plan.cell_count(), "cell"));
}

}  // namespace

ExitCode list_command(const Settings& settings, const ListRequest& request) {
    const Words topics{"cases", "profiles", "matrix"};
    const bool all = request.topic.empty();
    if (!all && std::ranges::count(topics, request.topic) == 0) {
        throw unknown_name("topic", request.topic, topics);
    }
    const Manifest manifest(cases_folder());
    if (!request.source_of.empty()) {
        fmt::print("{}", read_file(manifest.find(request.source_of).source));
        return ExitCode::nothing_wrong;
    }
    const Cases cases = select_cases(manifest, settings);
    if (all || request.topic == "cases") print_cases(cases);
    if (all) fmt::print("\n");
    if (all || request.topic == "profiles") print_profiles(settings);
    if (all) fmt::print("\n");
    if (all || request.topic == "matrix") print_matrix(manifest, cases, settings);
    return ExitCode::nothing_wrong;
}

}  // namespace miscue
