#include "fuzz/language/text/kernel_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace miscue::fuzz {
namespace {

std::string_view vector_stem(Type type) {
    switch (type) {
        case Type::i8: return "char";
        case Type::u8: return "uchar";
        case Type::u16: return "ushort";
        case Type::u32: return "uint";
        case Type::i64: return "longlong";
        case Type::u64: return "ulonglong";
        default: return spelling_of(type);
    }
}

/// Each function comes after those that it calls.
void list_callees(const Tree& tree, std::size_t caller, std::vector<std::size_t>& order) {
    walk(tree.functions[caller].body, [&](const Node& node) {
        if (node.kind != Kind::call || std::ranges::find(order, node.ref) != order.end()) return;
        list_callees(tree, node.ref, order);
        order.push_back(node.ref);
    });
}

}  // namespace

KernelText::KernelText(const Tree& tree, std::string prefix)
    : tree_(tree), prefix_(std::move(prefix)), usage_(tree) {
    for (const ShapeId id : usage_.shapes) {
        if (tree.shapes[id].form != Form::record) continue;
        record_names_.emplace(id, fmt::format("{}S{}", prefix_, record_names_.size()));
    }
}

std::string KernelText::declarator(ShapeId id, std::string_view name) const {
    const Shape& shape = tree_.shapes[id];
    std::string type;
    switch (shape.form) {
        case Form::array:
            return declarator(shape.element, fmt::format("{}[{}]", name, shape.count));
        case Form::pointer: type = fmt::format("{}*", declarator(shape.element, "")); break;
        case Form::scalar: type = spelling_of(type_of(id)); break;
        case Form::record: type = record_names_.at(id); break;
        case Form::vector:
            type = fmt::format("{}{}", vector_stem(type_of(shape.element)), shape.count);
    }
    return fmt::format("{}{}{}", type, name.empty() || name[0] == '[' ? "" : " ", name);
}

std::string KernelText::kernel_parameter(VariableId id) const {
    const Variable& variable = tree_.variables[id];
    if (variable.home == Home::parameter) return declarator(variable.shape, name(id));
    const std::string_view qualifier = usage_.variables[id].may_change ? "" : "const ";
    const Shape& shape = tree_.shapes[variable.shape];
    if (variable.home == Home::global && shape.form == Form::array) {
        return fmt::format("{}{}", qualifier,
                           declarator(variable.shape, fmt::format("(*{})", name(id))));
    }
    const ShapeId target = variable.home == Home::common ? shape.element : variable.shape;
    return fmt::format("{}{}* {}", qualifier, declarator(target, ""), name(id));
}

void KernelText::line(std::string_view text) {
    text_.append(depth_ * 4, ' ').append(text) += '\n';
}

std::string KernelText::definition(std::string_view kernel) {
    for (const auto& record : record_names_) write_record(record.first);
    for (VariableId id = 0; id < tree_.variables.size(); ++id) {
        if (usage_.variables[id].appears && tree_.variables[id].home == Home::constant) {
            write_constant(id);
        }
    }
    std::vector<std::size_t> callees;
    list_callees(tree_, 0, callees);
    for (const std::size_t index : callees) write_function(index);

    std::string head = fmt::format("extern \"C\" __global__ void {}(", kernel);
    for (const VariableId id : usage_.arguments) {
        const std::string parameter = kernel_parameter(id);
        if (head.size() + parameter.size() > 96) {
            line(std::exchange(head, std::string(8, ' ')));
        } else if (head.back() == ',') {
            head += ' ';
        }
        head += parameter;
        if (id != usage_.arguments.back()) head += ',';
    }
    line(head + ") {");
    line("    const unsigned i = threadIdx.x;");
    write_body(tree_.functions[0].body);
    line("}");
    return std::exchange(text_, {});
}

void KernelText::write_record(ShapeId id) {
    const Shape& shape = tree_.shapes[id];
    std::string members;
    for (std::size_t i = 0; i < shape.fields.size(); ++i) {
        const Field& field = shape.fields[i];
        if (field.dropped) continue;
        members += declarator(field.shape, tree_.shapes.field_name(id, i));
        members += field.bits != 0 ? fmt::format(" : {}; ", field.bits) : "; ";
    }
    if (shape.is_union) members += fmt::format("{}; ", declarator(shape.element, "other"));
    const std::string alignment =
        shape.alignment != 0 ? fmt::format("alignas({}) ", tree_.shapes.layout(id).alignment) : "";
    if (shape.packed) line("#pragma pack(push, 1)");
    line(fmt::format("{} {}{} {{ {}}};", shape.is_union ? "union" : "struct", alignment,
                     record_names_.at(id), members));
    if (shape.packed) line("#pragma pack(pop)");
    line("");
}

void KernelText::write_constant(VariableId id) {
    const Variable& variable = tree_.variables[id];
    std::vector<std::string> values;
    for (const Bits bits : *variable.data) {
        values.push_back(literal(tree_.shapes.flat_type(variable.shape), bits));
    }
    const bool is_list = !is_scalar(variable.shape);
    line(fmt::format("__constant__ {} = {}{}{};\n", declarator(variable.shape, name(id)),
                     is_list ? "{" : "", fmt::join(values, ", "), is_list ? "}" : ""));
}

