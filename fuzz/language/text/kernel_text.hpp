// A program as CUDA C++.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {

/// The includes and helper functions that these programs need.
std::string preamble_of(std::span<const Program> programs);

class KernelText {
public:
    /// `prefix` keeps the names of types, constants and functions apart in a batch.
    KernelText(const Tree& tree, std::string prefix);

    /// The kernel, after all that it needs of its own.
    std::string definition(std::string_view kernel);
    /// Declares `name`; with an empty one, spells the type.
    [[nodiscard]] std::string declarator(ShapeId id, std::string_view name) const;
    [[nodiscard]] const Usage& usage() const { return usage_; }

private:
    /// How tightly a piece of text binds.
    enum class Binding : std::uint8_t { loose, prefix, tight };

    // expression_text.cpp
    [[nodiscard]] std::string expression(const Node& node) const;
    [[nodiscard]] std::string operand(const Node& node, Binding needed) const;
    [[nodiscard]] std::string place(const Node& node) const;
    [[nodiscard]] std::string operation(const Node& node) const;
    [[nodiscard]] std::string collective(const Node& node) const;
    [[nodiscard]] std::string listed(const Node& node) const;
    [[nodiscard]] std::string assignment(const Node& node) const;
    [[nodiscard]] std::string name(VariableId id) const;

    // kernel_text.cpp
    void line(std::string_view text);
    void write_record(ShapeId id);
    void write_constant(VariableId id);
    void write_function(std::size_t index);
    void write_body(const Node& block);
    void write_statement(const Node& node);
    void write_branch(const Node& node, std::string_view opening);
    void write_loop(const Node& node);
    [[nodiscard]] std::string simple_statement(const Node& node) const;
    [[nodiscard]] std::string kernel_parameter(VariableId id) const;

    const Tree& tree_;
    std::string prefix_;
    Usage usage_;
    std::map<ShapeId, std::string> record_names_;
    std::map<std::size_t, std::string> function_names_;
    std::string text_;
    std::size_t depth_ = 0;
};

}  // namespace miscue::fuzz
