// The names declared within a function, through its nested `{ }`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/ptx/syntax/declarations.hpp"
#include "simulator/ptx/syntax/tree.hpp"

namespace miscue::simulator::ptx {

class Scopes {
public:
    /// A register may be several consecutive ones: the elements of a vector, or two halves.
    struct Meaning {
        Term term;
        unsigned parts = 1;
    };

    explicit Scopes(Function& function) : function_(function) { open(); }

    void open();
    void close();
    /// Identifies the innermost scope, also after it has closed.
    [[nodiscard]] std::uint32_t current() const { return open_.back().id; }
    [[nodiscard]] std::size_t depth() const { return open_.size(); }

    /// With a `count`, declares `name0` and onwards.
    void declare_register(std::string_view name, const DeclarationHead& head,
                          std::optional<std::uint32_t> count);
    /// Adds to `Function::locals`.
    void declare_local(Declaration variable);
    void declare_symbol(std::string_view name, std::uint32_t symbol);
    /// Gives false if the scope has such a label already.
    bool declare_label(std::string_view name, const Label& label);

    std::optional<Meaning> find(std::string_view name);
    /// Whether `name` would be in a range of registers, were the range longer.
    [[nodiscard]] bool overruns_range(std::string_view name) const;
    /// A label is visible before its place, so this is for when the body has ended.
    [[nodiscard]] std::optional<std::uint32_t> find_label(std::string_view name,
                                                          std::uint32_t scope) const;

private:
    struct Entry {
        std::string_view name;
        Meaning meaning;
        std::optional<std::uint32_t> hidden;  ///< The outer entry of the same name.
    };
    /// Its registers get numbers when first mentioned, so a huge count costs nothing.
    struct Range {
        std::string_view prefix;
        std::uint32_t count;
        DeclarationHead head;
        std::size_t entries_before;
        std::vector<std::optional<std::uint32_t>> registers;
    };
    struct Open {
        std::uint32_t id;
        std::size_t entries;
        std::size_t ranges;
        std::uint64_t parameter_bytes;
    };

    void declare(std::string_view name, const Meaning& meaning);
    Meaning new_register(const DeclarationHead& head);
    Meaning register_in(Range& range, std::uint32_t number);

    Function& function_;
    std::vector<Open> open_;
    std::vector<std::uint32_t> parents_;  ///< By scope.
    std::vector<Entry> entries_;
    std::unordered_map<std::string_view, std::optional<std::uint32_t>> innermost_;
    std::vector<Range> ranges_;
    std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> labels_;
    std::uint64_t parameter_bytes_ = 0;
};

}  // namespace miscue::simulator::ptx
