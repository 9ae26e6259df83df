#include "simulator/ptx/syntax/scopes.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <ranges>
#include <utility>

#include "simulator/core/address_space.hpp"

namespace miscue::simulator::ptx {
namespace {

constexpr std::uint32_t most_registers_in_range = 1 << 22;

std::optional<std::uint32_t> number_after(std::string_view prefix, std::string_view name) {
    if (name.size() <= prefix.size() || name[prefix.size()] > '9' || !name.starts_with(prefix)) {
        return std::nullopt;
    }
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), number);
    if (error != std::errc{} || end != name.end()) return std::nullopt;
    return number;
}

unsigned parts_of(const DeclarationHead& head) {
    return head.vector_length * (head.type->bits == 128 ? 2 : 1);
}

}  // namespace

void Scopes::open() {
    parents_.push_back(open_.empty() ? 0 : current());
    open_.push_back({static_cast<std::uint32_t>(parents_.size() - 1), entries_.size(),
                     ranges_.size(), parameter_bytes_});
}

void Scopes::close() {
    const Open& scope = open_.back();
    for (; entries_.size() > scope.entries; entries_.pop_back()) {
        innermost_[entries_.back().name] = entries_.back().hidden;
    }
    ranges_.resize(scope.ranges);
    parameter_bytes_ = scope.parameter_bytes;
    open_.pop_back();
}

void Scopes::declare(std::string_view name, const Meaning& meaning) {
    const auto index = static_cast<std::uint32_t>(entries_.size());
    entries_.push_back({name, meaning, std::exchange(innermost_[name], index)});
}

Scopes::Meaning Scopes::new_register(const DeclarationHead& head) {
    std::vector<std::uint8_t>& bits = function_.register_bits;
    const Term first{.kind = Term::Kind::reg, .index = static_cast<std::uint32_t>(bits.size())};
    for (unsigned part = 0; part < parts_of(head); ++part) {
        bits.push_back(std::min(head.type->bits, 64U));
    }
    return {first, parts_of(head)};
}

void Scopes::declare_register(std::string_view name, const DeclarationHead& head,
                              std::optional<std::uint32_t> count) {
    if (!count) return declare(name, new_register(head));
    ranges_.push_back({name, std::min(*count, most_registers_in_range), head, entries_.size()});
}

void Scopes::declare_local(Declaration variable) {
    if (variable.space == Space::parameter) {
        // As aligned as the widest access that fits in it, which compilers may count on.
        const std::uint64_t alignment =
            std::clamp<std::uint64_t>(std::bit_floor(variable.size), 4, widest_access);
        variable.parameter_offset = align_up(parameter_bytes_, alignment);
        parameter_bytes_ = variable.parameter_offset + variable.size;
    }
    const auto index = static_cast<std::uint32_t>(function_.locals.size());
    declare(variable.name, {{.kind = Term::Kind::local, .index = index}});
    function_.locals.push_back(std::move(variable));
}

void Scopes::declare_symbol(std::string_view name, std::uint32_t symbol) {
    declare(name, {{.kind = Term::Kind::symbol, .index = symbol}});
}

bool Scopes::declare_label(std::string_view name, const Label& label) {
    const auto index = static_cast<std::uint32_t>(function_.labels.size());
    function_.labels.push_back(label);
    return labels_.try_emplace({current(), name}, index).second;
}

Scopes::Meaning Scopes::register_in(Range& range, std::uint32_t number) {
    if (number >= range.registers.size()) range.registers.resize(number + 1);
    std::optional<std::uint32_t>& index = range.registers[number];
    if (!index) index = new_register(range.head).term.index;
    return {{.kind = Term::Kind::reg, .index = *index}, parts_of(range.head)};
}

std::optional<Scopes::Meaning> Scopes::find(std::string_view name) {
    const auto entry = [&] {
        const auto found = innermost_.find(name);
        return found == innermost_.end() ? std::nullopt : found->second;
    };
    for (Range& range : std::views::reverse(ranges_)) {
        const auto number = number_after(range.prefix, name);
        if (!number || *number >= range.count) continue;
        if (entries_.size() > range.entries_before && entry() >= range.entries_before) break;
        return register_in(range, *number);
    }
    if (const auto index = entry()) return entries_[*index].meaning;
    return std::nullopt;
}

bool Scopes::overruns_range(std::string_view name) const {
    return std::ranges::any_of(
        ranges_, [&](const Range& range) { return number_after(range.prefix, name).has_value(); });
}

std::optional<std::uint32_t> Scopes::find_label(std::string_view name, std::uint32_t scope) const {
    for (;; scope = parents_[scope]) {
        const auto found = labels_.find({scope, name});
        if (found != labels_.end()) return found->second;
        if (scope == 0) return std::nullopt;
    }
}

}  // namespace miscue::simulator::ptx
