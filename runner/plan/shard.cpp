#include "runner/plan/shard.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/support/digest.hpp"

namespace miscue {
namespace {

/// By name, the cells in each piece of work that is not to be divided.
using Pieces = std::map<std::string, std::size_t>;

std::string setting_name(const Recipe& recipe, const Words& flags) {
    return fmt::format("{} {} {}", recipe.toolkit->version, recipe.arch.name(),
                       shell_command(flags));
}

std::string column_name(const Column& column) {
    const Profile& profile = column.recipe.profile;
    return fmt::format("{} {}", profile.name, setting_name(column.recipe, profile.flags));
}

std::string piece_name(const BatchSelection& selection, const Column& column) {
    const Recipe& recipe = column.recipe;
    return fmt::format("{} {}", selection.batch->name,
                       setting_name(recipe, without_ptxas_options(recipe.profile.flags)));
}

std::string piece_name(const ProgramCell& cell) {
    return fmt::format("{} {}", cell.source->name, column_name(cell.column));
}

/// Gives the largest piece that is left to the shard with the fewest cells. Returns the pieces of
/// the shard `wanted`, counted from 0.
std::set<std::string> deal_pieces(const Pieces& pieces, std::size_t count, std::size_t wanted) {
    std::vector<std::pair<std::string, std::size_t>> sorted(pieces.begin(), pieces.end());
    std::ranges::sort(sorted, [](const auto& one, const auto& other) {
        return std::tie(other.second, one.first) < std::tie(one.second, other.first);
    });
    std::set<std::pair<std::size_t, std::size_t>> loads;  // Cells, then the shard.
    for (std::size_t shard = 0; shard < count; ++shard) loads.emplace(0, shard);
    std::set<std::string> taken;
    for (const auto& [name, cells] : sorted) {
        const auto [load, shard] = loads.extract(loads.begin()).value();
        loads.emplace(load + cells, shard);
        if (shard == wanted) taken.insert(name);
    }
    return taken;
}

}  // namespace

std::string selection_of(const Plan& plan) {
    Words lines{plan.expects_known_faults ? "expect" : "report"};
    for (const BatchSelection& selection : plan.batches) {
        for (const Case* member : selection.cases) {
            lines.push_back(fmt::format("case {} {}", member->name, selection.batch->name));
        }
    }
    for (const Column& column : plan.columns) {
        if (!plan.batches.empty()) lines.push_back("column " + column_name(column));
    }
    for (const ProgramCell& cell : plan.programs) lines.push_back("program " + piece_name(cell));
    std::ranges::sort(lines);
    return digest_of(join(lines, "\n"));
}

void keep_shard(Plan& plan, Shard shard) {
    Pieces fronts;
    for (const BatchSelection& selection : plan.batches) {
        for (const std::size_t column : selection.columns) {
            fronts[piece_name(selection, plan.columns[column])] += selection.cases.size();
        }
    }
    const std::set<std::string> own_fronts = deal_pieces(fronts, shard.count, shard.index - 1);
    for (BatchSelection& selection : plan.batches) {
        std::erase_if(selection.columns, [&](std::size_t column) {
            return !own_fronts.contains(piece_name(selection, plan.columns[column]));
        });
    }
    std::erase_if(plan.batches, [](const BatchSelection& kept) { return kept.columns.empty(); });

    // A program's cell costs as much as a batch, so these are dealt apart, and from the other end.
    Pieces programs;
    for (const ProgramCell& cell : plan.programs) ++programs[piece_name(cell)];
    const std::set<std::string> own_programs =
        deal_pieces(programs, shard.count, shard.count - shard.index);
    std::erase_if(plan.programs, [&](const ProgramCell& cell) {
        return !own_programs.contains(piece_name(cell));
    });
}

}  // namespace miscue