void KernelText::write_function(std::size_t index) {
    const Function& function = tree_.functions[index];
    const std::string own_name = fmt::format("{}f{}", prefix_, function_names_.size());
    function_names_.emplace(index, own_name);
    std::vector<std::string> parameters;
    parameters.reserve(function.parameters.size());
    for (const VariableId id : function.parameters) {
        parameters.push_back(declarator(tree_.variables[id].shape, name(id)));
    }
    const std::string_view attribute = function.inlining == Inlining::never    ? "__noinline__ "
                                       : function.inlining == Inlining::forced ? "__forceinline__ "
                                                                               : "";
    const std::string result =
        function.result ? declarator(tree_.variables[*function.result].shape, "") : "void";
    line(fmt::format("__device__ {}{} {}({}) {{", attribute, result, own_name,
                     fmt::join(parameters, ", ")));
    write_body(function.body);
    line("}\n");
}

void KernelText::write_body(const Node& block) {
    ++depth_;
    for (const Node& statement : block.kids) write_statement(statement);
    --depth_;
}

std::string KernelText::simple_statement(const Node& node) const {
    switch (node.kind) {
        case Kind::declare: {
            const Variable& variable = tree_.variables[node.ref];
            std::string declared = declarator(variable.shape, name(node.ref));
            if (variable.home == Home::shared) return fmt::format("__shared__ {}", declared);
            if (node.kids.empty()) return declared;
            return fmt::format("{} = {}", declared, expression(node.kids[0]));
        }
        case Kind::assign: return assignment(node);
        case Kind::copy:
            return fmt::format("memcpy(&{}, &{}, {})", place(node.kids[0]), place(node.kids[1]),
                               std::min(tree_.shapes.layout(node.kids[0].shape).size,
                                        tree_.shapes.layout(node.kids[1].shape).size));
        case Kind::atomic:
            return fmt::format("{}(&{}, {})", name_of(static_cast<Atomic>(node.style)),
                               place(node.kids[0]), expression(node.kids[1]));
        case Kind::barrier:
            return static_cast<Reach>(node.style) == Reach::warp ? "__syncwarp()"
                                                                 : "__syncthreads()";
        case Kind::call: return expression(node);
        case Kind::leave: return "break";
        case Kind::next_turn: return "continue";
        case Kind::give_back:
            return node.kids.empty() ? "return"
                                     : fmt::format("return {}", expression(node.kids[0]));
        default: return "";
    }
}

void KernelText::write_statement(const Node& node) {
    if (node.kind == Kind::branch) {
        write_branch(node, "");
    } else if (node.kind == Kind::loop) {
        write_loop(node);
    } else if (node.kind == Kind::choice) {
        line(fmt::format("switch ({}) {{", expression(node.kids[0])));
        for (std::size_t i = 1; i < node.kids.size(); ++i) {
            const Node& arm = node.kids[i];
            const bool declares = std::ranges::any_of(
                arm.kids[0].kids, [](const Node& kid) { return kid.kind == Kind::declare; });
            const std::string label =
                arm.style != 0 ? "default"
                               : fmt::format("case {}", literal(node.kids[0].type(), arm.bits));
            const bool needs_statement = arm.kids[0].is_empty() && i + 1 == node.kids.size();
            line(fmt::format("{}:{}", label, declares ? " {" : needs_statement ? " break;" : ""));
            write_body(arm.kids[0]);
            if (declares) line("}");
        }
        line("}");
    } else {
        line(simple_statement(node) + ";");
    }
}

void KernelText::write_branch(const Node& node, std::string_view opening) {
    const Node& taken = node.kids[1];
    const Node& otherwise = node.kids[2];
    const std::string head = fmt::format("{}if ({})", opening, expression(node.kids[0]));
    if (opening.empty() && otherwise.is_empty() && taken.kids.size() == 1 &&
        taken.kids[0].kind >= Kind::leave) {
        line(fmt::format("{} {};", head, simple_statement(taken.kids[0])));
        return;
    }
    line(head + " {");
    write_body(taken);
    if (otherwise.kids.size() == 1 && otherwise.kids[0].kind == Kind::branch) {
        write_branch(otherwise.kids[0], "} else ");
        return;
    }
    if (!otherwise.is_empty()) line("} else {");
    write_body(otherwise);
    line("}");
}

void KernelText::write_loop(const Node& node) {
    if (node.bits != 0) {
        line(node.bits == unroll_fully ? "#pragma unroll"
                                       : fmt::format("#pragma unroll {}", node.bits));
    }
    const std::string condition = expression(node.kids[1]);
    const auto style = static_cast<LoopStyle>(node.style);
    if (style == LoopStyle::for_loop) {
        line(fmt::format("for ({}; {}; {}) {{", simple_statement(node.kids[0]), condition,
                         simple_statement(node.kids[2])));
    } else {
        line(style == LoopStyle::do_loop ? "do {" : fmt::format("while ({}) {{", condition));
    }
    write_body(node.kids[3]);
    line(style == LoopStyle::do_loop ? fmt::format("}} while ({});", condition) : "}");
}

}  // namespace miscue::fuzz
