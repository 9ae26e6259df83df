#include "simulator/ptx/values/syntax.hpp"

#include <algorithm>
#include <span>

namespace miscue::simulator::ptx::values {
namespace {

std::uint64_t bit_of(Type type) {
    return std::uint64_t{1} << static_cast<int>(type);
}

}  // namespace

std::vector<std::string_view> split_at(char separator, std::string_view text) {
    std::vector<std::string_view> parts;
    parts.reserve(std::ranges::count(text, separator) + 1);
    while (true) {
        const std::size_t end = text.find(separator);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

Opcode::Opcode(std::string_view text) {
    const auto parts = split_at('.', text);
    mnemonic = parts.front();
    for (const std::string_view part : std::span{parts}.subspan(1)) {
        if (const auto type = find_type(part)) {
            types.push_back(*type);
        } else {
            modifiers.push_back(part);
        }
    }
}

Syntax::Syntax(std::string_view pattern) {
    const auto words = split_at(' ', pattern);
    mnemonic_ = words.front();
    for (const std::string_view word : std::span{words}.subspan(1)) {
        Group& group = groups_.emplace_back();
        group.optional = word.starts_with('[');
        group.alternatives = split_at('|', group.optional ? word.substr(1, word.size() - 2) : word);
        group.names_type = find_type(group.alternatives.front()).has_value();
        if (!group.names_type) continue;
        std::uint64_t& set = type_sets_.emplace_back();
        for (const std::string_view name : group.alternatives) {
            set |= bit_of(find_type(name).value());
        }
    }
}

bool Syntax::matches(const Opcode& opcode) const {
    const auto holds = [](std::uint64_t set, Type type) { return (set & bit_of(type)) != 0; };
    if (opcode.mnemonic != mnemonic_ || !std::ranges::equal(type_sets_, opcode.types, holds)) {
        return false;
    }
    // Each group accounts for at most one modifier, so repeats and strangers are left over.
    std::size_t accounted = 0;
    for (const Group& group : groups_) {
        if (group.names_type) continue;
        const bool present = std::ranges::find_first_of(opcode.modifiers, group.alternatives) !=
                             opcode.modifiers.end();
        if (!present && !group.optional) return false;
        accounted += present ? 1 : 0;
    }
    return accounted == opcode.modifiers.size();
}

std::vector<std::string> Syntax::opcodes() const {
    std::vector<std::string> spelt{std::string{mnemonic_}};
    for (const Group& group : groups_) {
        std::vector<std::string> longer;
        for (const std::string& start : spelt) {
            if (group.optional) longer.push_back(start);
            for (const std::string_view alternative : group.alternatives) {
                longer.push_back((start + '.').append(alternative));
            }
        }
        spelt = std::move(longer);
    }
    return spelt;
}

}  // namespace miscue::simulator::ptx::values
