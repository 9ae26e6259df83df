#include "tests/simulator/values/evaluate.hpp"

#include <algorithm>

namespace miscue::simulator::ptx::values {
namespace {

/// Room for a row of any kind.
struct Storage {
    Row row = Row::word;
    alignas(32) std::array<std::uint32_t, 32> words{};
    alignas(32) Lanes wides{};

    void* address() { return row == Row::wide ? static_cast<void*>(wides.data()) : words.data(); }

    void write(const Lanes& lanes) {
        wides = lanes;
        for (int lane = 0; lane < 32; ++lane) {
            if (row == Row::word) words[lane] = static_cast<std::uint32_t>(lanes[lane]);
            if (row == Row::predicate) words[0] |= (lanes[lane] & 1) << lane;
        }
    }

    [[nodiscard]] Lanes read() const {
        if (row == Row::wide) return wides;
        Lanes lanes{};
        for (int lane = 0; lane < 32; ++lane) {
            lanes[lane] = row == Row::word ? words[lane] : words[0] >> lane & 1;
        }
        return lanes;
    }
};

}  // namespace

std::vector<Lanes> run_on_lanes(const ValueOp& op, const std::vector<Lanes>& sources,
                                const ValueContext& context, bool in_place) {
    const std::size_t result_count = op.results.size();
    std::vector<Storage> storage;
    storage.reserve(result_count + sources.size());
    for (const OperandType& result : op.results) storage.push_back({result.row});
    for (std::size_t index = 0; index < op.sources.size(); ++index) {
        storage.push_back({op.sources[index].row});
        storage.back().write(sources.at(index));
    }

    std::vector<Storage*> used(storage.size());
    std::ranges::transform(storage, used.begin(), [](Storage& row) { return &row; });
    const auto alike =
        std::find_if(used.begin() + result_count, used.end(),
                     [&](const Storage* source) { return source->row == storage[0].row; });
    if (in_place && alike != used.end()) used[0] = *alike;

    std::vector<void*> rows(used.size());
    std::ranges::transform(used, rows.begin(), &Storage::address);
    op.run(rows.data(), op.detail, context);

    std::vector<Lanes> results(result_count);
    std::ranges::transform(used.begin(), used.begin() + result_count, results.begin(),
                           &Storage::read);
    return results;
}

std::uint64_t evaluate(std::string_view opcode, const std::vector<std::uint64_t>& sources,
                       Variation variation) {
    std::vector<Lanes> rows(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index) rows[index].fill(sources[index]);
    const ValueOp op = find_value_op(opcode, static_cast<int>(sources.size()) + 1).value();
    return run_on_lanes(op, rows, {.variation = variation})[0][0];
}

}  // namespace miscue::simulator::ptx::values
