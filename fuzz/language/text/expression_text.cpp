#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "fuzz/language/text/kernel_text.hpp"

namespace miscue::fuzz {
namespace {

/// Whether a space, and so a binary operator, stands outside all brackets.
bool has_open_operator(std::string_view text) {
    int depth = 0;
    for (const char letter : text) {
        if (letter == '(' || letter == '[') ++depth;
        if (letter == ')' || letter == ']') --depth;
        if (letter == ' ' && depth == 0) return true;
    }
    return false;
}

bool is_constant(const Node& node, Bits bits) {
    return node.kind == Kind::constant && node.bits == bits;
}

}  // namespace

std::string KernelText::name(VariableId id) const {
    const std::string& own = usage_.variables[id].name;
    return tree_.variables[id].home == Home::constant ? prefix_ + own : own;
}

std::string KernelText::operand(const Node& node, Binding needed) const {
    std::string text = expression(node);
    const bool starts_plainly = std::isalnum(text[0]) != 0 || text[0] == '_';
    const Binding binding = has_open_operator(text) ? Binding::loose
                            : starts_plainly        ? Binding::tight
                                                    : Binding::prefix;
    return binding >= needed ? text : fmt::format("({})", text);
}

std::string KernelText::place(const Node& node) const {
    if (node.kind == Kind::variable) {
        return name(node.ref) + (tree_.variables[node.ref].home == Home::global ? "[i]" : "");
    }
    const std::string base = operand(node.kids[0], Binding::tight);
    if (node.kind == Kind::member) {
        return fmt::format("{}.{}", base, tree_.shapes.field_name(node.kids[0].shape, node.ref));
    }
    const Node& index = node.kids[1];
    if (index.kind != Kind::constant) return fmt::format("{}[{}]", base, expression(index));
    return fmt::format("{}[{}]", base, extended(index.type(), index.bits));
}

std::string KernelText::operation(const Node& node) const {
    const std::string_view pattern = node.operation->text;
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] != '{' || std::isdigit(pattern[at + 1]) == 0) {
            text += pattern[at];
            continue;
        }
        const std::string_view before = pattern.substr(0, at);
        const std::string_view after = pattern.substr(at + 3);
        const bool is_argument = (before.ends_with('(') || before.ends_with(", ")) &&
                                 (after.starts_with(')') || after.starts_with(','));
        const bool could_merge = before.ends_with('-') || before.ends_with('+') ||
                                 after.starts_with('.') || after.starts_with('[');
        const Binding needed = is_argument   ? Binding::loose
                               : could_merge ? Binding::tight
                                             : Binding::prefix;
        text += operand(node.kids[pattern[at + 1] - '0'], needed);
        at += 2;
    }
    return text;
}

std::string KernelText::collective(const Node& node) const {
    std::string arguments = expression(node.kids[0]);
    if (node.kids.size() > 1)
        arguments = fmt::format("{}, {}", expression(node.kids[1]), arguments);
    if (node.kids.size() > 2) {
        arguments += fmt::format(", {}", expression(node.kids[2]));
        if (node.bits != warp_threads) arguments += fmt::format(", {}", node.bits);
    }
    return fmt::format("{}({}){}", name_of(static_cast<Collective>(node.style)), arguments,
                       node.type() == Type::boolean ? " != 0" : "");
}

std::string KernelText::listed(const Node& node) const {
    const auto& fields = tree_.shapes[node.shape].fields;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < node.kids.size(); ++i) {
        if (node.kind == Kind::list && !fields.empty() && fields[i].dropped) continue;
        parts.push_back(expression(node.kids[i]));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

std::string KernelText::expression(const Node& node) const {
    const auto kid = [&](std::size_t i) { return operand(node.kids[i], Binding::prefix); };
    switch (node.kind) {
        case Kind::constant: return literal(node.type(), node.bits);
        case Kind::thread: return "i";
        case Kind::operation: return operation(node);
        case Kind::select: {
            // A choice between two lvalues would forget that one of them may be misaligned.
            const auto arm = [&](std::size_t i) {
                const Node& own = node.kids[i];
                const bool is_packed =
                    own.kind == Kind::member && tree_.shapes[own.kids[0].shape].packed;
                return is_packed ? fmt::format("({}){}", spelling_of(own.type()), kid(i)) : kid(i);
            };
            return fmt::format("{} ? {} : {}", kid(0), arm(1), arm(2));
        }
        case Kind::both: return fmt::format("{} && {}", kid(0), kid(1));
        case Kind::either: return fmt::format("{} || {}", kid(0), kid(1));
        case Kind::differ: return fmt::format("{} != {}", kid(0), kid(1));
        case Kind::address: return fmt::format("&{}", place(node.kids[0]));
        case Kind::list: return fmt::format("{{{}}}", listed(node));
        case Kind::call: return fmt::format("{}({})", function_names_.at(node.ref), listed(node));
        case Kind::collective: return collective(node);
        default: break;
    }
    // A bit-field would be promoted by its width, whatever its type.
    if (tree_.field_bits(node) == 0 || node.type() == Type::i32) return place(node);
    return fmt::format("({}){}", spelling_of(node.type()), place(node));
}

std::string KernelText::assignment(const Node& node) const {
    static constexpr std::array signs{"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"};
    const Node& value = node.kids[1];
    const std::string target = place(node.kids[0]);
    if (value.kind == Kind::address && value.kids[0].kind == Kind::pointee &&
        same_text(value.kids[0].kids[0], node.kids[0])) {
        return fmt::format("{} += {}", target, expression(value.kids[0].kids[1]));
    }
    if (value.kind == Kind::operation && value.kids.size() == 2 && is_integer(value.type()) &&
        same_text(value.kids[0], node.kids[0]) && tree_.field_bits(node.kids[0]) == 0) {
        for (const std::string_view sign : signs) {
            if (value.operation->text != fmt::format("{{0}} {} {{1}}", sign)) continue;
            if ((sign == "+" || sign == "-") && is_constant(value.kids[1], 1)) {
                return fmt::format("{0}{0}{1}", sign, target);
            }
            return fmt::format("{} {}= {}", target, sign, expression(value.kids[1]));
        }
    }
    return fmt::format("{} = {}", target, expression(value));
}

}  // namespace miscue::fuzz
