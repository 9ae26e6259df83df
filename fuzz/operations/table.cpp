#include "fuzz/operations/table.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

#include "base/support/text.hpp"

namespace miscue::fuzz {

Signature closed(Type type, std::size_t count) {
    return {type, std::vector(count, type)};
}

Operation& Table::add(std::string name, std::string_view kin, const Signature& signature,
                      std::string text, Evaluate evaluate) {
    Operation& operation = rows_.emplace_back();
    operation.name = std::move(name);
    operation.kin = kin;
    operation.group = group_;
    operation.result = signature.result;
    operation.operands = signature.operands;
    operation.guards.resize(signature.operands.size());
    operation.text = std::move(text);
    operation.evaluate = std::move(evaluate);
    // Toolkits before 12.2 declare next to nothing for bfloat16 on earlier archs.
    if (signature.result == Type::bf16 || std::ranges::count(signature.operands, Type::bf16) != 0) {
        operation.min_arch = 80;
    }
    return operation;
}

Operation& Table::add_total_form(std::string name, std::string text, Evaluate evaluate) {
    Operation total = last();
    last().total_form = name;
    total.name = std::move(name);
    total.text = std::move(text);
    total.evaluate = std::move(evaluate);
    return rows_.emplace_back(std::move(total));
}

void Table::add_fitted_form(const std::vector<Fit>& fits) {
    std::string text = last().text;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        const std::string operand = fmt::format("{{{}}}", i);
        text = replaced(text, operand, fmt::format("{}{}", operand, fits[i].text));
    }
    add_total_form(
        fmt::format("{}.fitted", last().name), text,
        [fits, types = last().operands, partial = last().evaluate](const Bits* operands) {
            std::array<Bits, 4> fitted{};
            for (std::size_t i = 0; i < types.size(); ++i) {
                const bool changes = i < fits.size() && fits[i].apply;
                fitted[i] = changes ? fits[i].apply(operands[i]) & mask_of(types[i]) : operands[i];
            }
            return partial(fitted.data());
        });
}

std::string typed_name(std::string_view name, Type type) {
    return fmt::format("{}.{}", name, name_of(type));
}

std::string call_text(std::string_view function, std::size_t count) {
    static constexpr std::array<std::string_view, 3> lists{"{0}", "{0}, {1}", "{0}, {1}, {2}"};
    return fmt::format("{}({})", function, lists.at(count - 1));
}

std::span<const Operation> operations() {
    static const std::vector<Operation> all = [] {
        Table table;
        add_integer_operators(table);
        add_idioms(table);
        add_integer_intrinsics(table);
        add_simd_intrinsics(table);
        add_float_operations(table);
        add_narrow_floats(table);
        add_conversions(table);
        return table.take();
    }();
    return all;
}

const Operation* find_operation(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Operation*> index;
        for (const Operation& operation : operations()) index.emplace(operation.name, &operation);
        return index;
    }();
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
}

}  // namespace miscue::fuzz
