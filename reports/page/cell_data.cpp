#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

#include <fmt/format.h>

#include "reports/page/page_data.hpp"
#include "reports/page/script_json.hpp"

namespace miscue::page {
namespace {

/// Numbers distinct values in the order in which they come.
template <typename Value, typename Map = std::map<Value, int>>
class Numbering {
public:
    int number_of(const Value& value) {
        const auto [entry, is_new] = numbers_.try_emplace(value, static_cast<int>(values_.size()));
        if (is_new) values_.push_back(value);
        return entry->second;
    }

    [[nodiscard]] const std::vector<Value>& values() const { return values_; }

private:
    Map numbers_;
    std::vector<Value> values_;
};

using TextNumbering = Numbering<std::string_view, std::unordered_map<std::string_view, int>>;

using Place = std::array<std::string_view, 4>;

Place place_of(const Result& cell) {
    return {cell.case_name, cell.toolkit, cell.arch, cell.profile};
}

/// Finds the listed entry of a failing cell.
class EntryIndex {
public:
    explicit EntryIndex(std::span<const Entry> entries) {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            by_signature_.try_emplace(entries[i].finding->signature, i);
            // A comparison can split the cells of one signature among several entries.
            if (entries[i].change == nullptr) continue;
            for (const Result* cell : entries[i].finding->cells) {
                if (cell->known_fault.empty()) {
                    by_cell_.try_emplace(cell, i);
                } else {
                    known_by_place_.try_emplace(place_of(*cell), i);
                }
            }
        }
    }

    /// -1 for none.
    [[nodiscard]] int of(const Result& cell) const {
        if (cell.verdict == Verdict::expected_failure) {
            const auto found = known_by_place_.find(place_of(cell));
            if (found != known_by_place_.end()) return found->second;
        }
        if (!cell.failure) return -1;
        if (const auto found = by_cell_.find(&cell); found != by_cell_.end()) return found->second;
        const auto found = by_signature_.find(cell.failure->signature);
        return found == by_signature_.end() ? -1 : found->second;
    }

private:
    std::unordered_map<const Result*, int> by_cell_;
    std::unordered_map<std::string_view, int> by_signature_;
    /// A comparison holds copies of the expected failures.
    std::map<Place, int> known_by_place_;
};

auto place_in_list(const Result* cell) {
    constexpr std::array order{Standing::failed, Standing::known, Standing::untested,
                               Standing::passed};
    const auto rank = std::ranges::find(order, standing_of(cell->verdict)) - order.begin();
    return std::pair(rank, place_of(*cell));
}

std::string json_numbers(const std::vector<int>& numbers) {
    return fmt::format("[{}]", fmt::join(numbers, ","));
}

template <std::size_t Size>
std::string json_rows(const Numbering<std::array<int, Size>>& rows) {
    return json_array(rows.values(),
                      [](const auto& row) { return fmt::format("[{}]", fmt::join(row, ",")); });
}

std::string verdict_json(const VerdictRow& row) {
    constexpr std::array standings{"passed", "known", "failed", "untested"};
    return JsonObject()
        .text("name", row.name)
        .text("standing", standings[static_cast<std::size_t>(row.standing)])
        .finish();
}

}  // namespace

std::string cells_json(const Report& report) {
    std::vector<const Result*> cells;
    cells.reserve(report.run.results.size());
    for (const Result& cell : report.run.results) cells.push_back(&cell);
    std::ranges::sort(cells, {}, place_in_list);

    const EntryIndex entries(listed_entries(report));
    TextNumbering texts;
    Numbering<std::array<int, 2>> cases;
    Numbering<std::array<int, 3>> squares;
    Numbering<std::array<int, 5>> outcomes;
    std::vector<int> case_of;
    std::vector<int> square_of;
    std::vector<int> outcome_of;
    for (const Result* cell : cells) {
        const auto text = [&](std::string_view value) { return texts.number_of(value); };
        case_of.push_back(cases.number_of({text(cell->case_name), text(cell->family)}));
        square_of.push_back(
            squares.number_of({text(cell->toolkit), text(cell->profile), text(cell->arch)}));
        outcome_of.push_back(
            outcomes.number_of({static_cast<int>(cell->verdict), text(name_of(cell->engine)),
                                text(cell->reason), text(cell->known_fault), entries.of(*cell)}));
    }
    return JsonObject()
        .json("verdicts", json_array(verdict_rows, verdict_json))
        .json("texts", json_strings(texts.values()))
        .json("cases", json_rows(cases))
        .json("squares", json_rows(squares))
        .json("outcomes", json_rows(outcomes))
        .json("caseOf", json_numbers(case_of))
        .json("squareOf", json_numbers(square_of))
        .json("outcomeOf", json_numbers(outcome_of))
        .finish();
}

}  // namespace miscue::page
